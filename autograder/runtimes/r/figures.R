# Record what a ggplot or a base plot draws, in the units of its axes and whatever its style. Nothing is rendered.
#
# A stroke is a list of its kind and of a matrix of x and y, in which a row of NA ends each line or outline.
# What cannot be recorded exactly makes its panel "unknown", so that a person looks before points are lost.

MAX_PANELS <- 120
MAX_VERTICES <- 500000

is_figure <- function(x) inherits(x, c("ggplot", "recordedplot", "trellis", "gtable", "gg"))

capture_answer <- function(x) {
  if (!is_figure(x)) return(capture(x))
  tryCatch(
    list(type = "Figure", panels = utils::head(figure_panels(x), MAX_PANELS)),
    error = function(error) other(paste("a plot that cannot be drawn:", substr(error_text(error), 1, MAX_ERROR)))
  )
}

figure_panels <- function(x) {
  if (inherits(x, "recordedplot")) return(base_panels(x))
  if (inherits(x, "ggplot") && !inherits(x, "patchwork")) return(ggplot_panels(x))
  list(panel(list(UNKNOWN), c(TRUE, TRUE)))
}

UNKNOWN <- list(kind = "unknown", vertices = matrix(0, 0, 2))

stroke <- function(kind, x, y) {
  if (length(x) && length(y)) list(kind = kind, vertices = rbind(cbind(as.numeric(x), as.numeric(y)), NA))
}

# One piece for each element of the vectors, through the corners that `x` and `y` list.
pieces <- function(kind, x, y) {
  corners <- do.call(rbind, lapply(c(x, NA, y, NA), as.numeric))
  half <- seq_len(length(x) + 1)
  if (all(lengths(c(x, y)))) stroke(kind, corners[half, ], corners[-half, ])
}

segments <- function(x0, y0, x1, y1) pieces("lines", list(x0, x1), list(y0, y1))

rectangles <- function(left, bottom, right, top) {
  pieces("shapes", list(left, right, right, left, left), list(bottom, bottom, top, top, bottom))
}

# Bars stand on 0, also those that point down.
bars <- function(left, bottom, right, top) {
  down <- top <= 0 & bottom < top
  rectangles(left, ifelse(down, top, bottom), right, ifelse(down, bottom, top))
}

straight_lines <- function(intercept, slope, ends) {
  segments(ends[1], intercept + slope * ends[1], ends[2], intercept + slope * ends[2])
}

steps <- function(x, y, across_first) {
  twice <- function(values, late) rep(values, each = 2)[if (late) -2 * length(values) else -1]
  stroke("lines", twice(x, !across_first), twice(y, across_first))
}

panel <- function(strokes, labelled, place = identity) {
  strokes <- Filter(length, strokes)
  kinds <- vapply(strokes, getElement, "", "kind")
  vertices <- lapply(strokes, getElement, "vertices")
  fits <- cumsum(lengths(vertices)) <= 2 * MAX_VERTICES
  packed <- lapply(c(points = "points", lines = "lines", shapes = "shapes"), function(kind) {
    rows <- do.call(rbind, vertices[fits & kinds == kind])
    if (is.null(rows)) raw() else writeBin(as.vector(t(place(rows))), raw(), size = 4, endian = "little")
  })
  c(packed, list(labelled = labelled, unknown = !all(fits) || "unknown" %in% kinds))
}

is_drawn <- function(panel) panel$unknown || length(c(panel$points, panel$lines, panel$shapes)) > 0

is_label <- function(label) is.language(label) || (is.character(label) && any(nzchar(trimws(label))))

# ggplot2 ----

ggplot_panels <- function(plot) {
  built <- ggplot2::ggplot_build(plot)
  layout <- built$layout
  flipped <- inherits(layout$coord, "CoordFlip")
  straight <- inherits(layout$coord, "CoordCartesian")
  lapply(utils::head(seq_len(nrow(layout$layout)), MAX_PANELS), function(number) {
    scales <- layout$get_scales(number)
    ranges <- layout$coord$backtransform_range(layout$panel_params[[number]])
    strokes <- if (straight) {
      in_panel <- lapply(built$data, function(data) data[data$PANEL == number, ])
      Map(layer_strokes, built$plot$layers, in_panel, list(ranges))
    } else {
      list(list(UNKNOWN))
    }
    labelled <- vapply(c("x", "y"), function(axis) {
      title <- scales[[axis]]$name
      is_label(if (is.null(scales[[axis]]) || inherits(title, "waiver")) built$plot$labels[[axis]] else title)
    }, NA, USE.NAMES = FALSE)
    turn <- if (flipped) 2:1 else 1:2
    panel(unlist(strokes, recursive = FALSE), labelled[turn], function(rows) {
      cbind(in_data_units(rows[, 1], scales$x), in_data_units(rows[, 2], scales$y))[, turn]
    })
  })
}

in_data_units <- function(values, scale) {
  transformation <- if (is.function(scale$get_transformation)) scale$get_transformation() else scale$trans
  if (is.null(transformation) || scale$is_discrete()) values else as.numeric(transformation$inverse(values))
}

