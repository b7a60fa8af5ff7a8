# Writes models.json, R's answers beyond plain least squares on our own car data. Needs jsonlite, sandwich, lmtest,
# car, AER and boot. Run from this folder: Rscript models.R
suppressMessages({library(AER); library(boot)})
cars <- readRDS("../../datasets/car_prices.rds")

# tests/models/test_beyond_ols.py makes the same changes.
cars <- transform(cars, n = citympg %% 4 + 1, maker = rep(1:29, each = 6), twice = 2 * curbweight, gappy = stroke)
cars$gappy[c(3, 50, 51, 120)] <- NA
cars$some <- cars$n - 1
new <- cars[c(5, 60, 170), ]
new$horsepower <- new$horsepower + 7

some_rows <- c(1, 40, 100)
numbers <- function(x) unname(as.vector(x))
hypothesis <- function(model, covariance, text, test = "F") {
  numbers(unlist(linearHypothesis(model, text, vcov. = covariance, test = test, singular.ok = TRUE)[2, c(test, "Df", if (test == "F") "Pr(>F)" else "Pr(>Chisq)")]))
}
tested <- function(test) numbers(c(test$statistic, test$parameter[1], test$p.value))

# Each model with each kind of standard errors.
inference <- function(family, formula, model, weights = NULL, hypotheses) {
  kinds <- list(
    list(list(), vcov(model, complete = FALSE)),
    list(list(cluster = "maker"), vcovCL(model, cluster = cars[names(residuals(model)), "maker"])),
    list(list(cluster = "maker", cov = "HC0"), vcovCL(model, cluster = cars[names(residuals(model)), "maker"], type = "HC0"))
  )
  for (type in c("HC0", "HC1", "HC2", "HC3")) kinds <- c(kinds, list(list(list(cov = type), vcovHC(model, type = type))))
  lapply(kinds, function(kind) list(
    family = family, formula = formula, options = c(kind[[1]], weights = weights), hypotheses = I(hypotheses),
    terms = I(rownames(kind[[2]])), table = unname(cbind(unclass(coeftest(model, kind[[2]])), coefci(model, level = 0.9, vcov. = kind[[2]]))),
    test = hypothesis(model, kind[[2]], hypotheses, if (family %in% c("logit", "probit")) "Chisq" else "F")
  ))
}
exact <- glm.control(epsilon = 1e-14, maxit = 50)
settled <- function(formula, link = "logit") {
  model <- glm(formula, binomial(link), cars, control = exact)
  for (again in 1:5) model <- glm(formula, binomial(link), cars, control = exact, start = coef(model))
  model
}
linear <- "log(price) ~ horsepower + I(horsepower^2) + carbody + gappy"
two_stage <- "log(price) ~ horsepower + aspiration | enginesize + gappy + aspiration"
binary <- "factor(aspiration) ~ horsepower + I(curbweight/1000) + doornumber"
restrictions <- c("horsepower = 0.01", "2*carbodysedan - carbodywagon = -0.1")
# AER leaves the weights out of its leverages, so HC2 and HC3 of a weighted two-stage fit are not compared.
models <- c(
  inference("ols", linear, lm(linear, cars), NULL, restrictions),
  inference("ols", linear, lm(linear, cars, weights = n), "n", restrictions),
  inference("iv", two_stage, ivreg(as.formula(two_stage), data = cars), NULL, c("horsepower = 0.01", "aspirationturbo = 0")),
  inference("iv", two_stage, ivreg(as.formula(two_stage), data = cars, weights = n), "n", "horsepower = 0.01")[1:5],
  inference("logit", binary, settled(binary), NULL, c("horsepower = 0.01", "doornumbertwo = 0")),
  inference("probit", binary, settled(binary, "probit"), NULL, "horsepower = 0.01")
)

