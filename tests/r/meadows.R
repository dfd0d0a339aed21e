# vegan's results on the simulated meadows. From the project's root: Rscript tests/r/meadows.R
suppressMessages(library(vegan))
set.seed(1)
plants <- read.csv("examples/simulated_meadow_species.csv", row.names = 1)
sites <- read.csv("examples/simulated_meadow_sites.csv", row.names = 1, stringsAsFactors = TRUE)
bray <- vegdist(plants)
columns <- function(t) list(df = t$Df, ss = t[[2]], f = c(na.omit(t$F)), p = c(na.omit(t$`Pr(>F)`)))
adonis <- function(formula, ..., data = sites) columns(adonis2(formula, data, permutations = 9999, ...))
ordination <- function(fit) list(
  eigenvalues = unname(fit$CCA$eig), r2 = RsquareAdj(fit)$r.squared, r2_adjusted = RsquareAdj(fit)$adj.r.squared,
  f = anova(fit, permutations = 9)$F[1], margin = c(na.omit(anova(fit, by = "margin", permutations = 9)$F)),
  sites = c(dist(scores(fit, display = "wa", scaling = 1)[1:6, ])), arrow = abs(unname(fit$CCA$biplot["Moisture", 1:2]))
)
spread <- function(type, groups = sites$Land.use) {
  fit <- betadisper(bray, groups, type)
  list(f = anova(fit)$F[1], distances = unname(fit$distances))
}
correlation <- function(test) list(r = test$statistic, p = test$signif)
fitted <- function(map, ...) {
  fit <- envfit(map, sites[1:5], permutations = 0, ...)
  as.list(c(fit$factors$r, fit$vectors$r))
}
weighted <- function(ca) {  # With weights, envfit's r2 of a vector is not quite that of the regression.
  map <- scores(ca, display = "sites", scaling = 1)
  modifyList(fitted(ca, scaling = 1), lapply(sites[3:5], function(x) summary(lm(x ~ map, weights = rowSums(plants)))$r.squared))
}
slope <- dist(sites$Slope); wet <- dist(sites$Moisture); fed <- dist(sites$Nitrogen)
known <- !is.na(sites$pH); part <- vegdist(plants[known, ])

values <- list(
  version = format(packageVersion("vegan")),
  permanova = list(
    terms = adonis(bray ~ Slope + Nitrogen + Land.use + Moisture, by = "terms"),
    margin = adonis(bray ~ Slope + Nitrogen + Land.use + Moisture, by = "margin"),
    interaction = adonis(bray ~ Land.use * Farm + Moisture, by = "terms"),
    strata = adonis(bray ~ Slope, strata = sites$Farm),
    gaps = adonis(part ~ Moisture + pH, data = sites[known, ])
  ),
  conditional_p = sapply(c(bray ~ Slope + Condition(Nitrogen + Land.use + Moisture), bray ~ Nitrogen + Condition(Slope + Land.use + Moisture)),
                         function(formula) anova(dbrda(formula, sites), permutations = 9999)$`Pr(>F)`[1]),
  dispersion = list(median = spread("median"), centroid = spread("centroid")),
  mantel = list(
    pearson = correlation(mantel(bray, slope, permutations = 9999)),
    spearman = correlation(mantel(round(bray, 12), round(slope, 9), "spearman", permutations = 9999)),
    partial = correlation(mantel.partial(bray, fed, wet, permutations = 9999))
  ),
  constrained = list(
    dbrda = ordination(dbrda(bray ~ Land.use + Moisture, sites)),
    rda = ordination(rda(decostand(plants, "hellinger") ~ Land.use + Moisture, sites)),
    cca = ordination(cca(plants ~ Land.use + Moisture, sites))
  ),
  partial = list(
    dbrda = ordination(dbrda(bray ~ Land.use + Moisture + Condition(Farm), sites)),
    rda = ordination(rda(decostand(plants, "hellinger") ~ Land.use + Moisture + Condition(Farm), sites)),
    cca = ordination(cca(plants ~ Land.use + Moisture + Condition(Farm), sites))
  ),
  fitted = list(classical = fitted(cmdscale(bray)), correspondence = weighted(cca(plants))),
  species = c(dist(wascores(cmdscale(bray), plants)[1:6, ])),
  aitchison = head(c(vegdist(plants + 1, "aitchison")), 12),
  wisconsin = head(c(vegdist(wisconsin(sqrt(plants)))), 12),
  clr_components = unname(head(rda(decostand(plants + 1, "clr"))$CA$eig, 4))
)
writeLines(jsonlite::toJSON(values, auto_unbox = TRUE, digits = I(9), pretty = TRUE), "tests/r/meadows.json")
