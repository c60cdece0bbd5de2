// Checks the memory layout of a cross-compiled rule, and stores its map.
#include "sim/machine/target_memory.h"

#include "sim/level/level.h"

#include <string.h>

constexpr int32_t MOVED_MAP_POINTER = 0xA014; // address of cc_cells_moved_to
constexpr int32_t MAP_ADDRESS = 0xA100;       // address of cc_cells

// Returns the range that the linker's symbols `start_name` and `size_name` delimit, or an empty range.
static cc_address_range find_segment(const cc_symbols *symbols, const char *start_name,
                                     const char *size_name) {
    int64_t start = 0;
    int64_t size = 0;
    if (!cc_symbols_find(symbols, start_name, &start, nullptr) ||
        !cc_symbols_find(symbols, size_name, &size, nullptr))
        return (cc_address_range){};
    return (cc_address_range){(int32_t)start, (int32_t)(start + size)};
}

static bool is_overlapping(cc_address_range a, cc_address_range b) {
    return a.from < b.until && b.from < a.until;
}

bool cc_target_memory_check_layout(const cc_machine_description *description, GError **error) {
    // SDCC's linker sets no upper limit on variables, and _INITIALIZED is their last segment.
    const cc_address_range window = {CC_TARGET_WINDOW_START, CC_TARGET_WINDOW_END};
    if (is_overlapping(find_segment(description->symbols, "s__INITIALIZED", "l__INITIALIZED"), window) ||
        memchr(description->image.loaded + window.from, true, (size_t)(window.until - window.from)))
        return cc_fail(error, "%s overlaps the memory that clipcheck reserves, $%04X to $%04X",
                       description->image_file, window.from, window.until - 1);
    int64_t zero_page_end = 0;
    if (!description->undefined_symbols->len ||
        !cc_symbols_find(description->symbols, "__ZP_LAST__", &zero_page_end, nullptr))
        return true;
    for (uint32_t i = 0; i < description->undefined_symbols->len; i++) {
        const cc_undefined_symbol *symbol =
            &g_array_index(description->undefined_symbols, cc_undefined_symbol, i);
        if (symbol->range.from < zero_page_end)
            return cc_fail(error, "%s has no free zero-page address for the undefined symbol '%s'",
                           description->image_file, symbol->name);
    }
    return true;
}

uint16_t cc_target_memory_get_map_address(const cc_computer *computer) {
    const uint8_t *pointer = computer->bus.bytes + MOVED_MAP_POINTER;
    return (uint16_t)(pointer[0] || pointer[1] ? pointer[0] | pointer[1] << 8 : MAP_ADDRESS);
}

const char *cc_target_memory_store_map(cc_computer *computer, const cc_stored_map *map,
                                       const cc_level *level) {
    const size_t size = map->layout.cells ? map->layout.size : (size_t)level->cols * (size_t)level->rows;
    if (size > CC_TARGET_WINDOW_END - MAP_ADDRESS || cc_level_get_width_px(level) > INT16_MAX ||
        cc_level_get_height_px(level) > INT16_MAX)
        return "an 8-bit build supports a map of at most 22,272 bytes, and 32,767 pixels in each dimension";
    if (computer->has_undefined_symbols && size > CC_TARGET_TRAP_AREA - MAP_ADDRESS)
        return "an 8-bit build with undefined symbols supports a map of at most 18,176 bytes; define them to "
               "raise the limit to 22,272";
    uint8_t *cells = computer->bus.bytes + MAP_ADDRESS;
    for (size_t i = 0; i < size; i++)
        cells[i] = map->layout.cells ? ((const uint8_t *)map->layout.cells)[i]
                                     : (uint8_t)level->tiles[level->cells[i]].glyph;
    return nullptr;
}
