# Put a student's own data set beside the document. An id picks the same data set as in `bundle/my_data.py`.

chosen <- character()

# Case and spaces make no difference. What is no id gives "".
plain_id <- function(typed) {
  if (!is.character(typed) || length(typed) != 1 || is.na(typed)) return("")
  folded <- stringi::stri_trans_casefold(stringi::stri_trans_nfkc(enc2utf8(typed)))
  kept <- stringi::stri_replace_all_regex(folded, "[\\p{C}\\p{Z}]", "")
  if (stringi::stri_detect_regex(kept, "[\\p{L}\\p{N}]")) substr(kept, 1, 200) else ""
}

number_of <- function(id, count) {
  digits <- strtoi(strsplit(cli::hash_sha256(id), "")[[1]], 16)
  Reduce(function(rest, digit) (16 * rest + digit) %% count, digits, 0) + 1
}

choose_data <- function(student_id, edition = VARIANTS$edition) {
  if (is.null(VARIANTS)) stop("In this assignment everyone has the same data.", call. = FALSE)
  file <- file.path(FOLDER, DATA_NAME)
  unlink(file) # an error below must not leave another id's data in place
  if (edition != VARIANTS$edition) {
    stop("This document and its `tests` folder come from different handouts. Unpack the latest.", call. = FALSE)
  }
  own <- plain_id(student_id)
  if (!nzchar(own)) {
    stop('Type your student id in quotes, as in `student_id <- "ab1234"`, and run this chunk again.', call. = FALSE)
  }
  number <- number_of(own, VARIANTS$count)
  entry <- sprintf("%d/%s", number, DATA_NAME)
  utils::unzip(file.path(FOLDER, VARIANTS$archive), entry, junkpaths = TRUE, exdir = FOLDER, unzip = "internal")
  chosen <<- c(chosen, own)
  said <- sprintf("%s now holds data set %d, for the id %s. Is that id right?", DATA_NAME, number, own)
  writeLines(c(said, id_problem(own)))
}

# Why the values in this session may not come from the data of this id.
id_problem <- function(student_id) {
  if (!length(chosen) || plain_id(student_id) != chosen[length(chosen)]) {
    "Run the chunk with your `student_id` first, and then all chunks below it."
  } else if (length(unique(chosen)) > 1) {
    paste(
      "Your id has changed, and your data with it. Restart R, run all chunks,",
      "and correct any number or choice that you typed in."
    )
  }
}
