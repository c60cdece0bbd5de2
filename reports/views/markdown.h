// The Markdown view of results, short enough for a comment on a pull request.
#pragma once

#include "reports/model/results.h"

[[nodiscard]] char *cc_format_markdown(const cc_results *results);
