// Prints the inspector's result as a grid of bordered cells.
#pragma once

#include "reports/model/inspection.h"
#include "reports/views/console.h"

void cc_inspection_print(cc_console *console, const cc_inspection *inspection);
