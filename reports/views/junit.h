// The JUnit XML view of results, for a CI server.
#pragma once

#include "reports/model/results.h"

/// Returns `results` as JUnit XML. A new finding or a failed check is a failure, an inconclusive check is an
/// error, and a known finding is skipped.
[[nodiscard]] char *cc_format_junit(const cc_results *results);