layer_strokes <- function(layer, data, ranges) {
  if (!nrow(data)) return(list())
  sideways <- isTRUE(data$flipped_aes[1])
  d <- as.list(ggplot2::flip_data(data, sideways))
  x <- d[["x"]]
  y <- d[["y"]]
  by_group <- function(draw) lapply(split(seq_len(nrow(data)), d$group), draw)
  band <- function(rows) stroke("shapes", x[c(rows, rev(rows))], c(d$ymin[rows], rev(d$ymax[rows])))
  curve <- function(rows) stroke("lines", x[rows], y[rows])
  moved <- inherits(layer$position, c("PositionJitter", "PositionJitterdodge"))
  strokes <- switch(class(layer$geom)[1],
    GeomPoint = list(stroke("points", x, y), if (moved) UNKNOWN),
    GeomLine = , GeomPath = , GeomFunction = , GeomDensity = , GeomQuantile = by_group(curve),
    GeomSmooth = c(by_group(curve), if (!is.null(d$ymin)) by_group(band)),
    GeomStep = by_group(function(rows) {
      rows <- rows[order(x[rows])]
      steps(x[rows], y[rows], !identical(layer$geom_params$direction, "vh"))
    }),
    GeomAbline = list(straight_lines(d$intercept, d$slope, ranges$x)),
    GeomHline = list(straight_lines(d$yintercept, 0, ranges$x)),
    GeomVline = list(segments(d$xintercept, ranges$y[1], d$xintercept, ranges$y[2])),
    GeomSegment = list(segments(x, y, d$xend %or% x, d$yend %or% y)),
    GeomLinerange = , GeomErrorbar = list(segments(x, d$ymin, x, d$ymax)),
    GeomPointrange = list(segments(x, d$ymin, x, d$ymax), stroke("points", x, y)),
    GeomBar = , GeomCol = , GeomRect = list(bars(d$xmin, d$ymin, d$xmax, d$ymax)),
    GeomBoxplot = list(
      rectangles(d$xmin, d$lower, d$xmax, d$upper), segments(d$xmin, d$middle, d$xmax, d$middle),
      segments(x, d$ymin, x, d$lower), segments(x, d$upper, x, d$ymax)
    ),
    GeomRibbon = , GeomArea = by_group(band),
    GeomText = , GeomLabel = , GeomBlank = , GeomRug = list(),
    list(UNKNOWN)
  )
  if (!sideways) return(strokes)
  lapply(Filter(length, strokes), function(stroke) list(kind = stroke$kind, vertices = stroke$vertices[, 2:1]))
}

`%or%` <- function(value, fallback) if (is.null(value)) fallback else value

# Base graphics ----

# A recorded plot lists the calls that drew it, with their arguments in the units of the data.
base_panels <- function(recorded) {
  calls <- lapply(recorded[[1]], function(step) as.list(step[[2]]))
  routines <- vapply(calls, function(call) if (inherits(call[[1]], "NativeSymbolInfo")) call[[1]]$name else "", "")
  number <- cumsum(routines == "C_plot_new")
  if (!any(number)) return(if (length(calls) > 2) list(panel(list(UNKNOWN), c(TRUE, TRUE))) else list())
  numbers <- seq_len(min(max(number), MAX_PANELS))
  panels <- lapply(numbers, function(n) base_panel(routines[number == n], calls[number == n]))
  # `pairs` names its axes in panels that hold nothing else.
  named <- any(!vapply(panels, is_drawn, NA) & numbers %in% number[routines == "C_text"])
  if (named) lapply(panels, replace, "labelled", list(c(TRUE, TRUE))) else panels
}

base_panel <- function(routines, calls) {
  window <- list(0:1, 0:1, "")
  labelled <- c(FALSE, FALSE)
  strokes <- list()
  for (i in seq_along(calls)) {
    a <- unname(calls[[i]][-1])
    if (routines[i] == "C_plot_window") window <- a
    if (routines[i] == "C_title") labelled <- labelled | c(is_label(a[[3]]), is_label(a[[4]]))
    if (routines[i] == "C_mtext") labelled <- labelled | 1:2 %in% a[[2]]
    strokes <- c(strokes, switch(routines[i],
      C_plotXY = base_series(a[[1]]$x, a[[1]]$y, a[[2]]),
      C_abline = list(
        if (nzchar(window[[3]]) && length(a[[1]])) UNKNOWN else straight_lines(a[[1]], a[[2]], window[[1]]),
        straight_lines(a[[3]], 0, window[[1]]), segments(a[[4]], window[[2]][1], a[[4]], window[[2]][2])
      ),
      C_segments = , C_arrows = list(segments(a[[1]], a[[2]], a[[3]], a[[4]])),
      C_rect = list(rectangles(a[[1]], a[[2]], a[[3]], a[[4]])),
      C_polygon = list(stroke("shapes", c(a[[1]], a[[1]][1]), c(a[[2]], a[[2]][1]))),
      C_image = , C_raster = , C_contour = , C_filledcontour = , C_persp = , C_symbols = , C_xspline = , C_path =
        list(UNKNOWN)
    ))
  }
  panel(strokes, labelled)
}

base_series <- function(x, y, type) {
  list(
    if (type %in% c("p", "b", "o")) stroke("points", x, y),
    if (type %in% c("l", "b", "o", "c")) stroke("lines", x, y),
    if (type %in% c("s", "S")) steps(x, y, type == "s"),
    if (type == "h") segments(x, 0, x, y)
  )
}
