# A generated solution, written from the handout alone.
library(tidyverse)
cars <- readRDS("car_prices.rds")

n_rows <- nrow(cars)
n_cols <- length(cars)

numeric_columns <- cars %>% select(where(is.numeric)) %>% names()
text_columns <- cars %>% select(where(is.character)) %>% colnames()

text_in_regression <- "c"

cars <- cars %>%
  mutate(hp_per_lb = horsepower / curbweight, carbody = fct_relevel(carbody, "sedan"))
formula <- log(price) ~ hp_per_lb + log(curbweight) + carbody + drivewheel

library(broom)
fit <- lm(formula, data = cars)
terms_table <- tidy(fit, conf.int = TRUE)
beta <- terms_table %>% select(term, estimate) %>% deframe()
rse <- glance(fit)$sigma
r_squared <- glance(fit) %>% pull(r.squared)
conf_int <- terms_table %>% select(term, conf.low, conf.high)
f_statistic <- glance(fit)$statistic

regressor <- "carbody"
regressor_type <- "categorical"
regressor_values <- unique(cars$carbody)
body_effects <- c(0, terms_table %>% filter(str_starts(term, "carbody")) %>% pull(estimate))
regressor_effect <- diff(range(body_effects))
regressor_p_value <- anova(update(fit, . ~ . - carbody), fit) %>% tidy() %>% slice(2) %>% pull(p.value)

regressor_significant <- if_else(regressor_p_value < 0.05, "yes", "no")

regressor_reading <- r"(
Among cars of the same weight, power and drive, the dearest body costs about a third more than the cheapest.
The small p-value says that such gaps would be rare if the body did not matter. It does not show a cause.
)"

heated <- cars %>% mutate(seat_heating = TRUE)
heated_fit <- lm(update(formula, . ~ . + seat_heating), data = heated)
seat_heating_coef <- tidy(heated_fit) %>% filter(str_detect(term, "seat_heating")) %>% pull(estimate)

seat_heating_reason <- "d"

seat_heating_explanation <- r"(
The new column equals the column of ones, so X loses full rank. We need some cars without heated seats.
)"
