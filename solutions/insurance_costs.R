# What drives medical costs? A worked solution

library(ggplot2)

customers <- read.csv("insurance.csv")

# 1. Look first ----
# Most bills are small and a few are huge. The logarithm makes the histogram far more even.

charges_histogram <- ggplot(customers, aes(charges)) +
  geom_histogram(bins = 25) +
  labs(x = "charges ($)", y = "customers")
log_histogram <- ggplot(customers, aes(log(charges))) +
  geom_histogram(bins = 25) +
  labs(x = "log of charges", y = "customers")

why_log <- c("a", "c")
grader.check("q1")

# 2. One feature at a time ----
# BMI's slope is clearly not 0, yet it explains only a few percent of the variation.

fits <- list(
  bmi = lm(charges ~ bmi, data = customers),
  age = lm(charges ~ age, data = customers),
  bodyfat = lm(charges ~ bodyfat, data = customers)
)
bmi_slope <- coef(fits$bmi)[["bmi"]]
bmi_p_value <- coef(summary(fits$bmi))["bmi", "Pr(>|t|)"]
bmi_gap <- (35 - 25) * bmi_slope

single_models <- data.frame(rse = sapply(fits, sigma), r_squared = sapply(fits, function(fit) summary(fit)$r.squared))
best_single <- rownames(single_models)[which.max(single_models$r_squared)]
size_and_significance <- c("b", "c")
grader.check("q2")

# 3. Two features together ----
# Older customers have slightly higher BMIs, so the slope of question 2 took in a little of age's effect.

two <- lm(charges ~ bmi + age, data = customers)
beta_two <- coef(two)
rse_two <- sigma(two)
r_squared_two <- summary(two)$r.squared
prediction <- predict(two, data.frame(bmi = 30, age = 40))
bmi_reading <- "b"
grader.check("q3")

# 4. Features that overlap ----
# Body fat says little that BMI has not said, so the fit hardly changes, and BMI's coefficient becomes less certain.

correlations <- cor(customers[c("bmi", "age", "bodyfat")])

three <- lm(charges ~ bmi + age + bodyfat, data = customers)
beta_three <- coef(three)
bmi_se_two <- coef(summary(two))["bmi", "Std. Error"]
bmi_se_three <- coef(summary(three))["bmi", "Std. Error"]
rse_moved <- if (sigma(three) > sigma(two)) "up" else "down"

bmi_vif <- 1 / (1 - summary(lm(bmi ~ age + bodyfat, data = customers))$r.squared)
collinearity_facts <- c("b", "d")
grader.check("q4")

# 5. A feature that is not a number ----
# The baseline is "no", the first level in the alphabet. The two predictions are exactly the groups' means.

smoker_boxes <- ggplot(customers, aes(smoker, charges)) +
  geom_boxplot() +
  labs(x = "smoker", y = "charges ($)")

beta_smoker <- coef(lm(charges ~ smoker, data = customers))
group_charges <- c(no = beta_smoker[["(Intercept)"]], yes = beta_smoker[["(Intercept)"]] + beta_smoker[["smokeryes"]])
baseline_changes <- c("a", "b")
grader.check("q5")

# 6. An effect that depends on another ----
# The smokers' line is the baseline's line plus the two coefficients that hold the dummy.

interaction <- lm(charges ~ bmi * smoker, data = customers)
beta_interaction <- b <- coef(interaction)
r_squared_interaction <- summary(interaction)$r.squared

group_lines <- data.frame(
  intercept = b[["(Intercept)"]] + c(0, b[["smokeryes"]]),
  slope = b[["bmi"]] + c(0, b[["bmi:smokeryes"]]),
  row.names = c("no", "yes")
)

lines_plot <- ggplot(customers, aes(bmi, charges, colour = smoker)) +
  geom_point(alpha = 0.5) +
  geom_line(aes(y = fitted(interaction))) +
  labs(x = "BMI", y = "charges ($)")

advice <- sprintf("
Among smokers, one more unit of BMI goes with about $%.0f more a year. Among non-smokers the figure is only $%.0f.
The single slope of $%.0f blends the two, and is right for neither. The dummy's coefficient is the gap at a BMI of 0,
which nobody has: at a BMI of 30, smokers cost about $%.0f more. The plot also shows that smokers' charges jump near
a BMI of 30, which a straight line can only smooth over.
", group_lines["yes", "slope"], group_lines["no", "slope"], bmi_slope, b[["smokeryes"]] + 30 * b[["bmi:smokeryes"]])
grader.check("q6")
