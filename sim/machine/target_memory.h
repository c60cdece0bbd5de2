// The window: the memory through which clipcheck exchanges data with a cross-compiled rule. Its addresses are
// also in clipcheck_target.h and data/target.ini.
#pragma once

#include "sim/machine/description.h"
#include "sim/rule/stored_map.h"

constexpr int32_t CC_TARGET_WINDOW_START = 0xA000;
constexpr int32_t CC_TARGET_WINDOW_END = 0xF800;
/// Start address of a build's undefined symbols, if it has any, in the window.
constexpr int32_t CC_TARGET_TRAP_AREA = 0xE800;

/// Fails if the program's code or variables overlap the window or the addresses of its undefined symbols.
[[nodiscard]] bool cc_target_memory_check_layout(const cc_machine_description *description, GError **error);

/// Returns the address at which the loaded program reads its map.
uint16_t cc_target_memory_get_map_address(const cc_computer *computer);

/// Copies the map that the host build has stored into the window, or the level's glyphs if the host build has
/// stored no map. Returns nullptr on success, or the reason why the level does not fit.
const char *cc_target_memory_store_map(cc_computer *computer, const cc_stored_map *map,
                                       const cc_level *level);
