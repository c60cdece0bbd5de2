// The terminal view of `clipcheck list`.
#pragma once

#include "reports/model/rule_listing.h"
#include "reports/views/console.h"

/// Writes each rule with its breaks, and then the properties.
void cc_rule_listing_write(cc_console *console, const cc_rule_listing *listing);

/// Writes the name of each rule on a line of its own.
void cc_rule_listing_write_names(cc_console *console, const cc_rule_listing *listing);
