# Which model should the insurer trust? A worked solution

library(ggplot2)

customers <- readRDS("health_ins.rds")

# 1. Know the data ----
# Three of the categories are stored as 0 and 1, which makes each its own dummy already.

categorical_columns <- c("region", "sex", "smoking", "children")
cost <- customers$expected_cost
cost_summary <- c(mean = mean(cost), median = median(cost), std = sd(cost))
correlations <- cor(customers[c("age", "income", "bmi", "expected_cost")])
grader.check("q1")

# 2. The full model ----

full <- lm(expected_cost ~ region + sex + smoking + age + income + bmi + children, data = customers)
beta <- coef(full)
cost_gap <- (50 - 30) * beta[["age"]] + beta[["smoking"]]
income_reading <- "b"
grader.check("q2")

# 3. Tests and intervals ----

p_values <- coef(summary(full))[, "Pr(>|t|)"]
others <- c("sex", "smoking", "age", "income", "bmi", "children")
significant_at_10 <- others[p_values[others] < 0.10]
significant_at_1 <- others[p_values[others] < 0.01]

intervals_95 <- confint(full, level = 0.95)
intervals_90 <- confint(full, level = 0.90)
inference_facts <- c("a", "b", "d")
grader.check("q3")

# 4. Does the region matter? ----
# Four regions have three dummies. `anova(without, full)` gives the same numbers.

without <- update(full, . ~ . - region)
region_f <- ((deviance(without) - deviance(full)) / 3) / (deviance(full) / df.residual(full))
region_p_value <- pf(region_f, 3, df.residual(full), lower.tail = FALSE)
region_significant <- if (region_p_value < 0.05) "yes" else "no"
coding_facts <- c("a", "c")
grader.check("q4")

# 5. A curve ----
# The residuals form a U: both thin and heavy customers cost more than a straight line allows.

bmi_residual_plot <- ggplot(customers, aes(bmi, resid(full))) +
  geom_point() +
  geom_hline(yintercept = 0, colour = "grey") +
  labs(x = "BMI", y = "residual of the full model (euros)")

curved <- lm(expected_cost ~ age + bmi + I(bmi^2) + smoking, data = customers)
beta_curved <- coef(curved)
cheapest_bmi <- -beta_curved[["bmi"]] / (2 * beta_curved[["I(bmi^2)"]])
grader.check("q5")

# 6. Choose a model ----
# One well-chosen term does more than the full model's six further coefficients.

small <- lm(expected_cost ~ age + bmi + smoking, data = customers)
fits <- list(full = full, small = small, curved = curved)
models <- data.frame(
  adj_r_squared = sapply(fits, function(fit) summary(fit)$adj.r.squared),
  aic = sapply(fits, AIC),
  bic = sapply(fits, BIC)
)
best_by_bic <- rownames(models)[which.min(models$bic)]
criteria_facts <- c("a", "c")
grader.check("q6")

# 7. What is left out ----

final <- update(curved, . ~ . + income)
beta_final <- coef(final)
age_bias <- beta_curved[["age"]] - beta_final[["age"]]

bias_explanation <- sprintf("
Older customers earn more, and higher incomes go with lower costs. Without income in the model, age is credited with
that saving too, so its coefficient is too small by about %.1f euros a year. The error then holds income, and
age predicts it, so E(error | x) = 0 fails. More customers would only give a narrower interval around the wrong value.
", -age_bias)
grader.check("q7")

# 8. Check the assumptions ----

diagnostics <- data.frame(fitted = fitted(final), residual = resid(final))
residual_plot <- ggplot(diagnostics, aes(fitted, residual)) +
  geom_point() +
  geom_hline(yintercept = 0, colour = "grey") +
  labs(x = "fitted cost (euros)", y = "residual (euros)")
residual_histogram <- ggplot(diagnostics, aes(residual)) +
  geom_histogram(bins = 25) +
  labs(x = "residual (euros)", y = "customers")

funnel_violates <- "constant variance"
bend_violates <- "linearity"
households_violate <- "independence"
diagnosis <- "
The residuals scatter around 0 with no bend, so linearity looks sound. The band is about equally wide wherever there are
enough points to tell, so constant variance does too. The histogram is a symmetric bell, as normal errors would give.
Neither plot can show independence: for that we would have to know how the customers were sampled.
"
grader.check("q8")
