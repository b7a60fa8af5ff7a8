# Report what a watched statement shows, draws or keeps, in case an answer that was not assigned is among that.

MAX_SHOWN <- 20 # of one statement
PRINTERS <- c("print", "cat", "message", "paste", "paste0", "sprintf", "format", "round", "signif")

see <- function(value, code) {
  session$shown <- session$shown + 1
  if (!is.null(value) && session$shown <= MAX_SHOWN) {
    try(silent = TRUE, {
      figure <- is_figure(value)
      tell("seen", unwatched(capture_answer(reported(value))), if (figure) "" else code, if (figure) png_of(value))
    })
  }
  value
}

# A fit and a test stand for the numbers that they print.
reported <- function(x) {
  if (inherits(x, "lm")) return(stats::coef(x))
  if (inherits(x, "htest")) c(statistic = unname(x$statistic), p.value = unname(x$p.value)) else x
}

# The code, changed so that whatever it prints passes through `see`.
watching <- function(code) {
  if (!is.call(code) || !code_text(code[[1]]) %in% PRINTERS) return(code)
  as.call(c(code[[1]], lapply(as.list(code)[-1], function(argument) {
    if (is.language(argument)) as.call(list(see, watching(argument), code_text(argument))) else argument
  })))
}

# Like `withVisible(eval(statement))`. A fit under a name of the student's own is only a step towards an answer.
eval_watched <- function(statement) {
  session$shown <- 0
  drawn <- drawn_so_far()
  result <- withVisible(eval(watching(statement), globalenv()))
  target <- assignment_target(statement)
  kept <- length(target) && (target %in% session$names || !inherits(result$value, "lm"))
  if (kept || result$visible) see(result$value, target %or% code_text(statement))
  if (!identical(drawn_so_far(), drawn)) see(current_page(), "")
  result
}
