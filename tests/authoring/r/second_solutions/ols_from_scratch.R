# A generated solution, written from the handout alone.
exams <- read.csv("exams.csv")

slope <- function(x, y) cov(x, y) / var(x)
intercept <- function(x, y) mean(y) - slope(x, y) * mean(x)

residual_check <- "c"

coefficients <- function(X, y) solve(t(X) %*% X, t(X) %*% y)
rss <- function(X, y) crossprod(y - X %*% coefficients(X, y))
rse <- function(X, y) sqrt(rss(X, y) / (nrow(X) - ncol(X)))
r_squared <- function(X, y) 1 - rss(X, y) / sum((y - mean(y))^2)

standard_errors <- function(X, y) c(rse(X, y)) * sqrt(diag(chol2inv(qr.R(qr(X)))))
intervals <- function(X, y, level = 0.95) {
  margin <- qt((1 + level) / 2, nrow(X) - ncol(X)) * standard_errors(X, y)
  estimate <- drop(coefficients(X, y))
  cbind(lower = estimate - margin, upper = estimate + margin)
}
f_statistic <- function(X, y) {
  r2 <- r_squared(X, y)
  r2 / (1 - r2) * (nrow(X) - ncol(X)) / (ncol(X) - 1)
}

redundant_columns <- function(X) {
  ranks <- sapply(seq_len(ncol(X)), \(j) qr(X[, 1:j, drop = FALSE])$rank)
  which(diff(c(0, ranks)) == 0) - 1
}

X <- model.matrix(score ~ ., exams)
redundant_name <- colnames(X)[redundant_columns(X) + 1]
exam_beta <- coefficients(X[, colnames(X) != redundant_name], exams$score)

study <- function(n, rho) {
  x <- rnorm(n)
  z <- rho * x + sqrt(1 - rho^2) * rnorm(n)
  list(x = x, y = 1 + 2 * x + z + rnorm(n))
}
average_slope <- function(n, rho, runs) mean(replicate(runs, with(study(n, rho), slope(x, y))))
coverage <- function(n, rho, level, runs) {
  set.seed(1)
  mean(purrr::map_lgl(seq_len(runs), function(run) {
    limits <- with(study(n, rho), intervals(cbind(1, x), y, level))[2, ]
    limits[1] <= 2 && 2 <= limits[2]
  }))
}

trial_facts <- c("a", "b")

verdict <- r"(
Of many such intervals, 95% hold the truth if the model is right. Here E(xu) = 0 fails.
A larger sample narrows the interval around the wrong value.
)"
