# R's results on the shipped examples. From the project's root: Rscript tests/r/values.R
# Needs the packages MASS, cluster, jsonlite, shapes and vegan.
options(rgl.useNULL = TRUE)
set.seed(1)
example <- function(name, ...) read.csv(sprintf("examples/simulated_%s.csv", name), check.names = FALSE, ...)
vehicles <- example("vehicles", row.names = 1)
profiles <- example("drink_profiles", row.names = 1)
image <- example("drink_image", row.names = 1)
similar <- as.dist(example("drink_similarities", row.names = 1))
risks <- example("risks")

drinks <- max(similar) - similar
cars <- dist(scale(vehicles))
components <- prcomp(vehicles, scale. = TRUE)
loadings <- components$rotation[, 1:3] %*% diag(components$sdev[1:3])
ward <- cutree(hclust(cars, "ward.D2"), 4)
map <- cmdscale(dist(profiles))
turned <- vegan::procrustes(map, cmdscale(vegan::vegdist(image)))
sheets <- simplify2array(lapply(split(risks[3:4], risks$judge), as.matrix))
consensus <- shapes::procGPA(sheets, scale = FALSE, reflect = TRUE, tol1 = 1e-10, tol2 = 1e-10)$mshape
best <- function(fit) min(replicate(200, fit(matrix(rnorm(24), 12))$stress))

values <- list(
  versions = sapply(c("base", "MASS", "cluster", "shapes", "vegan"), function(p) format(packageVersion(p)), simplify = FALSE),
  metrics = list(
    `bray-curtis` = c(vegan::vegdist(image)), canberra = c(dist(image, "canberra")),
    gower = c(cluster::daisy(image, "gower")), manhattan = c(dist(image, "manhattan"))
  ),
  classical = cmdscale(drinks, eig = TRUE)$eig,
  cailliez = cmdscale(drinks, add = TRUE)$ac,
  ordinal_stress = best(function(start) vegan::monoMDS(round(drinks, 9), start, maxit = 2000, sratmax = 1 - 1e-9)),
  sammon_stress = best(function(start) MASS::sammon(drinks + 0.5, start, niter = 2000, tol = 1e-9, trace = FALSE)),
  pca = components$sdev^2,
  varimax = unname(sort(colSums(varimax(loadings, eps = 1e-12)$loadings^2), decreasing = TRUE)),
  correspondence = unname(vegan::cca(image)$CA$eig),
  heights = sapply(c(ward = "ward.D2", average = "average", complete = "complete", single = "single"),
                   function(method) tail(hclust(cars, method)$height, 12), simplify = FALSE),
  ward = unname(ward),
  silhouette = mean(cluster::silhouette(ward, cars)[, 3]),
  kmeans = kmeans(scale(vehicles), 5, 100, 500)$tot.withinss,
  posterior = unname(apply(predict(MASS::lda(vehicles[1:2], ward))$posterior, 1, max)),
  procrustes = list(scale = turned$scale, sum_of_squares = turned$ss),
  vectors = unname(vegan::envfit(map, image, permutations = 0)$vectors$r),
  consensus = c(dist(consensus) / mean(dist(consensus)))
)
writeLines(jsonlite::toJSON(values, auto_unbox = TRUE, digits = I(9), pretty = TRUE), "tests/r/values.json")
