# Draws each spec of specs.json, in the working folder, as N.pdf.
suppressMessages(library(ggplot2))

rows <- function(spec) {
  do.call(rbind, lapply(seq_along(spec$series), function(i) {
    one <- spec$series[[i]]
    data.frame(name = one$name, x = one$x, y = one$y, reach = abs(one$y) * one$reach, band = spec$colours[[paste0("band", i - 1)]])
  }))
}

marks <- function(spec, has) {
  first <- spec$series[[1]]
  place <- if (has("stacked")) position_stack() else if (spec$kind == "bar") position_dodge(0.9) else position_identity()
  edge <- if (has("outlined")) spec$colours$edge else NA
  limits <- aes(ymin = y - reach, ymax = y + reach)
  list(
    if (has("band")) lapply(split(rows(spec), ~name), function(part) geom_ribbon(limits, part, fill = part$band[1], alpha = 0.25)),
    if (first$kind == "bar") geom_col(aes(fill = name), position = place, colour = edge, alpha = spec$alpha),
    if (first$kind == "area") geom_area(aes(fill = name), position = place, alpha = spec$alpha),
    if (has("error_bars")) geom_errorbar(limits, position = place, colour = spec$colours$whisker, width = 0.2 * (spec$x_scale == "category")),
    if (first$kind == "line") (if (has("steps")) geom_step else geom_line)(aes(colour = name, linetype = name), linewidth = first$width / 2.2),
    if (first$marker) geom_point(aes(colour = name, shape = name), size = first$size / 2.6),
    if (has("value_labels")) geom_text(aes(label = signif(y, 3)), colour = spec$colours$value, size = spec$em / 3.2,
      position = if (has("stacked")) position_stack(0.5) else place, vjust = if (has("stacked") || has("horizontal")) 0.5 else -0.5,
      hjust = if (has("horizontal") && !has("stacked")) -0.1 else 0.5, check_overlap = TRUE)
  )
}

look <- function(spec, has) {
  own <- spec$colours
  roll <- spec$rolls
  rule <- function(way) if (has(way) || roll[2] < 0.5) element_line(colour = own$grid) else element_blank()
  turned <- has("turned") && !has("horizontal") && spec$x_scale == "category"
  theme_grey(spec$em * 1.2, if (roll[1] < 0.6) "Nimbus Sans" else spec$font) + theme(
    plot.background = element_rect(fill = own$paper, colour = NA), panel.background = element_rect(fill = own$panel, colour = NA),
    panel.grid.major.x = rule("grid_c"), panel.grid.major.y = rule("grid_v"),
    panel.grid.minor = if (roll[2] < 0.4) element_line(colour = own$grid) else element_blank(),
    panel.border = if (roll[3] < 0.35) element_rect(fill = NA, colour = own$axis) else element_blank(),
    axis.line = if (roll[3] > 0.75) element_line(colour = own$axis) else element_blank(),
    axis.ticks = if (roll[4] < 0.8) element_line(colour = own$axis) else element_blank(),
    axis.text.x = element_text(colour = own$x_tick, angle = turned * (if (roll[5] < 0.7) 45 else 90), hjust = if (turned) 1 else 0.5),
    axis.text.y = element_text(colour = own$y_tick), axis.title = element_text(colour = own$axis_title),
    plot.title = element_text(colour = own$title), strip.text = element_text(colour = own$title),
    strip.background = element_rect(fill = adjustcolor(own$axis, 0.2), colour = NA),
    legend.text = element_text(colour = own$legend), legend.title = element_text(colour = own$note),
    legend.background = element_rect(fill = own$paper, colour = NA), legend.key = element_rect(fill = own$panel, colour = NA),
    legend.position = switch(paste0("at", spec$legend), at = "none", atinside = c(0.2 + 0.6 * (roll[6] < 0.6), 0.72), spec$legend)
  )
}

chart <- function(spec) {
  has <- function(tag) tag %in% spec$tags
  each <- function(field) sapply(spec$series, function(one) one[[field]])
  data <- rows(spec)
  data$name <- factor(data$name, each("name"))
  if (spec$x_scale == "time") data$x <- as.POSIXct(data$x, origin = "1970-01-01", tz = "UTC")
  shapes <- ifelse(each("hollow"), c(1, 2, 0, 3, 4, 5)[(each("marker") - 1) %% 6 + 1], c(16, 17, 15, 18, 3, 8)[(each("marker") - 1) %% 6 + 1])
  heading <- if (spec$rolls[7] < 0.6) "group" else NULL
  titles <- lapply(spec$titles, function(title) if (nzchar(title)) title)
  ggplot(data, aes(x, y, group = name)) + marks(spec, has) + look(spec, has) +
    scale_colour_manual(heading, values = each("colour"), aesthetics = c("colour", "fill")) +
    scale_shape_manual(heading, values = shapes) + scale_linetype_manual(heading, values = each("dash") %% 6 + 1) +
    labs(title = titles[[1]], x = titles[[2]], y = titles[[3]]) + list(
      if (spec$x_scale == "category") scale_x_continuous(breaks = seq_along(spec$labels) - 1, labels = spec$labels, minor_breaks = NULL),
      if (spec$x_scale == "log") scale_x_log10(), if (spec$y_scale == "log") scale_y_log10(),
      if (has("horizontal")) coord_flip(), if (has("facets")) facet_wrap(~name, scales = if (spec$rolls[8] < 0.3) "free_y" else "fixed")
    )
}

specs <- jsonlite::fromJSON("specs.json", simplifyDataFrame = FALSE)
for (i in seq_along(specs)) {
  cairo_pdf(paste0(i - 1, ".pdf"), specs[[i]]$width / 72, specs[[i]]$height / 72)
  try(print(chart(specs[[i]])))
  dev.off()
}
