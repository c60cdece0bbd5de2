// Encodes a level into a mover's tile map, and converts traced addresses to cells.
#include "sim/rule/stored_map.h"

#include "sim/level/level.h"
#include "sim/process/fault_handler.h"
#include "sim/process/workers.h"

#include <string.h>

// Size of the guard area on each side of a host-allocated map. Any read there is out of bounds.
enum { MARGIN_BYTES = 1 << 22 };

typedef uint16_t unaligned_uint16 __attribute__((aligned(1))); // a machine's map may be at an odd address

bool cc_stored_map_has_observable_reads(const cc_stored_map *map) {
    return map->unreported_extent || map->is_traced;
}

void cc_stored_map_set_observer(cc_stored_map *map, cc_read_observer observer, void *context) {
    map->observer = observer;
    map->observer_context = context;
    if (map->unreported_extent)
        *map->unreported_extent = observer ? 0 : (uint64_t)map->rows << 32 | (uint32_t)map->cols;
}

void cc_stored_map_begin_load(cc_stored_map *map, const cc_level *level, bool checks_bounds) {
    map->cols = level->cols;
    map->rows = level->rows;
    map->checks_bounds = checks_bounds;
    map->layout.cells = nullptr;
    map->link->traced_size = 0;
    cc_stored_map_set_observer(map, map->is_symbolic ? map->observer : nullptr, map->observer_context);
}

static void store_value(void *cells, int32_t cell_bytes, size_t index, uint32_t value) {
    if (cell_bytes == 1)
        ((uint8_t *)cells)[index] = (uint8_t)value;
    else if (cell_bytes == 2)
        ((unaligned_uint16 *)cells)[index] = (uint16_t)value;
    else
        ((uint32_t *)cells)[index] = value;
}

static size_t get_cell_index(const cc_map *layout, int32_t col, int32_t row) {
    return (size_t)row * (size_t)layout->row_stride + (size_t)col * (size_t)layout->col_stride;
}

uint32_t cc_stored_map_get_cell(const cc_stored_map *map, int32_t col, int32_t row) {
    const cc_map *layout = &map->layout;
    const size_t index = get_cell_index(layout, col, row);
    return layout->cell_bytes == 1   ? ((const uint8_t *)layout->cells)[index]
           : layout->cell_bytes == 2 ? ((const unaligned_uint16 *)layout->cells)[index]
                                     : ((const uint32_t *)layout->cells)[index];
}

static void store_cell(const cc_stored_map *map, size_t index, uint32_t value) {
    if (map->on_store)
        map->on_store(map->store_context, index, value);
    store_value(map->layout.cells, map->layout.cell_bytes, index, value);
}

void cc_stored_map_set_cell(const cc_stored_map *map, int32_t col, int32_t row, uint32_t value) {
    const cc_map *layout = &map->layout;
    const size_t index = get_cell_index(layout, col, row);
    const size_t size = (size_t)layout->cell_bytes;
    const bool drawn_over =
        layout->background && memcmp((uint8_t *)layout->cells + index * size,
                                     (uint8_t *)layout->background + index * size, size) != 0;
    if (!drawn_over)
        store_cell(map, index, value);
    if (layout->background)
        store_value(layout->background, layout->cell_bytes, index, value);
}

void cc_stored_map_blank_cell(const cc_stored_map *map, int32_t col, int32_t row, bool includes_map) {
    const cc_map *layout = &map->layout;
    if (includes_map)
        store_cell(map, get_cell_index(layout, col, row), map->blank_value);
    if (layout->background)
        store_value(layout->background, layout->cell_bytes, get_cell_index(layout, col, row),
                    map->blank_value);
}

void cc_stored_map_blank_all(const cc_stored_map *map) {
    for (int32_t row = 0; map->layout.written && row < map->rows; row++)
        for (int32_t col = 0; col < map->cols; col++)
            cc_stored_map_blank_cell(map, col, row, true);
}

static void *allocate_cells(cc_stored_map *map, size_t size) {
    if (map->pages_size < size + 2 * MARGIN_BYTES) {
        cc_stored_map_clear(map);
        map->pages = cc_private_pages_new(size + 3 * MARGIN_BYTES, nullptr);
        if (!map->pages)
            cc_fault_abort(CC_CRASH, "there-is-no-memory-for-its-map",
                           "cannot allocate %zu bytes for the cc_map", size);
        map->pages_size = size + 3 * MARGIN_BYTES;
    }
    return memset(map->pages + MARGIN_BYTES, 0, size);
}

// `layout` is passed by value so that the compiler can assume that the stores do not alias it.
static void encode_cells(cc_map layout, void *destination, const cc_level *level) {
    static uint32_t values[CC_MAX_TILES];
    for (int32_t id = 0; id < level->tile_count; id++)
        values[id] = layout.encode(&level->tiles[id]);
    const int32_t cols = level->cols;
    for (int32_t row = 0; row < level->rows; row++) {
        const uint16_t *cells = level->cells + row * cols;
        cc_watchdog_reset();
        for (int32_t col = 0; col < cols; col++)
            store_value(destination, layout.cell_bytes, get_cell_index(&layout, col, row),
                        values[cells[col]]);
    }
}

