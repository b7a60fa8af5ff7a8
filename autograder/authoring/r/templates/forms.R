# What each form in `answers/forms` asks of an R value, as far as that can be told without the marker.
# Each function returns a sentence that completes "`name` ...", or NULL. None refuses what the marker accepts,
# but for a base plot that is assigned without `recordPlot()`, which only the grader can follow.

form_problem <- function(x, form, context) {
  if (!is_given(x) || (is.character(x) && length(x) == 1 && grepl("^[[:space:].\u2026]*$", x))) {
    return(paste0("is not answered yet.", switch(form$form,
      ChoicesForm = ' If none applies, write "none".',
      PlotForm = paste("", HOW_TO_PLOT)
    )))
  }
  get0(form$form, mode = "function", ifnotfound = function(...) NULL)(x, form, context)
}

HOW_TO_PLOT <- "Assign a ggplot. Or draw with `plot()` and the like, and assign `recordPlot()` in the same chunk."

describe <- function(x) {
  value <- capture_answer(x)
  kind <- if (is.list(value)) value[["type"]] %or% "" else ""
  if (kind == "Other") return(value$description)
  if (kind == "Figure") return("a figure")
  if (length(dim(x)) == 2) return(sprintf("a table of %d by %d", nrow(x), ncol(x)))
  if (!length(x)) return("empty")
  if (length(x) > 1 || !is.atomic(x)) return(sprintf("a collection of %d values", length(x)))
  if (is.character(x)) sprintf('the text "%s"', substr(x, 1, 40)) else format(x)
}

should <- function(wanted, x) sprintf("should %s, but it is %s.", wanted, describe(x))

quoted <- function(items, mark = "`") toString(paste0(mark, items, mark))

is_plain <- function(x) (is.atomic(x) || is.list(x)) && !inherits(x, "lm") && !is_figure(x)

# Every entry, in one list.
entries <- function(x) {
  if (!is_plain(x)) return(list(x))
  if (is.list(x)) return(do.call(c, lapply(unname(unclass(x)), entries)))
  as.list(if (is.factor(x)) as.character(x) else unname(x))
}

# The entries that are numbers or NA. A number formatted as text is a number.
numbers <- function(x) {
  found <- lapply(entries(x), function(entry) {
    number <- if (is.character(entry)) suppressWarnings(as.numeric(entry))
    if (is.numeric(entry) || identical(entry, NA)) as.numeric(entry) else number[!is.na(number)]
  })
  as.numeric(unlist(found))
}

NOT_FINITE <- "holds NA or an infinite number. Look for the step where the calculation broke down."
ZERO_P_VALUE <- "is exactly 0, which no p-value is. Take an upper tail with `lower.tail = FALSE`."

labels_of <- function(x) if (NROW(x) == 1 && length(dim(x))) colnames(x) else names(x)

NumberForm <- function(x, form, context) {
  number <- numbers(x)
  if (any(c("numdf", "lwr") %in% labels_of(x))) number <- number[1] # an F statistic or a prediction
  if (!form$undefined && sum(!is.na(number)) == 1) number <- number[!is.na(number)]
  if (length(number) != 1) return(should("be one number", x))
  if (is.na(number)) return(if (!form$undefined) "is NA. Look for the step where the calculation broke down.")
  if (number < (form$above %or% -Inf)) return(sprintf("is %.6g, but it cannot be below %g.", number, form$above))
  if (number > (form$below %or% Inf)) return(sprintf("is %.6g, but it cannot be above %g.", number, form$below))
  if (form$nonzero && number == 0) ZERO_P_VALUE
}

VectorForm <- function(x, form, context) {
  found <- numbers(x)
  if (!length(found)) return(should("be a vector of numbers", x))
  if (identical(form$length, 2) && length(found) > 2 && length(labels_of(x))) return() # limits beside their estimate
  rows <- nrow(context$data)
  wanted <- if (identical(form$length, "rows")) rows else form$length
  fewest <- max(form$fewest, if (form$per_row) sum(stats::complete.cases(context$data)))
  if (length(wanted) && length(found) != wanted) {
    sprintf("should hold %d numbers, but it holds %d.", wanted, length(found))
  } else if (form$per_row && (length(found) < fewest || length(found) > rows)) {
    sprintf("should hold a number for each of the %d rows of the data, but it holds %d.", rows, length(found))
  } else if (length(found) < fewest) {
    should("hold more numbers", x)
  } else if (!form$undefined && sum(is.finite(found)) < if (form$per_row) fewest else length(found)) {
    NOT_FINITE
  }
}

