# A generated solution, written from the handout alone.
library(tidyverse)
customers <- readRDS("health_ins.rds")

categorical_columns <- c("region", "sex", "smoking", "children")

cost_summary <- customers |>
  summarise(mean = mean(expected_cost), median = median(expected_cost), std = sd(expected_cost)) |>
  unlist()
correlations <- customers |> select(age, income, bmi, expected_cost) |> cor()

library(broom)
customers <- customers |>
  mutate(sex = factor(sex, labels = c("woman", "man")), across(c(smoking, children), as.factor))
full <- lm(expected_cost ~ ., data = customers)
beta <- coef(full)

pair <- customers[c(1, 1), ] |> mutate(age = c(30, 50), smoking = factor(0:1))
cost_gap <- diff(predict(full, pair))

income_reading <- "b"

p_values <- tidy(full) |> pull(p.value, name = term)
tests <- drop1(full, test = "F") |> tidy() |> filter(term != "region")
significant_at_10 <- tests |> filter(p.value < 0.10) |> pull(term)
significant_at_1 <- tests |> filter(p.value < 0.01) |> pull(term)

intervals_95 <- confint(full)
intervals_90 <- tidy(full, conf.int = TRUE, conf.level = 0.9) |> select(term, starts_with("conf"))

inference_facts <- list("a", "b", "d")

comparison <- anova(update(full, ~ . - region), full)
region_f <- comparison$F[2]
region_p_value <- comparison[2, "Pr(>F)"]
region_significant <- ifelse(region_p_value < 0.05, "yes", "no")

coding_facts <- c("a", "c")

bmi_residual_plot <- augment(full) |>
  ggplot(aes(bmi, .resid)) +
  geom_hline(yintercept = 0, linetype = "dashed") +
  geom_point(alpha = 0.4) +
  geom_smooth(se = FALSE) +
  labs(x = "BMI", y = "Residual (euros)")
bmi_residual_plot

curved <- lm(expected_cost ~ age + poly(bmi, 2, raw = TRUE) + smoking, data = customers)
beta_curved <- coef(curved)
cheapest_bmi <- -beta_curved[3] / (2 * beta_curved[4])

small <- lm(expected_cost ~ age + bmi + smoking, data = customers)
models <- list(full = full, small = small, curved = curved) |>
  map_dfr(glance, .id = "model") |>
  select(model, adj_r_squared = adj.r.squared, aic = AIC, bic = BIC)
best_by_bic <- models |> slice_min(bic) |> pull(model)

criteria_facts <- c("a", "c")

final <- update(curved, . ~ . + income)
beta_final <- coef(final)
age_bias <- beta_curved["age"] - beta_final["age"]

bias_explanation <- r"(
Income rises with age and has an effect of its own, so age takes over part of it. The error is then related to age.
More customers would not cure that.
)"

residual_plot <- ggplot(final, aes(.fitted, .resid)) + geom_point() + labs(x = "Fitted", y = "Residual")

residual_histogram <- ggplot(augment(final), aes(.resid)) +
  geom_histogram(aes(y = after_stat(density)), bins = 25) +
  geom_density() +
  labs(x = "Residual", y = "Density")

funnel_violates <- "constant variance"
bend_violates <- "linearity"
households_violate <- "independence"

diagnosis <- r"(
No bend is left, the spread is even, and the histogram is a bell. The plots cannot show independence.
)"
