# A generated solution, written from the handout alone.
library(car)
library(lmtest)
library(sandwich)
workers <- read.csv("wages.csv")

fit <- lm(log(wage) ~ educ + exper + I(exper^2) + female + training, data = workers)
beta <- coef(fit)

degree_premium <- 100 * expm1(4 * beta["educ"])
peak <- -beta["exper"] / (2 * beta["I(exper^2)"])

her <- data.frame(educ = 16, exper = 10, female = 1, training = 0)
log_prediction <- predict(fit, her)
mean_interval <- predict(fit, her, interval = "confidence")[, c("lwr", "upr")]
wage_interval <- exp(predict(fit, her, interval = "prediction")[, -1, drop = FALSE])

prediction_facts <- c("b", "c")

plot(fit, which = 2)
qq_plot <- recordPlot()

influencePlot(fit)
influence_plot <- recordPlot()

largest_cook <- max(cooks.distance(fit))
outliers <- sum(abs(rstudent(fit)) > 3)

influence_facts <- c("a", "d")

plot(fit, which = 3)
scale_location_plot <- recordPlot()

bp_p_value <- bptest(fit)$p.value

clustered <- vcovCL(fit, cluster = ~firm)
robust_se <- coeftest(fit, vcov. = vcovHC)["training", "Std. Error"]
clustered_se <- sqrt(clustered["training", "training"])

error_facts <- c("b", "d")

experience_f <- linearHypothesis(fit, matchCoefs(fit, "exper"), vcov. = clustered)$F[2]

schooling_t <- (beta["educ"] - 0.1) / sqrt(clustered["educ", "educ"])
schooling_p <- pt(schooling_t, df.residual(fit), lower.tail = FALSE)
schooling_rejected <- if (schooling_p < 0.05) "yes" else "no"

others <- subset(workers, firm > 45)
held_out_rmse <- sqrt(mean((log(others$wage) - predict(update(fit, subset = firm <= 45), others))^2))
loo_rmse <- sqrt(mean(rstandard(fit, type = "predictive")^2))

split_reason <- "c"

first <- update(fit, educ ~ . - educ + distance)
first_stage_f <- drop1(first, "distance", test = "F")["distance", "F value"]
iv_return <- coef(AER::ivreg(
  log(wage) ~ educ + exper + I(exper^2) + female + training | . - educ + distance, data = workers
))["educ"]

iv_reading <- r"(
The estimate is below that of least squares, as ability would make it. The first stage shows that distance moves
schooling. That it is unrelated to the error cannot be checked: remote places may pay less.
)"

logit <- glm(union ~ educ + exper + female, binomial, workers)
union_beta <- coef(logit)
female_odds_ratio <- exp(union_beta)["female"]
exper_effect <- mean(dlogis(predict(logit))) * union_beta["exper"]

logit_facts <- c("b", "c")
