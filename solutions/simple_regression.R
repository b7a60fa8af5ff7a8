# A line by hand: a worked solution

people <- read.csv("people.csv")
x <- people$height
y <- people$weight
n <- nrow(people)

# 1. The population and the sample ----
# The parameters and the errors belong to the population's line, which we never see.

computable <- c("b", "d")
grader.check("q1")

# 2. Which line is better? ----

candidates <- list(A = c(-280, 6.5), B = c(-415, 8.5), C = c(-650, 12))
candidate_rss <- sapply(candidates, function(line) sum((y - (line[1] + line[2] * x))^2))
best_candidate <- names(which.min(candidate_rss))
grader.check("q2")

# 3. The best line of all ----

sxx <- sum((x - mean(x))^2)
slope <- sum((x - mean(x)) * (y - mean(y))) / sxx
intercept <- mean(y) - slope * mean(x)
fitted <- intercept + slope * x
residuals <- y - fitted

plot(x, y, xlab = "height (in)", ylab = "weight (lb)")
segments(x, fitted, x, y, col = "grey")
abline(intercept, slope, col = "red")
fit_plot <- recordPlot()
grader.check("q3")

# 4. How well does it fit? ----

rss <- sum(residuals^2)
rse <- sqrt(rss / (n - 2))
tss <- sum((y - mean(y))^2)
r_squared <- 1 - rss / tss

plot(x, residuals, xlab = "height (in)", ylab = "residual (lb)")
abline(h = 0, col = "grey")
residual_plot <- recordPlot()
grader.check("q4")

# 5. How precise is the slope? ----
# The quantile is a little above 2, so the exact interval is a little wider. The 95% is the success rate of the
# method. Any one interval holds the true slope or does not.

se_slope <- rse / sqrt(sxx)
se_intercept <- rse * sqrt(1 / n + mean(x)^2 / sxx)

rough_interval <- slope + c(-2, 2) * se_slope
exact_interval <- slope + qt(c(0.025, 0.975), n - 2) * se_slope
interval_meaning <- "c"
grader.check("q5")

# 6. Could it be chance? ----

hypotheses <- "b"
t_statistic <- slope / se_slope
t_p_value <- 2 * pt(-abs(t_statistic), n - 2)
f_statistic <- (tss - rss) / (rss / (n - 2))
f_p_value <- pf(f_statistic, 1, n - 2, lower.tail = FALSE)

test_facts <- c("b", "c")
rejects_six <- if (exact_interval[1] <= 6 && 6 <= exact_interval[2]) "no" else "yes"
grader.check("q6")

# 7. Now in one line ----

fit <- lm(weight ~ height, data = people)
summary(fit)
library_beta <- coef(fit)

conclusion <- sprintf("
Adults who are an inch taller weigh about %.1f pounds more on average. With only %d people that figure is
uncertain: anything from %.1f to %.1f pounds fits the data. A single patient typically lies about %.0f pounds
from the line, so height alone is a rough guide. Do not use it for a child: nobody in the sample is under
%g inches, and at 40 inches the line gives %.0f pounds.
", slope, n, exact_interval[1], exact_interval[2], rse, min(x), intercept + 40 * slope)
grader.check("q7")

# 8. What makes an estimate precise? ----
# The slope's standard error is RSE over the root of Sxx. Noise raises the first, and more people or a wider spread
# raise the second. RSE follows only the noise. R^2 compares the noise with how much the line rises over the sample.

falls_with_n <- c("width", "p_value")
rises_with_noise <- c("rse", "width", "p_value")
rises_with_spread <- "r_squared"
grader.check("q8")
