// Collects the glyphs that a project's rules define, for reading its levels without running a rule.
#pragma once

#include "suite/check/project.h"

/// Returns the `glyph` lines of all the rules of `project`, which may be nullptr. Reading them requires
/// compiling the rules, so the result is "" unless the project's legend uses a non-standard glyph.
[[nodiscard]] char *cc_project_collect_glyph_lines(const cc_project *project, GError **error);
