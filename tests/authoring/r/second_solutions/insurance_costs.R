# A generated solution, written from the handout alone.
library(tidyverse)
customers <- read.csv("insurance.csv")

charges_histogram <- ggplot(customers, aes(charges / 1000)) +
  geom_histogram(binwidth = 2, boundary = 0) +
  labs(x = "Charges (thousands of dollars)", y = "Customers")

log_histogram <- ggplot(customers, aes(charges)) + geom_histogram(bins = 30) + scale_x_log10() +
  labs(x = "Charges (log scale)", y = "Customers")

why_log <- c("a", "c")

library(broom)
on_bmi <- lm(charges ~ bmi, customers)
bmi_slope <- coef(on_bmi)[["bmi"]]
bmi_p_value <- tidy(on_bmi) %>% filter(term == "bmi") %>% select(p.value)
bmi_gap <- 10 * bmi_slope

single_models <- customers %>%
  pivot_longer(c(bmi, age, bodyfat), names_to = "feature") %>%
  group_by(feature) %>%
  group_modify(~ glance(lm(charges ~ value, .x))) %>%
  select(feature, rse = sigma, r_squared = r.squared)
best_single <- single_models$feature[which.min(single_models$rse)]

size_and_significance <- c("b", "c")

two <- lm(charges ~ age + bmi, customers)
beta_two <- coef(two)
rse_two <- sigma(two)
r_squared_two <- summary(two)$r.squared
prediction <- predict(two, tibble(age = 40, bmi = 30))

bmi_reading <- "b"

correlations <- cor(customers[c("age", "bmi", "bodyfat")])

three <- update(two, ~ . + bodyfat)
beta_three <- coef(three)
bmi_se_two <- sqrt(diag(vcov(two)))["bmi"]
bmi_se_three <- coef(summary(three))["bmi", "Std. Error"]
rse_moved <- if (sigma(three) > sigma(two)) "up" else "down"

bmi_vif <- car::vif(three)["bmi"]

collinearity_facts <- c("b", "d")

smoker_boxes <- ggplot(customers, aes(charges, smoker, fill = smoker)) + geom_boxplot() +
  labs(x = "Charges ($)", y = "Smoker")

on_smoker <- lm(charges ~ smoker, customers)
beta_smoker <- coef(on_smoker)
group_charges <- c(no = beta_smoker[1], yes = sum(beta_smoker))

baseline_changes <- c("a", "b")

crossed <- lm(charges ~ bmi * smoker, customers)
beta_interaction <- b <- coef(crossed)
r_squared_interaction <- glance(crossed)$r.squared
group_lines <- data.frame(
  intercept = c(b[1], b[1] + b[3]), slope = c(b[2], b[2] + b[4]), row.names = c("no", "yes")
)

lines_plot <- ggplot(customers, aes(bmi, charges, colour = smoker)) +
  geom_point(alpha = 0.3) +
  geom_smooth(method = "lm") +
  labs(x = "BMI", y = "Charges ($)")

advice <- r"(
Charges rise steeply with BMI among smokers and hardly at all among others, so one slope fits neither group.
The dummy alone is the gap at a BMI of 0. The lines miss the bands that age makes.
)"