LabelledTableForm <- function(x, form, context) {
  needed <- length(form$rows) * max(length(form$columns), 1)
  if (length(numbers(x)) >= needed) return(if (!form$undefined && sum(is.finite(numbers(x))) < needed) NOT_FINITE)
  if (!length(form$columns)) return(should(paste("hold a number for each of", quoted(form$rows)), x))
  should(paste("hold the rows", quoted(form$rows), "and the columns", quoted(form$columns)), x)
}

TermTableForm <- function(x, form, context) {
  found <- numbers(x)
  wanted <- if (form$width == 1) "hold one number for each term" else "hold a lower and an upper limit for each term"
  flat <- form$width == 2 && is.atomic(x) && is.null(dim(x)) && length(found) > 2
  if (length(found) < form$width || flat) return(should(wanted, x))
  terms <- tryCatch(model_terms(context$answers[[form$model]], context), error = function(error) NULL)
  rank <- tryCatch(qr(stats::model.matrix(terms, context$data))$rank, error = function(error) form$rank)
  labels <- c(names(x), rownames(x), if (is.data.frame(x)) as.character(x[["term"]]))
  strangers <- if (length(terms)) setdiff(intersect(labels, names(context$data)), all.vars(terms[[length(terms)]]))
  if (length(strangers)) {
    sprintf("has a row for %s, which `%s` lacks. Is it from the same model?", quoted(strangers), form$model)
  } else if (length(found) < form$width * rank) {
    "has too few rows for this model. Every coefficient needs one."
  } else if (sum(is.finite(found)) < form$width * rank) {
    NOT_FINITE
  } else if (is.null(dim(x)) && sum(found %in% 0) > (form$zeros %or% Inf)) {
    paste("has a row that", ZERO_P_VALUE)
  } else if (form$width == 2 && is.numeric(x) && NCOL(x) == 2 && any(rowSums(x == 0) == 1, na.rm = TRUE)) {
    "has a limit of exactly 0. Assign the computed table, without rounding it."
  }
}

simplified <- function(words) gsub("[][[:space:]_.()-]", "", tolower(words))

# "The curved model" is "curved", as in `answers/labels.py`.
gist <- function(words) {
  filler <- "\\b(the|it|is|of|answer|option|model|line|assumption|variable|regressor)\\b"
  short <- simplified(gsub(filler, "", chartr("_", " ", tolower(words)), perl = TRUE))
  ifelse(nzchar(short), short, simplified(words))
}

is_option <- function(word, form) {
  usual <- Find(function(words) simplified(word) %in% words, list(c("true", "yes", "y"), c("false", "no", "n")))
  options <- c(form$options, unlist(form$synonyms))
  any(c(simplified(word), gist(word), usual) %in% c(simplified(options), gist(options)))
}

# A column of the data, a dummy of one, or the intercept.
is_term <- function(word, context) any(startsWith(simplified(word), simplified(c(names(context$data), "intercept"))))

is_dummy <- function(word, context) is_term(word, context) && !word %in% names(context$data)

ChoiceForm <- function(x, form, context) {
  chosen <- if (is_plain(x) && length(entries(x)) == 1) as.character(entries(x)[[1]])
  without_reason <- sub("([).:,]| -| because) +\\w+ .+", "", chosen)
  if (!length(chosen) || !(is_option(chosen, form) || is_option(without_reason, form) || is_dummy(chosen, context))) {
    should(paste("be one of", quoted(form$options, '"')), x)
  }
}

# What a value names: a logical vector its labels, and a text its parts.
members <- function(x) {
  if (is.logical(x) && !is.null(names(x))) return(names(x)[x %in% TRUE])
  if (is.character(x) && length(x) == 1) trimws(strsplit(x, ",")[[1]]) else if (is.null(names(x))) unlist(entries(x))
}

