// Loads a level into a machine's memory and runs [start].
#include "sim/machine/machine_state.h"

#include "sim/machine/target_memory.h"

#include <string.h>

enum { SPECTRUM_BITMAP_BYTES = 6144, SPECTRUM_ATTRIBUTES = 0x5800, SPECTRUM_SCREEN_END = 0x5B00 };

static const cc_map_description *current_map; // a cc_map's `encode` takes no context

static cc_u32 encode_tile(const cc_tile *tile) {
    return tile->glyph < G_N_ELEMENTS(current_map->values) ? current_map->values[tile->glyph] : 0;
}

static void on_map_read(void *context, uint16_t address) {
    const cc_machine *self = context;
    cc_stored_map_read_address(&self->rule->instance.map, (uintptr_t)&self->computer->bus.bytes[address], 1);
}

static void set_range_flag(cc_computer *computer, int64_t from, int64_t until, uint8_t flag) {
    for (int64_t address = MAX(from, 0); address < MIN(until, CC_MEMORY_SIZE); address++)
        computer->address_flags[address] |= flag;
}

static int64_t evaluate_stride(const cc_machine *self, const cc_expression *expression,
                               int64_t default_stride) {
    return CLAMP(expression ? cc_expression_evaluate(expression, &self->evaluation) : default_stride, 1,
                 CC_MEMORY_SIZE);
}

// Returns the address of a cell's first byte. `col` and `row` lie outside the level for border cells.
static int32_t get_cell_address(const cc_machine *self, const cc_map *layout, int32_t col, int32_t row) {
    return (int32_t)((uint8_t *)layout->cells - self->computer->bus.bytes) +
           (row * layout->row_stride + col * layout->col_stride) * layout->cell_bytes;
}

// Fills the entire array with the wall value, or with air if no wall tile is defined.
static void fill_array(cc_machine *self, const cc_map *layout, int32_t cols, int32_t rows) {
    const cc_map_description *map = &self->description->map;
    const uint16_t value = map->values[strchr(map->glyphs->str, 'W') ? 'W' : '.'];
    for (int32_t row = -map->border; row < rows - map->border; row++) {
        for (int32_t col = -map->border; col < cols - map->border; col++) {
            uint8_t *cell = self->computer->bus.bytes + get_cell_address(self, layout, col, row);
            cell[map->cell_bytes - 1] = (uint8_t)(value >> 8);
            cell[0] = (uint8_t)value;
        }
    }
}

static const char *store_map(cc_machine *self, const cc_level *level) {
    const cc_map_description *map = current_map = &self->description->map;
    const int32_t cols = MAX(map->cols, level->cols) + 2 * map->border;
    const int32_t rows = MAX(map->rows, level->rows) + 2 * map->border;
    const int64_t address = (uint16_t)cc_expression_evaluate(map->address, &self->evaluation);
    const int64_t col_stride = evaluate_stride(self, map->col_stride, 1);
    const int64_t row_stride = evaluate_stride(self, map->row_stride, cols * col_stride);
    const int64_t size = ((rows - 1) * row_stride + (cols - 1) * col_stride + 1) * map->cell_bytes;
    const int64_t inset = map->border * (row_stride + col_stride) * map->cell_bytes;
    if (address + size > CC_MEMORY_SIZE)
        return "the map would extend past address $FFFF; set cols and rows under [map]";
    if (row_stride < cols * col_stride && col_stride < rows * row_stride)
        return "the map's rows would overlap; check cols, rows and the strides under [map]";
    const bool is_drawn_on = self->description->system == CC_SPECTRUM && address >= SPECTRUM_ATTRIBUTES &&
                             address < SPECTRUM_SCREEN_END;
    const cc_map layout = {.cells = self->computer->bus.bytes + address + inset,
                           .size = (size_t)(size - inset),
                           .cell_bytes = map->cell_bytes,
                           .col_stride = (int32_t)col_stride,
                           .row_stride = (int32_t)row_stride,
                           .encode = encode_tile,
                           .written = map->is_mutable || is_drawn_on};
    if (cols > level->cols || rows > level->rows)
        fill_array(self, &layout, cols, rows);
    cc_layout unused = {0}; // the computer tracks what is written
    cc_stored_map_fill(&self->rule->instance.map, level, &layout, &unused);
    set_range_flag(self->computer, address, address + size, CC_ADDRESS_DEFINED);
    return nullptr;
}

