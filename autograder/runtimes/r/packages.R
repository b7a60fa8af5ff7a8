# Make `library()` quick, and stand in for the packages that only find files or install others.

STAND_INS <- list(
  here = list(here = function(...) file.path(session$folder, ...), i_am = nothing),
  pacman = list(p_load = function(..., char = NULL, install = NULL, update = NULL, character.only = FALSE) {
    for (name in if (character.only) c(...) else c(as.character(substitute(list(...)))[-1], char)) {
      require(name, character.only = TRUE)
    }
  })
)

register_stand_in <- function(name) {
  namespace <- list2env(STAND_INS[[name]], parent = baseenv())
  exported <- names(STAND_INS[[name]])
  namespace$.__NAMESPACE__. <- list2env(list(
    spec = c(name = name, version = "1"), exports = list2env(stats::setNames(as.list(exported), exported)),
    imports = list(), lazydata = new.env(), path = R.home()
  ))
  .Internal(registerNamespace(name, namespace))
}

accommodate_packages <- function() {
  lapply(names(STAND_INS), register_stand_in)
  replace_all("utils::install.packages utils::update.packages", function(real) nothing)
  replace_function("base", "library", function(real) function(package, ..., character.only = FALSE, warn.conflicts) {
    if (missing(package)) return(invisible(NULL))
    name <- if (character.only) package else as.character(substitute(package))
    if (name %in% names(STAND_INS)) {
      attach(STAND_INS[[name]], name = name, warn.conflicts = FALSE)
    } else if (name %in% names(session$attaches) && !any(c("exclude", "include.only") %in% ...names())) {
      attach_again(session$attaches[[name]])
    } else {
      return(invisible(real(name, ..., character.only = TRUE, warn.conflicts = FALSE)))
    }
    invisible(TRUE)
  })
}

# `library(tidyverse)` spends most of its time on checks and greetings. This remembers what it attaches in the end.
preload <- function(name) {
  before <- search()
  if (!suppressMessages(require(name, character.only = TRUE, quietly = TRUE))) return()
  attached <- setdiff(search(), before)
  session$attaches[[name]] <- sapply(rev(attached), as.environment)
  for (entry in attached) .Internal(detach(match(entry, search())))
}

attach_again <- function(packages) {
  for (name in setdiff(names(packages), search())) {
    entry <- .Internal(attach(packages[[name]], 2L, name))
    attr(entry, "path") <- attr(packages[[name]], "path")
  }
}

# Before version 1.1, dplyr takes `.by` for a new column, and gives another result with no error.
warn_of_old_dplyr <- function(code) {
  if (grepl("[ ,(][.]by *=", code) && isNamespaceLoaded("dplyr") && utils::packageVersion("dplyr") < "1.1") {
    tell("doubt", "`.by` needs dplyr 1.1 or later, and the grader's is older.")
  }
}

# Before the first fork ----

# Packages load much of themselves on first use, so for many runs a made-up submission is run once beforehand.
rehearse <- function(packages, script) {
  lapply(unlist(packages), preload)
  before <- search()
  for (statement in parse(script, keep.source = FALSE)) {
    try(capture_answer(eval(statement, globalenv())), silent = TRUE)
  }
  grDevices::graphics.off()
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  for (entry in setdiff(search(), before)) .Internal(detach(match(entry, search())))
  NULL
}

# The folders that confined code has to read. Of a library outside R's own folder, only its packages are.
finish_loading <- function() {
  unlink(tempdir(), recursive = TRUE) # each run makes its own
  gc()
  libraries <- .libPaths()[!startsWith(.libPaths(), R.home())]
  packages <- dirname(Sys.glob(file.path(libraries, "*", "DESCRIPTION")))
  prefix <- if (endsWith(R.home(), "/lib/R")) dirname(dirname(R.home())) # conda has its own libraries and fonts
  shared <- Sys.glob(c("/etc/fonts", file.path(prefix, c("lib", "etc/fonts", "fonts"))))
  I(c(R.home(), R.home("share"), packages, shared))
}