ChoicesForm <- function(x, form, context) {
  wanted <- paste("be a vector of any of", quoted(form$options, '"'))
  if (!is_plain(x)) return(should(wanted, x))
  if (is.character(x) && length(x) == 1 && !is_option(x, form)) {
    if (simplified(x) == "none") return()
    x <- gsub("\\band\\b|;", ",", x)
    if (all(nchar(form$options) == 1)) x <- regmatches(x, gregexpr("\\w", x))[[1]]
  }
  stranger <- Find(function(word) nzchar(word) && !is_option(word, form) && !is_dummy(word, context), members(x))
  if (length(stranger)) sprintf("should %s, but it holds %s.", wanted, describe(stranger))
}

NamesForm <- function(x, form, context) {
  if (!is_plain(x)) return(should("be a vector", x))
  if (!form$columns) return()
  stranger <- Find(function(word) !is_term(word, context), members(x))
  if (length(stranger)) sprintf("holds %s, which is no column of the data.", describe(stranger))
}

WrittenForm <- function(x, form, context) {
  if (!all(vapply(entries(x), is.character, NA))) should("be your answer in words, between quotes", x)
}

model_terms <- function(x, context) {
  stats::terms(if (inherits(x, "lm")) x else stats::as.formula(x, globalenv()), data = context$data)
}

ModelForm <- function(x, form, context) {
  terms <- if (!is.data.frame(x)) tryCatch(model_terms(x, context), error = function(error) NULL)
  if (length(terms) != 3) return(should(sprintf("be a formula, such as `%s ~ a + b`", form$response), x))
  explained <- intersect(all.vars(terms[[2]]), names(context$data))
  count <- length(attr(terms, "term.labels"))
  if (length(explained) && !form$response %in% explained) {
    sprintf("explains `%s`. The left of `~` should be `%s`.", code_text(terms[[2]]), form$response)
  } else if (count < form$min_terms) {
    sprintf(
      "has %d regressor%s, and the task asks for %d or more. A factor counts as one, however many levels it has.",
      count, if (count == 1) "" else "s", form$min_terms
    )
  }
}

RegressorForm <- function(x, form, context) {
  if (!is.character(x) || length(x) != 1) return(should("be the name of one regressor, in quotes", x))
  terms <- tryCatch(model_terms(context$answers[[form$model]], context), error = function(error) NULL)
  if (is.null(terms)) return(sprintf("depends on `%s`. Put that right first.", form$model))
  alone <- attr(terms, "term.labels")[attr(terms, "order") == 1]
  columns <- unlist(lapply(alone, function(term) all.vars(str2lang(term))))
  if (!any(vapply(tolower(columns), grepl, NA, tolower(x), fixed = TRUE))) {
    sprintf("should be a regressor with a term of its own in `%s`: %s.", form$model, quoted(utils::head(alone, 8)))
  }
}

PlotForm <- function(x, form, context) {
  figure <- capture_answer(x)
  if (!is_figure(x) || figure$type != "Figure") return(paste(should("be a figure", x), HOW_TO_PLOT))
  drawn <- Filter(is_drawn, figure$panels)
  if (!length(drawn)) return(paste("is an empty figure.", HOW_TO_PLOT))
  labelled <- Reduce(`|`, lapply(drawn, getElement, "labelled"))
  if (!any(labelled)) return("has no axis labels.")
  if (all(unlist(form$labels)) && !all(labelled)) sprintf("has no label on its %s axis.", c("x", "y")[!labelled])
}

FunctionForm <- function(x, form, context) {
  signature <- sprintf("`(%s)`", toString(form$parameters))
  if (!is.function(x)) return(should(paste("be a function of", signature), x))
  if (!takes(x, length(form$example))) return(sprintf("should take the arguments %s, in that order.", signature))
  named <- unlist(lapply(Filter(is.function, reach(x)), function(f) setdiff(all.names(body(f)), all.vars(body(f)))))
  if (length(used <- intersect(setdiff(named, names(globalenv())), sub(".*::", "", form$forbidden)))) {
    return(sprintf("calls `%s`. Here the task is to do that work yourself, so it earns nothing.", used[1]))
  }
  result_for <- function(example) do.call(x, lapply(example, unpack)) %or% list()
  problem <- tryCatch(
    form_problem(result <- result_for(form$example), form$result, context),
    error = function(error) sprintf("is an error: `%s`.", error_text(error))
  )
  if (length(problem)) return(paste("was tried on an example. Its result", problem))
  if (length(form$other_example) && identical(result, try(result_for(form$other_example), silent = TRUE))) {
    "returns the same whatever its arguments are. Does it use them, or a variable of the document?"
  }
}
