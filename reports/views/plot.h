// Saves a plot's data and gnuplot script, and renders it as SVG.
#pragma once

#include "reports/model/page.h"

/// Writes plots/NUMBER-NAME.tsv, .gp and .svg in `output_directory`, and fills the zeroed `image`.
/// If gnuplot is missing or fails, that is recorded in `image`: only a failed write is an error.
[[nodiscard]] bool cc_plot_render(const cc_plot *plot, const char *output_directory, uint32_t number,
                                  cc_plot_image *image, GError **error);