static void measure_lines(cc_stored_map *map, size_t level_bytes) {
    const cc_map *layout = &map->layout;
    const bool by_rows = layout->row_stride >= layout->col_stride;
    const size_t last =
        by_rows ? get_cell_index(layout, map->cols - 1, 0) : get_cell_index(layout, 0, map->rows - 1);
    map->level_bytes = level_bytes;
    map->used_bytes = (last + 1) * layout->cell_bytes;
    map->line_bytes = (uint64_t)MAX(layout->row_stride, layout->col_stride) * layout->cell_bytes;
    map->line_bytes_reciprocal = UINT64_MAX / map->line_bytes + 1;
}

// Returns true if a read of `size` bytes at `offset` starts inside the level and does not extend into the
// padding after its line.
static bool is_in_level(const cc_stored_map *map, uint64_t offset, size_t size) {
    const uint64_t in_line =
        (uint64_t)((unsigned __int128)(offset * map->line_bytes_reciprocal) * map->line_bytes >> 64);
    return offset < map->level_bytes &&
           (map->used_bytes == map->line_bytes || in_line + size <= map->used_bytes);
}

void *cc_stored_map_fill(cc_stored_map *map, const cc_level *level, const cc_map *layout, cc_layout *state) {
    cc_map *stored = &map->layout;
    *stored = *layout;
    stored->cell_bytes = MAX(stored->cell_bytes, 1);
    stored->col_stride = MAX(stored->col_stride, 1);
    stored->row_stride = stored->row_stride > 0 ? stored->row_stride : level->cols * stored->col_stride;
    const size_t required_size = ((size_t)(level->rows - 1) * (size_t)stored->row_stride +
                                  (size_t)(level->cols - 1) * (size_t)stored->col_stride + 1) *
                                 (size_t)stored->cell_bytes;
    if (!stored->encode || stored->cell_bytes == 3 || stored->cell_bytes > 4)
        cc_fault_abort(CC_CRASH, "its-cc-map-needs-an-encode-function-and-cells-of-or-bytes",
                       "cc_map.encode must be set, and cc_map.cell_bytes must be 1, 2 or 4");
    if ((stored->size && required_size > stored->size) ||
        (stored->row_stride < level->cols * stored->col_stride &&
         stored->col_stride < level->rows * stored->row_stride))
        cc_fault_abort(CC_CRASH, "the-level-does-not-fit-its-cc-map",
                       "the level does not fit in the cc_map; set max_cols and max_rows in the contract");
    stored->size = MAX(stored->size, required_size);
    measure_lines(map, required_size);
    if (!stored->cells) {
        stored->cells = allocate_cells(map, stored->size + 8);
        if (stored->written)
            cc_spans_add(&state->state, stored->cells, (stored->size + 7) / 8 * 8);
    }
    if (!stored->written)
        cc_spans_add(&state->constant, stored->cells, stored->size);
    encode_cells(*stored, stored->cells, level);
    if (stored->background)
        encode_cells(*stored, stored->background, level);
    if (map->is_symbolic) {
        cc_stored_map_blank_all(map);
        cc_stored_map_end_load(map);
    }
    return stored->cells;
}

void cc_stored_map_end_load(cc_stored_map *map) {
    if (!map->layout.cells)
        return;
    const size_t margin = map->pages && map->layout.cells == map->pages + MARGIN_BYTES ? MARGIN_BYTES : 0;
    map->link->traced_start = (uintptr_t)map->layout.cells - margin;
    map->link->traced_size = map->layout.size + 2 * margin;
}

bool cc_stored_map_read_cell(const cc_stored_map *map, int32_t col, int32_t row, uint32_t bits) {
    const bool inside = col >= 0 && row >= 0 && col < map->cols && row < map->rows;
    if (!inside && map->checks_bounds)
        cc_fault_abort(CC_BAD_READ, "it-read-column-of-row-and-the-level-is-by-cells",
                       "the rule read column %d of row %d, but the level is %d by %d cells", col, row,
                       map->cols, map->rows);
    if (inside && map->observer)
        map->observer(map->observer_context, col, row, bits);
    return inside;
}

void cc_stored_map_read_address(const cc_stored_map *map, uintptr_t address, size_t size) {
    const cc_map *layout = &map->layout;
    if (!map->observer && is_in_level(map, address - (uintptr_t)layout->cells, size))
        return;
    const bool by_rows = layout->row_stride >= layout->col_stride;
    const int32_t major = by_rows ? layout->row_stride : layout->col_stride;
    const int32_t minor = by_rows ? layout->col_stride : layout->row_stride;
    const int32_t shift = layout->cell_bytes / 2;
    const int32_t offset = (int32_t)(address - (uintptr_t)layout->cells);
    if (offset >> shift != (offset + (int32_t)size - 1) >> shift)
        map->link->stack = nullptr;
    for (int32_t index = offset >> shift; index <= (offset + (int32_t)size - 1) >> shift; index++) {
        const int32_t line = index >= 0 ? index / major : -((major - 1 - index) / major);
        const int32_t within = index - line * major;
        const int32_t position = minor == 1 ? within : within / minor;
        if (position * minor == within) // otherwise `index` is in another field of an interleaved array
            cc_stored_map_read_cell(map, by_rows ? position : line, by_rows ? line : position, UINT32_MAX);
    }
}

void cc_stored_map_clear(cc_stored_map *map) {
    cc_pages_free(map->pages, map->pages_size);
    map->pages = nullptr;
    map->pages_size = 0;
}
