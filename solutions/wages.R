# What is a year of school worth? A worked solution

library(car)
library(lmtest)
library(sandwich)

workers <- read.csv("wages.csv")

# 1. The wage equation ----
# Four years make a large difference in the logarithm, so the shortcut would be far too low.

fit <- lm(log(wage) ~ educ + exper + I(exper^2) + female + training, data = workers)
beta <- coef(fit)
degree_premium <- 100 * (exp(4 * beta[["educ"]]) - 1)
peak <- -beta[["exper"]] / (2 * beta[["I(exper^2)"]])
grader.check("q1")

# 2. One worker ----
# We know the mean of such workers well, and one worker's wage hardly at all.

worker <- data.frame(educ = 16, exper = 10, female = 1, training = 0)
log_prediction <- predict(fit, worker)
mean_interval <- predict(fit, worker, interval = "confidence")[, c("lwr", "upr")]
wage_interval <- exp(predict(fit, worker, interval = "prediction")[, c("lwr", "upr")])
prediction_facts <- c("b", "c")
grader.check("q2")

# 3. Unusual rows ----
# Mixing small and large variances makes the tails a little heavier than normal ones. No single row moves the fit much.

qqnorm(resid(fit))
qqline(resid(fit))
qq_plot <- recordPlot()

plot(hatvalues(fit), rstudent(fit), xlab = "leverage", ylab = "studentised residual")
influence_plot <- recordPlot()

largest_cook <- max(cooks.distance(fit))
outliers <- sum(abs(rstudent(fit)) > 3)
influence_facts <- c("a", "d")
grader.check("q3")

# 4. Unequal variances, and shared errors ----
# The spread grows with the fitted value. Yet it is the clustering that matters for `training`: there are 1,200 rows,
# but only 60 firms to compare.

plot(fit, which = 3)
scale_location_plot <- recordPlot()

bp_p_value <- bptest(fit)$p.value
robust_se <- sqrt(vcovHC(fit)["training", "training"])
clustered <- vcovCL(fit, cluster = ~firm)
clustered_se <- sqrt(clustered["training", "training"])
error_facts <- c("b", "d")
grader.check("q4")

# 5. Tests ----
# Only an estimate above 0.1 speaks for the alternative, so the p-value is the upper tail.

experience_f <- linearHypothesis(fit, c("exper = 0", "I(exper^2) = 0"), vcov. = clustered)[2, "F"]
schooling_t <- (beta[["educ"]] - 0.1) / sqrt(clustered["educ", "educ"])
schooling_p <- pt(schooling_t, df.residual(fit), lower.tail = FALSE)
schooling_rejected <- if (schooling_p < 0.05) "yes" else "no"
grader.check("q5")

# 6. Predicting new firms ----

trained <- update(fit, subset = firm <= 45)
unseen <- subset(workers, firm > 45)
held_out_rmse <- sqrt(mean((log(unseen$wage) - predict(trained, unseen))^2))
loo_rmse <- sqrt(mean((resid(fit) / (1 - hatvalues(fit)))^2))
split_reason <- "c"
grader.check("q6")

# 7. An instrument ----
# With one instrument, the first stage's F is the square of its t.

first <- update(fit, educ ~ . - educ + distance)
first_stage_f <- coef(summary(first))["distance", "t value"]^2
second <- update(fit, data = transform(workers, educ = fitted(first)))
iv_return <- coef(second)[["educ"]]

iv_reading <- sprintf("
Least squares gives %.3f for a year of school, and the instrument %.3f. If ability raises both schooling and wages,
least squares is biased upwards, which would explain a lower estimate here. I have checked that distance moves
schooling: its F is %.0f, far above 10. With one instrument I cannot check that it is unrelated to the wage's error.
That would fail if places near a college pay more anyway, as cities do.
", beta[["educ"]], iv_return, first_stage_f)
grader.check("q7")

# 8. Who joins a union? ----

membership <- glm(union ~ educ + exper + female, family = binomial, data = workers)
union_beta <- coef(membership)
female_odds_ratio <- exp(union_beta[["female"]])
chance <- fitted(membership)
exper_effect <- mean(chance * (1 - chance)) * union_beta[["exper"]]
logit_facts <- c("b", "c")
grader.check("q8")
