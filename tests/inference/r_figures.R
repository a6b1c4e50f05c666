# Writes r_figures.json, which test_against_r.py reads. Needs sandwich, rms and jsonlite:
#   Rscript r_figures.R PATH/TO/statsmodels/datasets/anes96/anes96.csv
suppressMessages({library(splines); library(sandwich); library(rms)})
d <- read.delim(commandArgs(TRUE)[1], quote = "'")
d$school <- factor(cut(d$educ, c(0, 3, 5, 7), labels = FALSE))
d$place <- match(d$popul, unique(d$popul))
d$n <- 1 + d$TVnews
tight <- glm.control(1e-13, 100)
table_of <- function(fit, v = vcov(fit)) list(estimate = coef(fit), std_error = sqrt(diag(v)))

shaped <- glm(vote ~ ns(age, 4) + poly(income, 2) + log(n) + selfLR * school, binomial, d, control = tight)
without <- function(terms) deviance(update(shaped, paste(". ~ . -", terms))) - deviance(shaped)
counted <- glm(vote ~ selfLR + age + school, binomial, d, weights = n, control = tight)
plain <- glm(vote ~ selfLR + age + school, binomial, d, control = tight)

dd <- datadist(d); options(datadist = "dd")
knots <- quantile(d$age, 0:4 / 4)
lr <- lrm(vote ~ rcs(age, knots) + selfLR * school, d, x = TRUE, y = TRUE, eps = 1e-10)
robust <- robcov(lr, d$place)
groups <- max(d$place)
ratio <- function(a, b) with(contrast(lr, a, b), unname(c(Contrast, SE)))
small <- lrm(vote ~ selfLR + age + income + TVnews + school, d[1:120, ], x = TRUE, y = TRUE)
set.seed(1)
checked <- validate(small, B = 4000)
measures <- function(k) c(checked["Dxy", k] / 2 + 0.5, checked["B", k], checked["Slope", k])

jsonlite::write_json(list(
  versions = c(R.version.string, paste("sandwich", packageVersion("sandwich")), paste("rms", packageVersion("rms"))),
  shaped = table_of(shaped),
  whole_columns = c(without("ns(age, 4)"), without("selfLR - selfLR:school"), without("school - selfLR:school")),
  departures = c(without("ns(age, 4) + age"), without("selfLR:school")),
  counted = c(table_of(counted), deviance = deviance(counted)),
  counted_profile = suppressMessages(confint(counted)),
  grouped = table_of(plain, vcovCL(plain, d$place, type = "HC0")),
  # rms leaves out the factor G / (G - 1).
  robust_tests = anova(robust)[c("age", "selfLR  (Factor+Higher Order Factors)", " Nonlinear", "TOTAL"), "Chi-Square"] * (groups - 1) / groups,
  age_58_against_44 = ratio(list(age = 58), list(age = 44)),
  slope_in_school_3 = ratio(list(selfLR = 5, school = "3"), list(selfLR = 4, school = "3")),
  apparent = measures("index.orig"),
  corrected = measures("index.corrected")
), "r_figures.json", digits = I(9), auto_unbox = TRUE, pretty = TRUE)
