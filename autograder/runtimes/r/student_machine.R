# Make what works on a student's own computer work here: their paths, installers, viewers and graphics devices.

originals <- new.env()

# In the package and on the search path, now or as soon as the package is loaded. `make` gets the real function.
replace_function <- function(package, name, make) {
  force(name)
  force(make)
  replace <- function(...) {
    real <- get0(name, asNamespace(package), inherits = FALSE)
    if (is.null(real)) return()
    originals[[name]] <- real
    replacement <- make(real)
    for (home in c(asNamespace(package), lapply(intersect(paste0("package:", package), search()), as.environment))) {
      unlockBinding(name, home)
      home[[name]] <- replacement
    }
  }
  if (isNamespaceLoaded(package)) replace() else setHook(packageEvent(package, "onLoad"), replace)
}

replace_all <- function(functions, make) {
  for (path in strsplit(scan(text = functions, what = "", quiet = TRUE), "::")) replace_function(path[1], path[2], make)
}

nothing <- function(...) invisible(NULL)

# Paths ----
# Only a path that cannot work here is redirected, and only to the data or into the scratch folder.

is_path <- function(x) is.character(x) && length(x) == 1 && !is.na(x) && nzchar(x) && !grepl("\n", x, fixed = TRUE)

last_part <- function(path) sub("^.*[/\\\\]", "", sub("\\?.*", "", path))

# A browser names a second download `car_prices (1).rds`.
is_data <- function(path) tolower(gsub(" ?\\([0-9]+\\)|[. ]+$", "", last_part(path))) == tolower(session$data_name)

in_scratch <- function(path) startsWith(normalizePath(path, "/", mustWork = FALSE), session$folder)

# Where that is a guess, a person looks if points are lost.
data_instead_of <- function(path) {
  text <- "Your code reads `%s`, which is not here. It was given the assignment's `%s`."
  as_written <- sub(paste0(session$folder, "/"), "", path, fixed = TRUE) # `here()` puts the scratch folder first
  tell(if (is_data(path)) "note" else "doubt", sprintf(text, as_written, session$data_name))
  file.path(session$folder, session$data_name)
}

to_read <- function(path) {
  if (is.null(session$folder) || !is_path(path)) return(path)
  there <- originals$file.exists(path)
  if (there && (in_scratch(path) || !is_data(path))) return(path)
  if (!is.null(session$saved[[path]])) return(session$saved[[path]])
  if (is_data(path)) return(data_instead_of(path))
  beside <- file.path(session$folder, last_part(path))
  if (originals$file.exists(beside) && !dir.exists(beside)) return(beside)
  if (endsWith(tolower(path), sub(".*[.]", ".", tolower(session$data_name)))) data_instead_of(path) else path
}

to_write <- function(path) {
  if (is.null(session$folder) || !is_path(path)) return(path)
  if (dir.exists(dirname(path)) && !dirname(path) %in% c("/tmp", "/var/tmp")) return(path)
  if (is.null(session$saved[[path]])) session$saved <- c(session$saved, stats::setNames(list(tempfile()), path))
  session$saved[[path]]
}

# The same function, but for its parameter at `position`, which goes through `redirect`.
redirecting <- function(redirect, position = 1) {
  function(real) {
    name <- as.name(names(formals(real))[position])
    body(real) <- bquote({
      if (!missing(.(name))) .(name) <- .(redirect)(.(name))
      .(body(real))
    })
    real
  }
}

