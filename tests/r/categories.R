# FactoMineR's results on the shipped survey of coffee habits. From the project's root: Rscript tests/r/categories.R
# Needs the packages FactoMineR and jsonlite.
library(FactoMineR)
all <- read.csv("examples/simulated_coffee_habits.csv", row.names = 1, na.strings = "", stringsAsFactors = TRUE)
whole <- na.omit(all)

filled <- do.call(cbind, lapply(all[1:5], function(answers) {
  ones <- outer(answers, levels(answers), "==") * 1
  apply(ones, 2, function(one) replace(one, is.na(one), weighted.mean(one, all$weight, na.rm = TRUE)))
}))
dimnames(filled) <- list(rownames(all), unlist(lapply(all[1:5], levels)))

rows <- function(fit) list(inertias = unname(fit$eig[1:3, 1]), rows = unname(fit$ind$coord[1:6, ]))
weighted <- MCA(whole[1:7], 3, quanti.sup = 6, quali.sup = 7, row.w = whole$weight, graph = FALSE)
mixed <- FAMD(whole[1:6], 3, row.w = whole$weight, graph = FALSE)
values <- list(
  weighted = c(rows(weighted), list(
    categories = rbind(weighted$var$coord, weighted$quali.sup$coord), correlations = weighted$quanti.sup$coord,
    eta2 = weighted$var$eta2, contributions = weighted$var$contrib, quality = unname(rowSums(weighted$var$cos2))
  )),
  mixed = c(rows(mixed), list(categories = mixed$quali.var$coord, correlations = mixed$quanti.var$coord)),
  supplementary_rows = unname(MCA(whole[1:5], 3, ind.sup = 1:6, graph = FALSE)$ind.sup$coord),
  gaps_as_category = rows(MCA(all[1:5], 3, graph = FALSE)),
  gaps_as_average = rows(MCA(all[1:5], 3, tab.disj = filled, row.w = all$weight, graph = FALSE))
)
jsonlite::write_json(values, "tests/r/categories.json", digits = 8)
