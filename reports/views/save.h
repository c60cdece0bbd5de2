// Writes a run's result files to its output directory.
#pragma once

#include "reports/model/results.h"

#define CC_REPORT_FILE "report.html"

/// Writes results.json, and then junit.xml, summary.md, the files of a mutation run, and report.html with its
/// plots. Findings must be sorted and described (finding_text.h).
[[nodiscard]] bool cc_save_results(const cc_results *results, GError **error);
