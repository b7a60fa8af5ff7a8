# See the least-squares fits that a student makes, and the ready-made fits that a function must not call.

MAX_FITS <- 20 # of one statement, such as a bootstrap's loop

# Our own calls are not the student's fits, and nor are those of `geom_smooth` or of a hidden case.
unwatched <- function(code) {
  before <- session$quiet
  on.exit(session$quiet <- before)
  session$quiet <- TRUE
  code
}

# Runs `spy` in the function's own frame whenever it is called, so that `match.call()` and the like still work.
spy_on <- function(package, name, spy) {
  replace_function(package, name, function(real) {
    body(real) <- call("{", as.call(list(spy, quote(environment()), quote(parent.frame()))), body(real))
    real
  })
}

forbid <- function(paths) {
  lapply(paths, function(path) {
    parts <- strsplit(path, "::", fixed = TRUE)[[1]]
    spy_on(parts[1], parts[2], function(frame, caller) session$used <- union(session$used, path))
  })
}

watch_fits <- function() {
  for (name in c("lm.fit", ".lm.fit", "glm.fit")) spy_on("stats", name, report_fit)
  spy_on("stats", "lsfit", function(frame, caller) {
    if (is.null(frame$wt)) report_fit(list(x = cbind(if (frame$intercept) 1, frame$x), y = frame$y), caller)
  })
}

report_fit <- function(fit, caller) {
  terms <- get0("mt", caller, inherits = FALSE) # as `lm` and `glm` call their formula
  by_student <- inherits(terms, "terms") || identical(topenv(caller), globalenv())
  if (isTRUE(session$quiet) || !by_student) return()
  ordinary <- is.null(fit[["offset"]]) && is.null(fit[["weights"]]) &&
    (is.null(fit[["family"]]) || identical(c(fit$family$family, fit$family$link), c("gaussian", "identity")))
  if (!ordinary || !is.matrix(fit$x) || !is.numeric(fit$y) || length(fit$y) != nrow(fit$x)) return()
  doubles <- function(values) writeBin(as.double(values), raw(), endian = "little")
  seen <- list(
    library = "R",
    response_name = if (is.null(terms)) "" else code_text(terms[[2]]),
    response = doubles(fit$y),
    columns = I(colnames(fit$x) %or% character(ncol(fit$x))),
    matrix = doubles(t(fit$x)),
    formula = if (is.null(terms)) "" else code_text(call_alone(terms))
  )
  session$new_fits <- utils::tail(c(session$new_fits, list(list("fit", seen))), MAX_FITS)
}
