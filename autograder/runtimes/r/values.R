# Turn any R object into a value of bounded size, in the layout of `answers/values.py`.
# Students' public checks use this file too. `I()` marks a vector that stays a list when it has one item.

MAX_ENTRIES <- 100000
MAX_TEXT <- 50000
MAX_DEPTH <- 4

other <- function(description) list(type = "Other", description = description)

is_formula <- function(x) is.call(x) && identical(x[[1]], as.name("~"))

code_text <- function(x) paste(trimws(deparse(x, width.cutoff = 500)), collapse = " ")

# The handout's `NULL` is no answer, and nor is a function that holds nothing else.
is_given <- function(x) {
  if (!is.function(x) || is.primitive(x)) return(!is.null(x))
  steps <- if (is.call(body(x)) && identical(body(x)[[1]], as.name("{"))) as.list(body(x))[-1] else list(body(x))
  !all(vapply(steps, is.null, NA))
}

capture <- function(x) {
  room <- MAX_ENTRIES
  spend <- function(entries) {
    room <<- room - entries
    if (room < 0) stop(errorCondition("", class = "too_large"))
  }
  text <- function(x) {
    x <- enc2utf8(as.character(x))
    sizes <- nchar(x, "bytes", keepNA = FALSE)
    spend(if (any(sizes > 4 * MAX_TEXT)) Inf else sum(sizes %/% 20))
    x
  }
  labels <- function(given, count) {
    I(if (is.null(given)) as.character(seq_len(count) - 1) else replace(text(given), is.na(given), "NA"))
  }
  items <- function(x, depth) {
    spend(if (depth > MAX_DEPTH) Inf else length(x))
    if (is.list(x)) return(unname(lapply(x, captured, depth + 1)))
    I(if (is.numeric(x) || is.logical(x)) as.vector(unclass(x)) else text(x))
  }
  frame <- function(columns, count, rows, headings, depth) {
    spend(count)
    columns <- lapply(columns, function(column) unclass(items(column, depth)))
    values <- if (length(columns)) .mapply(list, unname(columns), NULL) else rep(list(list()), count)
    list(type = "Frame", labels = labels(rows, count), columns = labels(headings, length(columns)), values = values)
  }
  captured <- function(x, depth) {
    if (is.null(x)) return(list())
    if (inherits(x, "lm")) return(described(x))
    if (is_formula(x)) return(text(code_text(call_alone(x))))
    if (is.name(x)) return(text(x))
    if (isS4(x) && length(dim(x)) == 2) x <- as.matrix(x)
    if (!(is.atomic(x) || is.list(x))) return(described(x))
    if (is.data.frame(x)) {
      if (!all(lengths(x) == nrow(x))) x <- do.call(data.frame, c(x, check.names = FALSE)) # a column is a matrix
      return(frame(as.list(x), nrow(x), row.names(x), names(x), depth))
    }
    if (length(dim(x)) == 2) {
      spend(if (length(x) > room) Inf else 0)
      x <- unclass(x)
      if (is.null(unlist(dimnames(x)))) return(lapply(seq_len(nrow(x)), function(i) items(x[i, ], depth + 1)))
      return(frame(lapply(seq_len(ncol(x)), function(j) x[, j]), nrow(x), rownames(x), colnames(x), depth))
    }
    values <- items(x, depth)
    if (!is.null(names(x))) return(list(type = "Series", labels = labels(names(x)), values = values))
    if (is.list(x)) values else unclass(values)
  }
  tryCatch(
    captured(x, 0),
    too_large = function(error) other("a value too large or too deeply nested to be an answer"),
    error = function(error) described(x)
  )
}

call_alone <- function(formula) `attributes<-`(formula, NULL)

described <- function(x) {
  if (is.function(x)) return(other("a function that was not called: add `()` with its arguments"))
  if (!inherits(x, "lm")) return(other(paste("an object of class", substr(class(x)[1], 1, 60))))
  c(other("a fitted model"), formula = code_text(call_alone(x$terms)))
}
