// The HTML view of results: one self-contained page.
#pragma once

#include "reports/model/results.h"

/// Returns the HTML report of `results`. Also renders the plots of `results`, and saves them in
/// `output_directory`.
[[nodiscard]] char *cc_format_html(const cc_results *results, const char *output_directory, GError **error);
