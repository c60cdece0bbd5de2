// The terminal view of results. Findings must be sorted and described (finding_text.h).
#pragma once

#include "reports/model/results.h"
#include "reports/views/console.h"

/// Writes the checks, the findings, the verdict, `picture_directory` (unless it is nullptr) and
/// `report_path`.
void cc_terminal_write_report(cc_console *console, const cc_results *results, const char *report_path,
                              const char *picture_directory);

/// Writes only the checks and the findings.
void cc_terminal_write_results(cc_console *console, const cc_results *results);

/// Writes the coverage line of `check`, the section of its search, and its notes and reasons.
void cc_terminal_write_check(cc_console *console, const cc_check *check);

/// Writes `finding` in full: its sentence, its tiles or last operations, and its replay command.
void cc_terminal_write_finding(cc_console *console, const cc_finding *finding);
