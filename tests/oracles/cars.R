# Writes cars.json, R's answers for models of our own car data. Needs jsonlite.
# Run from this folder: Rscript cars.R
cars <- readRDS("../../datasets/car_prices.rds")

# tests/models/test_ols.py makes the same changes.
awkward <- transform(cars,
  carbody = factor(carbody, levels = c("wagon", "van", "sedan", "hatchback", "hardtop", "convertible")),
  heated = TRUE, turbo = aspiration == "turbo", mpg = (citympg + highwaympg) / 2, nothing = 0,
  engine.size = enginesize, grade = rep(c("b", "A", "a", "C", "B", "c"), 29)
)
awkward$horsepower[c(3, 50, 51)] <- NA
awkward$drivewheel[c(10, 51)] <- NA
awkward$stroke[awkward$carbody == "hardtop"] <- NA
awkward$`top speed` <- sqrt(cars$horsepower) * 10

formulas <- list(
  cars = c(
    "price ~ .", "log(price) ~ . - fuelsystem - enginetype", "price ~ 1", "price ~ horsepower",
    "price ~ enginesize + horsepower + curbweight + carbody", "price ~ curbweight * horsepower + carbody",
    "price ~ carbody * drivewheel", "price ~ horsepower:carbody", "price ~ carbody:horsepower + horsepower",
    "price ~ aspiration:doornumber", "price ~ carbody/horsepower", "price ~ aspiration + horsepower %in% aspiration",
    "price ~ (horsepower + aspiration + doornumber)^2", "price ~ (stroke + boreratio + aspiration + citympg)^3",
    "price ~ aspiration * doornumber * stroke - aspiration:doornumber:stroke",
    "price ~ stroke:aspiration + stroke:doornumber", "price ~ stroke:aspiration + aspiration:doornumber",
    "price ~ 0 + horsepower", "price ~ horsepower + carbody + aspiration - 1", "price ~ -1 + stroke:aspiration + drivewheel",
    "price ~ 0 + stroke + 1", "price ~ horsepower + I(horsepower^2) + I((curbweight - 2500)^2/1000)",
    "sqrt(price) ~ log(horsepower) + log10(curbweight) + exp(stroke) + I(citympg * highwaympg)",
    "I(price/1000) ~ factor(peakrpm) + I(horsepower > 100)", "price ~ as.factor(citympg) + price",
    "price ~ relevel(factor(carbody), ref = \"sedan\") + I(drivewheel == \"rwd\")", "price ~ horsepower^2 + stroke"
  ),
  awkward = c(
    "price ~ carbody + horsepower + drivewheel", "price ~ carbody + stroke", "price ~ heated + turbo + engine.size",
    "price ~ citympg + highwaympg + mpg + curbweight", "price ~ mpg + highwaympg + nothing + citympg + curbweight",
    "price ~ 0 + turbo + heated + log(engine.size)", "price ~ turbo * aspiration", "price ~ curbweight + stroke - stroke",
    "price ~ `top speed` + log(`top speed`)", "price ~ grade", "price ~ ."
  )
)

invisible(Sys.setlocale("LC_COLLATE", "en_US.UTF-8"))
stopifnot(identical(sort(c("B", "a")), c("a", "B")))

answers <- function(data, formula) {
  model <- suppressWarnings(lm(as.formula(formula), get(data)))
  report <- summary(model)
  table <- coef(report)[match(names(coef(model)), rownames(coef(report))), , drop = FALSE]
  f <- if (is.null(report$fstatistic)) rep(NA, 3) else unname(report$fstatistic)
  list(
    data = data, formula = formula, terms = I(names(coef(model))),
    table = unname(cbind(table, confint(model, level = 0.8))),
    n = nobs(model), df_residual = df.residual(model), rss = deviance(model), rse = sigma(model),
    r_squared = report$r.squared, adj_r_squared = report$adj.r.squared, aic = AIC(model), bic = BIC(model),
    f_statistic = f[1], f_p_value = pf(f[1], f[2], f[3], lower.tail = FALSE), first_fitted = unname(fitted(model)[1])
  )
}
models <- unlist(lapply(names(formulas), function(d) lapply(formulas[[d]], answers, data = d)), recursive = FALSE)
lines <- vapply(models, jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(13), na = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "cars.json")