least_squares <- function(formula, weights = NULL) {
  cars$w <- if (is.null(weights)) rep(1, nrow(cars)) else eval(parse(text = weights), cars)
  model <- lm(as.formula(formula), cars, weights = w)
  report <- summary(model)
  predicted <- function(kind) unname(suppressWarnings(predict(model, new, interval = kind, level = 0.9)))
  list(
    formula = formula, weights = weights, terms = I(names(coef(model))), coef = numbers(coef(model)),
    n = nobs(model), rse = sigma(model), r_squared = report$r.squared, adj_r_squared = report$adj.r.squared,
    f_statistic = numbers(report$fstatistic[1]), aic = AIC(model), bic = BIC(model),
    confidence = predicted("confidence"), prediction = predicted("prediction"),
    leverage = numbers(hatvalues(model)[some_rows]), cooks_distance = numbers(cooks.distance(model)[some_rows]),
    studentized = numbers(rstudent(model)[some_rows]), standardized = numbers(rstandard(model)[some_rows]),
    vif = if (!anyNA(coef(model)) && length(attr(terms(model), "term.labels")) > 1) numbers(as.matrix(suppressMessages(vif(model)))[, 1]),
    anova_1 = if (!anyNA(coef(model))) unname(as.matrix(anova(model)[c(1, 2, 4, 5)])),
    anova_2 = if (!anyNA(coef(model))) unname(as.matrix(Anova(model)[c(2, 1, 3, 4)]))
  )
}
fits <- list(
  least_squares(linear), least_squares(linear, "n"), least_squares(linear, "1/horsepower"), least_squares(linear, "some"),
  least_squares("price ~ horsepower * aspiration + carbody"), least_squares("price ~ curbweight + twice + horsepower"),
  least_squares("price ~ poly(horsepower, 3) + gappy"), least_squares("price ~ poly(horsepower, 1) + scale(stroke)"),
  least_squares("price ~ poly(log(horsepower), degree = 2) * aspiration"),
  least_squares("price ~ poly(horsepower, 2, raw = TRUE) + factor(n)"),
  least_squares("price ~ ifelse(horsepower > 100, gappy, 0) + I(horsepower > 90 & gappy < 3.3 | n == 1)"),
  least_squares("price ~ ifelse(n > 2, \"many\", \"few\") + as.numeric(!horsepower > 90) + I(carbody %in% c(\"sedan\", \"wagon\"))")
)

plain <- lm(price ~ horsepower + curbweight + aspiration, cars)
instrumented <- ivreg(as.formula(two_stage), data = cars)
diagnostics <- function(...) unname(summary(instrumented, diagnostics = TRUE, ...)$diagnostics[, c(3, 1, 4)])
chance <- settled("factor(aspiration) ~ horsepower + I(horsepower^2) + doornumber")
at <- function(...) mean(predict(chance, transform(cars, ...), type = "response"))
link <- predict(chance, new, se.fit = TRUE)
others <- list(
  breusch_pagan = tested(bptest(plain)), reset = tested(resettest(plain)),
  white = tested(bptest(plain, ~ (horsepower + curbweight + aspiration)^2 + I(horsepower^2) + I(curbweight^2), data = cars)),
  white_special = tested(bptest(plain, ~ fitted(plain) + I(fitted(plain)^2))),
  loo_error = cv.glm(cars, glm(price ~ horsepower + curbweight + aspiration, data = cars))$delta[1],
  iv = c(summary(instrumented)$sigma, summary(instrumented)$r.squared, summary(instrumented)$waldtest[1]),
  iv_diagnostics = diagnostics(), iv_robust_diagnostics = diagnostics(vcov. = function(x, ...) vcovHC(x, type = "HC1")),
  logit = c(logLik(chance), AIC(chance), BIC(chance), 1 - chance$deviance / chance$null.deviance),
  logit_profile = unname(suppressMessages(confint(chance, level = 0.9))),
  logit_predicted = unname(plogis(link$fit + outer(link$se.fit, qnorm(c(0.5, 0.025, 0.975))))),
  logit_leverage = numbers(hatvalues(chance)[some_rows]), logit_cooks_distance = numbers(cooks.distance(chance)[some_rows]),
  logit_vif = numbers(vif(chance)),
  logit_marginal = c(
    (at(horsepower = horsepower + 1e-3) - at(horsepower = horsepower - 1e-3)) / 2e-3, at(doornumber = "two") - at(doornumber = "four")
  )
)

json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = I(11), na = "null", null = "null")
lines <- function(items) paste0("[\n", paste(vapply(items, json, ""), collapse = ",\n"), "\n]")
writeLines(sprintf("{\"inference\": %s,\n\"fits\": %s,\n\"others\": %s}", lines(models), lines(fits), json(others)), "models.json")
