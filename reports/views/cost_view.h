// The terminal text of a cost check.
#pragma once

#include "reports/model/check.h"
#include "reports/views/console.h"

/// Appends the best and worst cost and the host time, for the check's summary line.
void cc_cost_append_counts(GString *out, const cc_check *check);

/// Writes the check's tables, and the location of its worst frame.
void cc_cost_write_section(cc_console *console, const cc_check *check);
