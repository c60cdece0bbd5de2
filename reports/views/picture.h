// Saves findings as images, for a bug tracker.
#pragma once

#include "reports/model/results.h"

/// Writes a PNG of the failing step and a GIF of the last steps of each finding to `directory`, named after
/// the finding's file. Also writes a Tiled map for each mover's finding.
[[nodiscard]] bool cc_save_pictures(const cc_results *results, const char *directory, GError **error);
