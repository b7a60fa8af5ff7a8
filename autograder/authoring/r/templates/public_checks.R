# The public check of a question: presence, shape and range, never the value.

FOLDER <- getwd()

read_data <- function() {
  path <- file.path(FOLDER, DATA_NAME)
  if (grepl("[.]rds$", path, ignore.case = TRUE)) readRDS(path) else utils::read.csv(path, check.names = FALSE)
}

# One sentence for each asked answer that is not ready.
problems <- function(asked, answers) {
  if (!is.null(VARIANTS) && !is.null(problem <- id_problem(answers$student_id))) return(problem)
  if (!file.exists(file.path(FOLDER, DATA_NAME))) {
    return(sprintf("`%s` has to stay beside this document. Unpack the handout again.", DATA_NAME))
  }
  context <- list(data = read_data(), answers = answers)
  unlist(lapply(asked, function(name) {
    problem <- tryCatch(
      form_problem(answers[[name]], FORMS[[name]], context),
      error = function(error) "could not be checked. Try a plain vector or data frame."
    )
    sprintf("`%s` %s", name, problem)
  }))
}

grader.check <- function(question) {
  if (!isTRUE(question %in% names(QUESTIONS))) stop("The questions are ", toString(names(QUESTIONS)), call. = FALSE)
  found <- problems(QUESTIONS[[question]]$asked, as.list(globalenv()))
  lines <- if (length(found)) c(" is not ready:", paste("\n  -", found)) else c(": ", QUESTIONS[[question]]$passed)
  cat(question, lines, "\n", sep = "")
  invisible(!length(found))
}

# On the search path, the checks outlive `rm(list = ls())`.
if ("public_checks" %in% search()) detach("public_checks")
attach(list(grader.check = grader.check, choose_data = choose_data), name = "public_checks", warn.conflicts = FALSE)

# As in grading, an error costs its statement, and the document goes on.
if (isTRUE(getOption("knitr.in.progress"))) knitr::opts_chunk$set(error = TRUE)
