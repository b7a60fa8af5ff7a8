# A generated solution, written from the handout alone.
people <- read.csv("people.csv")

computable <- c("b", "d")

x <- people$height
y <- people$weight
n <- length(y)
guesses <- list(A = c(-280, 6.5), B = c(-415, 8.5), C = c(-650, 12))
candidate_rss <- sapply(guesses, function(line) sum((y - line[1] - line[2] * x)^2))
best_candidate <- names(which.min(candidate_rss))

sxx <- sum((x - mean(x))^2)
slope <- sum((x - mean(x)) * (y - mean(y))) / sxx
intercept <- mean(y) - slope * mean(x)
fitted <- intercept + slope * x
residuals <- y - fitted

plot(weight ~ height, people, pch = 19, xlab = "Height (in)", ylab = "Weight (lb)")
abline(intercept, slope, col = "blue")
segments(x, y, x, fitted, col = "red", lty = 3)
fit_plot <- recordPlot()

rss <- sum(residuals^2)
rse <- sqrt(rss / (n - 2))
tss <- (n - 1) * var(y)
r_squared <- 1 - rss / tss

plot(x, residuals, xlab = "Height (in)", ylab = "Residual (lb)")
abline(h = 0, lty = 2)
residual_plot <- recordPlot()

se_slope <- rse / sqrt(sxx)
se_intercept <- rse * sqrt(1 / n + mean(x)^2 / sxx)

rough_interval <- slope + c(-2, 2) * se_slope
exact_interval <- slope + qt(c(lower = 0.025, upper = 0.975), n - 2) * se_slope

interval_meaning <- "c"

hypotheses <- "b"

t_statistic <- slope / se_slope
t_p_value <- 2 * pt(-abs(t_statistic), n - 2)
f_statistic <- (tss - rss) / (rss / (n - 2))
f_p_value <- 1 - pf(f_statistic, 1, n - 2)

test_facts <- c("b", "c")

rejects_six <- ifelse(6 < exact_interval[1] | 6 > exact_interval[2], "yes", "no")

library_beta <- coef(lm(weight ~ height, data = people))

conclusion <- r"(
People who are an inch taller weigh some pounds more on average, within the interval above.
Single patients lie far from the line, and a child is outside the heights that we saw.
)"

falls_with_n <- c("width", "p_value")
rises_with_noise <- c("rse", "width", "p_value")
rises_with_spread <- "r_squared"
