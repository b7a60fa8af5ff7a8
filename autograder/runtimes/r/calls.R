# Call a student's function on given arguments, in the sandbox and in the public check alike.

MAX_ERROR <- 300

# Undoes `answers.calls.pack`.
unpack <- function(packed) {
  if (!is.list(packed)) return(packed)
  if (is.null(names(packed))) {
    scalars <- !any(vapply(packed, is.list, NA)) && all(lengths(packed) == 1)
    return(if (!length(packed)) numeric() else if (scalars) unlist(packed) else lapply(packed, unpack))
  }
  content <- packed[[1]]
  if (names(packed)[1] == "frame") return(data.frame(lapply(content, unpack), check.names = FALSE))
  if (is.list(content) && length(content) && is.numeric(content[[1]])) do.call(rbind, content) else unpack(content)
}

takes <- function(f, count) {
  parameters <- formals(args(f))
  needed <- vapply(parameters, function(default) identical(default, quote(expr = )), NA) & names(parameters) != "..."
  sum(needed) <= count && (count <= length(parameters) || "..." %in% names(parameters))
}

error_text <- function(error) {
  text <- tryCatch(paste(conditionMessage(error), collapse = " "), error = function(e) "it cannot be printed")
  enc2utf8(gsub("\033\\[[0-9;]*m", "", gsub("\\s+", " ", iconv(text, "", "UTF-8", sub = "?"))))
}

# What the function returns, or the error that it raises.
call_function <- function(f, packed) {
  arguments <- lapply(packed, unpack)
  tryCatch(
    list(type = "Returned", value = capture_answer(do.call(f, arguments, envir = globalenv()))),
    error = function(error) list(type = "Raised", error = substr(error_text(error), 1, MAX_ERROR))
  )
}

# The function, and the student's variables that it can get to by name. If these stay, so do its results.
reach <- function(f) {
  found <- list()
  waiting <- list(f)
  while (length(waiting)) {
    named <- all.names(as.call(c(quote(list), formals(waiting[[1]]), body(waiting[[1]]))))
    more <- mget(setdiff(intersect(named, names(globalenv())), names(found)), globalenv())
    found <- c(found, more)
    waiting <- c(waiting[-1], Filter(function(x) is.function(x) && !is.primitive(x), more))
  }
  c(f, found)
}
