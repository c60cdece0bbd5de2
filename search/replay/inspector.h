// The inspector: reports how a mover classifies the cells around its body.
#pragma once

#include "reports/model/inspection.h"
#include "search/replay/simulation.h"

/// Returns the current view of the cell at (`col`, `row`), which must be inside the level. Calls the rule, so
/// the fault handler must be installed. The text is printable ASCII: the first available of the rule's text,
/// a slope's heights, the stored value in hex and the glyph.
cc_cell_view cc_inspect_cell(const cc_simulation *simulation, int32_t col, int32_t row);

/// Runs `script` up to `frame` in a new worker and inspects the cells around the body. Frame 0 is the spawn.
[[nodiscard]] bool cc_inspect_frame(cc_rule *rule, const cc_level *level, const cc_script *script,
                                    uint32_t frame, cc_inspection *inspection, GError **error);
