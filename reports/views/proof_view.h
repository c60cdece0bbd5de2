// A proof's section of the terminal output.
#pragma once

#include "reports/model/check.h"
#include "reports/views/console.h"

/// Writes the room, the proved properties, the worst frame and each fault's most general pattern.
void cc_proof_write_section(cc_console *console, const cc_check *check);
