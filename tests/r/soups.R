# R's tests of the simulated soups. From the project's root: Rscript tests/r/soups.R
# Needs the packages lmerTest, pbkrtest and jsonlite.
library(lmerTest)
options(contrasts = c("contr.sum", "contr.poly"))
soups <- read.csv("examples/simulated_soups.csv", stringsAsFactors = TRUE)
soups$Soup <- interaction(soups$Salt, soups$Cream)
sitting <- paste(soups$Assessor, soups$Session)
before <- soups$Soup[match(paste(sitting, soups$Order - 1), paste(sitting, soups$Order))]
soups$After <- sapply(levels(soups$Soup), function(soup) before %in% soup) %*% contr.sum(6)
soups <- transform(soups, Session = factor(Session), Order = factor(Order))

own <- "(1 | Assessor) + (1 | Assessor:Salt) + (1 | Assessor:Cream) + (1 | Assessor:Soup) + (1 | Assessor:Session)"
fit <- function(attribute, more = "") {
  formula <- paste(attribute, "~ Salt * Cream + Session + Order", more, "+", own, "+ (1 | Assessor:Order)")
  lmer(as.formula(formula), soups, control = lmerControl(optimizer = "bobyqa"))
}
tests <- function(attribute) {
  plain <- fit(attribute)
  later <- table(plain@frame$Order)[-1]
  contrast <- replace(0 * fixef(plain), paste0("Order", 1:5), c(1, -later / sum(later)) %*% contr.sum(6))
  first <- contest(plain, contrast, ddf = "Kenward-Roger")
  after <- anova(fit(attribute, "+ After"), ddf = "Kenward-Roger")["After", ]
  table <- rbind(as.data.frame(anova(plain, ddf = "Kenward-Roger")), first, as.data.frame(after))
  term <- c("Salt", "Cream", "session", "order", "Salt:Cream", "first served", "carry-over")
  data.frame(attribute, term, f = table$`F value`, df = table$NumDF, df_error = table$DenDF, p = table$`Pr(>F)`)
}
values <- do.call(rbind, lapply(c("Salty", "Thick", "Aroma", "Bitter"), tests))
writeLines(jsonlite::toJSON(values, digits = I(7), dataframe = "columns", pretty = TRUE), "tests/r/soups.json")