// Traps reads of the map and its margin. Border cells are excluded, since the program may read them.
static void trap_map_reads(cc_machine *self, const cc_level *level) {
    const cc_map_description *map = &self->description->map;
    const cc_map *layout = &self->rule->instance.map.layout;
    cc_computer *computer = self->computer;
    const int32_t first = get_cell_address(self, layout, 0, 0);
    set_range_flag(computer, get_cell_address(self, layout, -map->border, -map->border) - map->margin,
                   first + (int64_t)layout->size + map->margin, CC_ADDRESS_MAP);
    for (int32_t row = -map->border; map->border && row < level->rows + map->border; row++) {
        for (int32_t col = -map->border; col < level->cols + map->border; col++) {
            uint8_t *flags = computer->address_flags + get_cell_address(self, layout, col, row);
            if (row < 0 || row >= level->rows || col < 0 || col >= level->cols)
                flags[0] = flags[map->cell_bytes - 1] &= (uint8_t)~CC_ADDRESS_MAP;
        }
    }
    if (map->is_mutable) // the oracles read the map
        memset(computer->tracker.liveness->live + first, true, layout->size);
    computer->context = self;
    computer->on_map_read = on_map_read;
}

// Saves the screen as the background. Marks all screen bytes live, because the screen oracle reads them.
static const char *copy_screen(cc_machine *self) {
    const cc_screen_description *screen = &self->description->screen;
    cc_computer *computer = self->computer;
    const int32_t address = (uint16_t)cc_expression_evaluate(screen->address, &self->evaluation);
    const int32_t figure = (uint16_t)cc_expression_evaluate(screen->figure, &self->evaluation);
    if (address + screen->size > CC_MEMORY_SIZE || figure + sizeof self->figure > CC_MEMORY_SIZE)
        return "the screen or the figure under [screen] extends past address $FFFF";
    uint8_t *memory = computer->bus.bytes + address;
    const bool paints = screen->has_pattern && screen->format == CC_SCREEN_SPECTRUM;
    for (uint32_t i = 0; paints && i < SPECTRUM_BITMAP_BYTES; i++)
        memory[i] = (uint8_t)((i + (i >> 8) * (i >> 8)) * 167);
    memset(computer->tracker.liveness->live + address, true, (size_t)screen->size);
    memcpy(self->background, memory, (size_t)screen->size);
    self->screen.memory = memory;
    self->screen.figure = memcpy(self->figure, computer->bus.bytes + figure, sizeof self->figure);
    if (screen->attribute)
        self->figure[sizeof self->figure - 1] =
            (uint8_t)cc_expression_evaluate(screen->attribute, &self->evaluation);

    cc_map *layout = &self->rule->instance.map.layout;
    const uint8_t *cells = layout->cells;
    if (cells && cells >= memory && cells + layout->size <= memory + screen->size) {
        layout->background = self->background + (cells - memory);
        layout->written = true;
    }
    return nullptr;
}

static void rewind_to_boot(cc_machine *self, const cc_level *level) {
    cc_computer *computer = self->computer;
    cc_computer_set_tracking(computer, false);
    memcpy(computer->bus.bytes, self->boot_state.bytes, CC_MEMORY_SIZE);
    memcpy(computer->address_flags, self->boot_state.address_flags, CC_MEMORY_SIZE);
    memcpy(computer->ports, self->boot_state.ports, sizeof computer->ports);
    computer->bus.registers = self->boot_state.registers;
    self->is_running = self->boot_state.is_running;
    self->evaluation = (cc_evaluation_context){computer, .level = level};
    self->buttons = 0;
    cc_machine_set_buttons(self, 0);
    cc_computer_begin_frame(computer, CC_SETUP_CYCLES);
}

static bool run_start_commands(cc_machine *self) {
    uint16_t *pc = &self->computer->bus.registers.values[CC_PC];
    if (cc_machine_run_commands(self, self->description->start))
        return false;
    const bool was_running = self->is_running;
    self->is_running = self->loop != CC_NO_ADDRESS;
    if (self->is_running && !was_running)
        *pc = (uint16_t)self->loop;
    return !self->is_running || *pc == self->loop || cc_machine_run_to_loop(self);
}

const char *cc_machine_load(cc_machine *self, const cc_level *level) {
    const cc_machine_description *description = self->description;
    rewind_to_boot(self, level);
    const char *declined = description->map.entry ? store_map(self, level) : nullptr;
    if (self->cross_build_ini)
        declined = cc_target_memory_store_map(self->computer, &self->rule->instance.map, level);
    if (!declined && description->screen.address)
        declined = copy_screen(self);
    if (declined)
        return declined;
    cc_stored_map *map = &self->rule->instance.map;
    const bool checks_bounds = map->checks_bounds;
    if (map->is_symbolic && description->map.entry) { // a proof must observe the reads that [start] makes
        cc_stored_map_blank_all(map);
        trap_map_reads(self, level);
        map->checks_bounds = false;
    }
    if (!run_start_commands(self))
        cc_machine_abort_step(self);
    map->checks_bounds = checks_bounds;
    self->loaded_registers = self->computer->bus.registers;
    if (description->map.entry)
        trap_map_reads(self, level);
    cc_computer_set_tracking(self->computer, true);
    if (self->base)
        cc_machine_rebase(self);
    return nullptr;
}
