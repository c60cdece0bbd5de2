// Exports a mover's finding as a Tiled map.
#pragma once

#include "reports/model/scene.h"

/// Writes the level of `scene` to `path` as a collidable tile layer whose tiles have collision shapes. The
/// start, the foot's path and the failing body form an object layer. The tileset's image is written to the
/// same directory, as STEM-tiles.png. The finding's sentence must be set (finding_text.h).
[[nodiscard]] bool cc_save_tmx(const cc_scene *scene, const char *path, GError **error);
