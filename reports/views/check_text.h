// The text that describes a check in every view: its subject, its coverage and its search's own section.
#pragma once

#include "reports/model/check.h"
#include "reports/views/console.h"

/// Returns the rule, its options and the level, in the same form as the subject of the check's findings.
[[nodiscard]] char *cc_format_check_subject(const cc_check *check);

/// Returns the coverage text of `check`, such as "complete; 1,024 states, 310 positions".
[[nodiscard]] char *cc_format_coverage(const cc_check *check);

/// Writes the lines that are specific to the check's search, indented by two spaces. Many searches have none.
void cc_write_search_section(cc_console *console, const cc_check *check);
