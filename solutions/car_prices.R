# What makes a car expensive? A worked solution
#
# This is one good model of many. It is marked like any other submission.

# 1. The data ----

cars <- readRDS("car_prices.rds")
n_rows <- nrow(cars)
n_cols <- ncol(cars)
grader.check("q1")

# 2. Numbers and text ----
# `doornumber` and `cylindernumber` sound numeric, but are spelled out as words. A text column enters as dummies,
# one fewer than it has levels, because the intercept stands for the remaining level.

numeric_columns <- names(cars)[sapply(cars, is.numeric)]
text_columns <- setdiff(names(cars), numeric_columns)
text_in_regression <- "c"
grader.check("q2")

# 3. The model ----
# `carbody` has five levels, so these four regressors need eight coefficients.

formula <- price ~ enginesize + horsepower + wheelbase + carbody
fit <- lm(formula, data = cars)

beta <- coef(fit)
rse <- sigma(fit)
r_squared <- summary(fit)$r.squared
conf_int <- confint(fit)
f_statistic <- summary(fit)$fstatistic[["value"]]
grader.check("q3")

# 4. One regressor ----
# Each dummy compares one body with the baseline, whose own effect is 0. Whether the body matters at all is a
# question about the four dummies together.

regressor <- "carbody"
regressor_type <- "categorical"
regressor_values <- unique(cars$carbody)

effects <- c(0, beta[startsWith(names(beta), "carbody")])
regressor_effect <- max(effects) - min(effects)

without_body <- update(fit, . ~ . - carbody)
regressor_p_value <- anova(without_body, fit)[2, "Pr(>F)"]
regressor_significant <- if (regressor_p_value < 0.05) "yes" else "no"

regressor_reading <- sprintf("
Among cars with the same engine size, horsepower and wheelbase, the dearest kind of body costs about
$%.0f more on average than the cheapest. If the body made no difference among such cars, differences at
least this large would turn up with probability %.2g. That does not show that a new body would cause a
higher price: bodies also differ in things that the model leaves out, such as the brand.
", regressor_effect, regressor_p_value)
grader.check("q4")

# 5. Heated seats ----
# R gives NA, and leaves the other coefficients as they were.

heated_cars <- transform(cars, seat_heating = TRUE)
heated_fit <- lm(update(formula, . ~ . + seat_heating), data = heated_cars)
seat_heating_coef <- coef(heated_fit)[["seat_heatingTRUE"]]

seat_heating_reason <- "d"
seat_heating_explanation <- "
The column is 1 for every car, exactly like the intercept's column, so X'X is singular. Any two coefficients with
the same sum give the same fitted prices, and the data cannot choose among them: the coefficient is not
identified. R's NA does not say that heated seats have no effect. To estimate it we would need comparable cars
without them.
"
grader.check("q5")
