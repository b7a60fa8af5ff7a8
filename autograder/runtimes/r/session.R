# Run a submission statement by statement, and follow what its answers hold. `interpreter.py` calls these functions.

session <- new.env()

start <- function(job) {
  list2env(job, session)
  for (field in c("names", "bulky", "forbidden")) session[[field]] <- as.character(job[[field]])
  session$folder <- normalizePath(getwd(), "/")
  session$events <- session$answers <- session$drawing <- list()
  session$seen <- current_values()
  session$plots_begun <- 0
  setHook("plot.new", function() {
    session$plots_begun <- session$plots_begun + 1
    session$on_screen <- NULL
  })
  tempdir(check = TRUE)
  set.seed(job$seed)
  if (job$fits) watch_fits()
  forbid(session$forbidden)
  NULL
}

# Python takes the events once the statement has ended.
tell <- function(...) {
  session$events[[length(session$events) + 1]] <- list(...)
  invisible(NULL)
}

take_events <- function() {
  on.exit(session$events <- session$new_fits <- list())
  c(session$new_fits, session$events)
}

# Values are not printed: nobody would see them, and drawing a ggplot takes longer than all the rest.
run <- function(code, watched) {
  statements <- tryCatch(parse(text = code, keep.source = FALSE), error = function(error) {
    cause <- sub("^<text>:[0-9:]* (.*?) [0-9]+: .*", "\\1", error_text(error))
    tell("error", cause, I(regmatches(code, regexpr("^[\\w.]+(?= *(<-|=))", code, perl = TRUE))), list())
  })
  for (statement in statements) {
    target <- assignment_target(statement)
    drawn <- if (any(target %in% session$bulky)) drawn_so_far()
    error <- tryCatch(error = identity, {
      result <- if (watched) eval_watched(statement) else withVisible(eval(statement, globalenv()))
      if (result$visible && inherits(result$value, c("ggplot", "trellis"))) show_figure(result$value)
      NULL
    })
    if (!is.null(error)) {
      tell("error", error_text(error), I(as.character(target)), I(without_value(all.names(statement))))
    }
    follow_answers()
    if (is.null(error) && any(target %in% session$names)) interpret_result(target, statement[[3]], drawn)
    follow_drawing()
  }
  warn_of_old_dplyr(code)
  take_events()
}

assignment_target <- function(statement) {
  assigns <- is.call(statement) && is.name(statement[[1]]) && as.character(statement[[1]]) %in% c("<-", "=", "<<-")
  if (assigns && is.name(statement[[2]])) as.character(statement[[2]])
}

without_value <- function(names) Filter(function(name) !is_given(globalenv()[[name]]), unique(names))

current_values <- function() mget(session$names, globalenv(), ifnotfound = list(NULL))

# An answer outlives `rm(list = ls())`. A ggplot is taken at once, because it looks variables up when it is drawn.
follow_answers <- function() {
  now <- current_values()
  if (identical(now, session$seen)) return()
  for (name in session$names[!mapply(identical, now, session$seen)]) {
    if (is_given(now[[name]])) {
      set_answer(name, now[[name]], if (is_figure(now[[name]])) unwatched(capture_answer(now[[name]])))
      session$drawing[[name]] <- NULL
    }
  }
  session$seen <- now
}

set_answer <- function(name, object, value = NULL) {
  session$answers[[name]] <- list(object = object, value = value)
  tell("assigned", name)
}

# Much in R returns NULL, so what it means depends on the code that gave it.
interpret_result <- function(name, code, drawn_before) {
  result <- session$seen[[name]]
  called <- if (is.call(code)) code_text(code[[1]]) else ""
  about_a_plot <- !length(result) || grepl("[Pp]lot", called) || (is.list(result) && !is.data.frame(result))
  if (name %in% session$bulky && about_a_plot && !is_figure(result) && !identical(drawn_so_far(), drawn_before)) {
    session$drawing[[name]] <- list()
  } else if (is.null(result) && !is.null(code) && called != "base::get0") {
    empty <- identical(code, quote(c()))
    set_answer(name, NULL, if (empty) list() else other("`NULL`, which R gives for a part that does not exist"))
  }
}

current_page <- function() {
  if (grDevices::dev.cur() > 1) tryCatch(originals$recordPlot(), error = function(error) NULL)
}

drawn_so_far <- function() list(session$plots_begun, current_page())

# After `figure <- plot(x, y)`, the answer is that page, with all that later statements add to it.
follow_drawing <- function() {
  for (name in names(session$drawing)) {
    page <- current_page()
    before <- session$drawing[[name]]
    steps <- lapply(page[[1]], function(step) step[[2]])
    continues <- !is.null(page) && identical(steps[seq_along(before)], before)
    if (continues && length(steps) > length(before)) set_answer(name, page)
    session$drawing[[name]] <- if (continues) steps
  }
}

answer_value <- function(name) {
  answer <- session$answers[[name]] %or% list(object = globalenv()[[name]])
  answer$value %or% unwatched(capture_answer(answer$object))
}

answer_is_function <- function(name) is.function(session$answers[[name]]$object)

# False if calling it again would give the same results, or if it has been removed since, perhaps with its helpers.
function_changed <- function(name) {
  before <- session$answers[[name]]$reach
  session$answers[[name]]$reach <- reach(session$answers[[name]]$object)
  is.null(before) || (!is.null(session$seen[[name]]) && !identical(before, session$answers[[name]]$reach))
}

answer_takes <- function(name, count) takes(session$answers[[name]]$object, count)

call_answer <- function(name, arguments, forbidden) {
  session$used <- NULL
  outcome <- unwatched(call_function(session$answers[[name]]$object, arguments))
  used <- intersect(session$used, as.character(forbidden))
  if (length(used)) list(type = "UsedForbidden", "function" = used[1]) else outcome
}

picture <- function(name) png_of(session$answers[[name]]$object)

# The bytes of a PNG file, 800 pixels wide.
png_of <- function(figure) {
  device <- grDevices::dev.cur()
  on.exit(if (device > 1) grDevices::dev.set(device))
  file <- tempfile(fileext = ".png")
  originals$png(file, 800, 600, res = 110)
  tryCatch(
    unwatched(if (inherits(figure, "gtable")) grid::grid.draw(figure) else really_print(figure)),
    finally = grDevices::dev.off()
  )
  readBin(file, "raw", file.size(file))
}

variables <- function() I(setdiff(ls(globalenv()), without_value(ls(globalenv()))))