accommodate_paths <- function() {
  replace_function("base", "file.exists", function(real) function(...) {
    found <- real(...)
    if (all(found) || is.null(session$folder)) found else found | is_data(c(...)) %in% TRUE
  })
  replace_all("base::file base::gzfile", function(real) function(description = "", open = "", ...) {
    real(if (grepl("^[wa]", open)) to_write(description) else to_read(description), open, ...)
  })
  replace_function("base", "url", function(real) function(description, ...) {
    if (is_data(description)) gzfile(description) else real(description, ...)
  })
  replace_all("readr::read_csv readr::read_delim vroom::vroom data.table::fread rio::import", redirecting(to_read))
  replace_all("base::saveRDS readr::write_csv data.table::fwrite", redirecting(to_write, 2))
  replace_function("base", "file.choose", function(real) function(...) file.path(session$folder, session$data_name))
  replace_function("utils", "download.file", function(real) function(url, destfile, ...) {
    if (!is_data(url)) return(real(url, destfile, ...))
    if (!is_data(destfile)) file.copy(data_instead_of(url), to_write(destfile), overwrite = TRUE)
    invisible(0)
  })
  replace_function("base", "setwd", function(real) function(dir) {
    dir <- tryCatch(dir, error = function(error) session$folder) # RStudio is not there to name the script's folder
    if (is.null(session$folder) || (is_path(dir) && dir.exists(dir) && in_scratch(dir))) return(real(dir))
    tell("note", sprintf("Your code changes to the folder `%s`, which is not here. It stayed where it was.", dir[1]))
    invisible(getwd())
  })
  replace_function("base", "source", function(real) function(file, ...) {
    if (!missing(file) && is_path(file) && grepl("(^|/)tests/checks[.]R$", file)) return(invisible(NULL))
    call <- sys.call()
    call[[1]] <- real
    eval(call, parent.frame())
  })
}

# Screens and processes ----

# It draws nothing, and keeps the list of calls that `recordPlot` reads.
recording_device <- function(...) {
  originals$pdf(NULL)
  grDevices::dev.control("enable")
}

# A printed ggplot is not drawn. It is what `recordPlot` gives until the next plot begins.
show_figure <- function(x, ...) {
  session$on_screen <- x
  invisible(x)
}

really_print <- function(figure) {
  if (inherits(figure, "ggplot") && !inherits(figure, "patchwork")) {
    grid::grid.draw(ggplot2::ggplotGrob(figure))
  } else {
    print(figure)
  }
}

accommodate_screens <- function() {
  options(device = recording_device, warn = -1, cli.num_colors = 1)
  devices <- c("pdf", "png", "jpeg", "tiff", "bmp", "svg", "postscript", "cairo_pdf", "x11", "X11", "quartz")
  replace_all(paste0("grDevices::", devices), function(real) recording_device)
  replace_function("grDevices", "recordPlot", function(real) function(...) session$on_screen %or% real(...))
  viewers <- "utils::View utils::help utils::? utils::browseURL utils::vignette ggplot2::ggsave"
  replace_all(viewers, function(real) nothing)
  setHook(packageEvent("ggplot2", "onLoad"), function(...) {
    for (class in c("ggplot", "ggplot2::ggplot")) {
      registerS3method("print", class, show_figure, baseenv())
    }
  })
  replace_all("base::quit base::q", function(real) function(...) tell("note", "`quit()` was left out."))
  # A run is one process, so that its limits hold for all of it.
  replace_function("parallel", "detectCores", function(real) function(...) 2L)
  replace_function("parallel", "mclapply", function(real) function(X, FUN, ..., mc.cores, mc.set.seed) {
    lapply(X, FUN, ...)
  })
}

accommodate <- function() {
  compiler::enableJIT(0) # compiling a function takes longer than a submission spends in it
  if (capabilities("ICU")) icuSetCollate(locale = "en_US") # levels sort as on a student's computer
  accommodate_paths()
  accommodate_packages()
  accommodate_screens()
  handout <- list(
    grader.check = function(question, ...) if (is_path(question)) tell("check", question),
    choose_data = function(student_id = NULL, ...) {
      session$ids <- c(session$ids, list(student_id))
      assign("_ids_that_chose_data", session$ids, globalenv()) # `bundle/variants.py` reads it
    },
    windows = recording_device
  )
  attach(handout, pos = length(search()), name = "autograder", warn.conflicts = FALSE)
  NULL
}
