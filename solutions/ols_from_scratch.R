# Least squares from scratch: a worked solution

exams <- read.csv("exams.csv")

# 1. A line from two conditions ----
# `cov` and `var` both divide by n - 1, which cancels. The residuals meet both conditions by construction, so they
# cannot test them.

slope <- function(x, y) cov(x, y) / var(x)

intercept <- function(x, y) mean(y) - slope(x, y) * mean(x)

residual_check <- "c"
grader.check("q1")

# 2. Any number of regressors ----

coefficients <- function(X, y) drop(solve(t(X) %*% X, t(X) %*% y))

rss <- function(X, y) sum((y - X %*% coefficients(X, y))^2)

rse <- function(X, y) sqrt(rss(X, y) / (nrow(X) - ncol(X))) # k counts the column of ones too

r_squared <- function(X, y) 1 - rss(X, y) / sum((y - mean(y))^2)

grader.check("q2")

# 3. Inference ----

standard_errors <- function(X, y) rse(X, y) * sqrt(diag(solve(t(X) %*% X)))

intervals <- function(X, y, level) {
  beta <- coefficients(X, y)
  margin <- qt((1 + level) / 2, nrow(X) - ncol(X)) * standard_errors(X, y)
  cbind(beta - margin, beta + margin)
}

f_statistic <- function(X, y) {
  explained <- r_squared(X, y) # the formula of the handout, with TSS divided out
  (explained / (ncol(X) - 1)) / ((1 - explained) / (nrow(X) - ncol(X)))
}

grader.check("q3")

# 4. When there is no answer ----
# The total is the sum of the two columns before it. Nobody can study an hour more in total while both parts stay
# the same.

redundant_columns <- function(X) {
  ranks <- sapply(seq_len(ncol(X)), function(j) qr(X[, 1:j])$rank)
  which(diff(c(0, ranks)) == 0) - 1 # counted from 0
}

regressors <- cbind(intercept = 1, as.matrix(exams[names(exams) != "score"]))
redundant_name <- colnames(regressors)[redundant_columns(regressors) + 1]
exam_beta <- coefficients(regressors[, colnames(regressors) != redundant_name], exams$score)
grader.check("q4")

# 5. Put it on trial ----
# On average z is rho times x, so the slope of x takes on rho times the effect of z, and averages 2 + rho.

# What the analyst gets to see.
study <- function(n, rho) {
  x <- rnorm(n)
  z <- rho * x + sqrt(1 - rho^2) * rnorm(n)
  list(X = cbind(1, x), y = 1 + 2 * x + z + rnorm(n))
}

average_slope <- function(n, rho, runs) {
  mean(replicate(runs, with(study(n, rho), coefficients(X, y)[2])))
}

coverage <- function(n, rho, level, runs) {
  limits <- replicate(runs, with(study(n, rho), intervals(X, y, level)[2, ]))
  mean(limits[1, ] <= 2 & 2 <= limits[2, ])
}

trial_facts <- c("a", "b")
verdict <- "
The 95% promises that the method catches the true slope in 95% of samples, if the model's assumptions hold. With rho > 0
the analyst's error u = z + e is correlated with x, so E(xu) = 0 fails and the estimates centre on 2 + rho. A
larger sample leaves that centre where it is and narrows the interval, so the coverage falls towards 0.
"
grader.check("q5")
