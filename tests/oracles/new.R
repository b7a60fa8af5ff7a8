# Writes new.json: R's answers to the handouts that `autograder new` writes for twelve data sets. Needs jsonlite.
# Run from this folder:
#   Rscript new.R "$(python -c 'import statsmodels.datasets as d; print(d.__path__[0])')"
#
# The data is read from statsmodels' own files, and is not stored here. Each answer is worked out from the handout's
# words, with predictions wherever it asks for a difference.
folder <- commandArgs(TRUE)[1]

solve <- function(file, credit, formula, tested, more, sep = ",") {
  data <- read.csv(file.path(folder, file), sep = sep, quote = if (sep == "\t") "'" else "\"", check.names = FALSE)
  fit <- lm(as.formula(formula), data)
  s <- summary(fit)
  row <- data[rownames(model.frame(fit))[1], ]
  at <- function(...) unname(suppressWarnings(predict(fit, modifyList(row, list(...)))))
  known <- !is.na(coef(fit))
  answers <- c(list(
    n_rows = nobs(fit), beta = as.list(coef(fit)[known]), rse = s$sigma, r_squared = s$r.squared,
    conf_int = asplit(confint(fit)[known, ], 1), f_statistic = unname(s$fstatistic[1]),
    coefficient_p = coef(s)[tested, 4], significant = coef(s)[tested, 4] < 0.05
  ), eval(substitute(more)))
  list(file = file, credit = credit, formula = formula, answers = answers)
}

cases <- list(
  solve("anes96/anes96.csv", "American National Election Studies, 1996", "selfLR ~ age + factor(PID)", "factor(PID)1",
    list(baseline = 0, level_gap = at(PID = 6) - at(PID = 5), effect = at(age = 40) - at(age = 30)), sep = "\t"),
  solve("co2/co2.csv", "C. D. Keeling and T. P. Whorf", "co2 ~ date", "date",
    list(effect = at(date = 19800000) - at(date = 19700000))),
  solve("engel/engel.csv", "E. Engel, 1857", "log(foodexp) ~ log(income)", "log(income)",
    list(effect = 100 * (exp(at(income = 550)) / exp(at(income = 500)) - 1))),
  solve("fertility/fertility.csv", "The World Bank, World Development Indicators", "`2010` ~ `1960` + `1990`", "`1960`",
    list(effect = at(`1960` = 5) - at(`1960` = 3))),
  solve("grunfeld/grunfeld.csv", "Y. Grunfeld, restored by C. Kleiber and A. Zeileis", "invest ~ value * firm + capital",
    "capital", list(
      baseline = fit$xlevels$firm[1], effect = at(capital = 300) - at(capital = 100),
      slope_american_steel = at(firm = "American Steel", value = 1) - at(firm = "American Steel", value = 0),
      slope_westinghouse = at(firm = "Westinghouse", value = 1) - at(firm = "Westinghouse", value = 0))),
  solve("longley/longley.csv", "J. W. Longley, 1967", "TOTEMP ~ . - Obs", "GNP",
    list(effect = at(GNPDEFL = 100) - at(GNPDEFL = 90))),
  solve("macrodata/macrodata.csv", "Federal Reserve Bank of St. Louis and Bureau of Labor Statistics",
    "log(realcons) ~ unemp + factor(quarter)", "unemp", list(
      baseline = 1, level_gap = at(quarter = 4) - at(quarter = 3),
      effect = 100 * (exp(at(unemp = 7)) / exp(at(unemp = 5)) - 1))),
  solve("modechoice/modechoice.csv", "W. H. Greene and D. Hensher, 1997", "gc ~ invc + factor(mode) * factor(choice)",
    "invc", list(
      baseline = 1, effect = at(invc = 50) - at(invc = 30),
      gap_1 = at(mode = 1, choice = 1) - at(mode = 1, choice = 0),
      gap_4 = at(mode = 4, choice = 1) - at(mode = 4, choice = 0)), sep = ";"),
  solve("randhie/randhie.csv", "RAND Health Insurance Experiment", "mdvis ~ disea * idp + hlthg + hlthf", "hlthg", list(
    slope_at_0 = at(idp = 0, disea = 1) - at(idp = 0, disea = 0),
    slope_at_1 = at(idp = 1, disea = 1) - at(idp = 1, disea = 0))),
  solve("stackloss/stackloss.csv", "K. A. Brownlee, 1965", "STACKLOSS ~ AIRFLOW * WATERTEMP + ACIDCONC", "ACIDCONC", list(
    effect = at(ACIDCONC = 85) - at(ACIDCONC = 80),
    slope_at_18 = at(WATERTEMP = 18, AIRFLOW = 61) - at(WATERTEMP = 18, AIRFLOW = 60),
    slope_at_24 = at(WATERTEMP = 24, AIRFLOW = 61) - at(WATERTEMP = 24, AIRFLOW = 60))),
  solve("statecrime/statecrime.csv", "Statistical Abstract of the United States, for 2009",
    "murder ~ poverty + single + white + I(100 - white)", "poverty",
    list(rank = fit$rank, effect = at(poverty = 12) - at(poverty = 10))),
  solve("elnino/elnino.csv", "US National Oceanic and Atmospheric Administration", "DEC ~ 0 + NOV + JUN", "JUN",
    list(effect = at(NOV = 22) - at(NOV = 20)))
)
writeLines(paste0("[\n", paste(lapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = 12), collapse = ",\n"), "\n]"), "new.json")
