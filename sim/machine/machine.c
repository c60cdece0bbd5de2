// Implements the mover callbacks and the backend operations of an emulated program.
#include "sim/machine/machine.h"

#include "sim/machine/cross_build.h"
#include "sim/machine/machine_state.h"
#include "sim/process/workers.h"

#include <math.h>
#include <string.h>

static cc_machine *current_machine; // a mover's functions take no context

static void activate_machine(void *state) {
    current_machine = state;
}

static void read_body(const cc_machine *self, bool is_observing, cc_body *body) {
    const cc_machine_description *description = self->description;
    const cc_evaluation_context context = {self->computer, self->evaluation.level, self->buttons, 0,
                                           is_observing};
    int32_t parts[CC_BODY_PARTS];
    for (int32_t part = 0; part < CC_BODY_PARTS; part++)
        parts[part] =
            description->body[part] ? (int32_t)cc_expression_evaluate(description->body[part], &context) : 0;
    body->w = parts[CC_BODY_WIDTH];
    body->h = parts[CC_BODY_HEIGHT];
    body->x = description->body[CC_BODY_X] ? parts[CC_BODY_X] - floor(body->w / 2) : parts[CC_BODY_LEFT];
    body->y = description->body[CC_BODY_Y] ? parts[CC_BODY_Y] - body->h : parts[CC_BODY_TOP];
    body->refused_x = parts[CC_BODY_REFUSED_X];
    body->refused_y = parts[CC_BODY_REFUSED_Y];
    for (int32_t part = CC_BODY_FIRST_FLAG; part < CC_BODY_PARTS; part++)
        body->flags |= (uint32_t)(parts[part] != 0) << (part - CC_BODY_FIRST_FLAG);
    for (int32_t i = 0; description->labels && description->labels[i] && !body->label; i++)
        body->label = i == parts[CC_BODY_LABEL] ? description->labels[i] : nullptr;
}

static void observe_body(cc_body *body) {
    read_body(current_machine, true, body);
}

static cc_i32 get_counter(cc_i32 index) {
    const cc_evaluation_context context = {current_machine->computer, current_machine->evaluation.level,
                                           current_machine->buttons, 0, true};
    return (cc_i32)cc_expression_evaluate(current_machine->description->counters->pdata[index], &context);
}

// Returns the glyph for the cell's current value. Returns 0 (unchanged) if the cell still has its loaded
// value, or a value that matches no tile.
static cc_u32 get_changed_glyph(cc_i32 col, cc_i32 row) {
    const cc_map_description *map = &current_machine->description->map;
    const uint32_t value = cc_stored_map_get_cell(&current_machine->rule->instance.map, col, row);
    const uint32_t loaded = cc_tile_at(current_machine->evaluation.level, col, row)->glyph;
    if (loaded < G_N_ELEMENTS(map->values) && map->values[loaded] == value)
        return 0;
    const char *glyph = map->glyphs->str;
    while (*glyph && map->values[(uint8_t)*glyph] != value)
        glyph++;
    return (cc_u32)*glyph;
}

static void raise_mismatch(const cc_machine *self, const char *name, const char *actual,
                           const char *expected) {
    char signature_key[CC_DETAIL_SIZE];
    g_snprintf(signature_key, sizeof signature_key, "%s-is-%s-on-the-%s-and-%s-in-%s", name, actual,
               cc_system_names[self->description->system], expected,
               self->reference_rule ? self->reference_rule->spec->name : "the-host-build");
    cc_fault_abort(CC_MISMATCH, signature_key, "%s is %s on the %s and %s in %s", name, actual,
                   cc_system_names[self->description->system], expected,
                   self->reference_rule ? self->reference_rule->spec->name : "the host build");
}

static void compare_number(const cc_machine *self, const char *name, double actual, double expected) {
    char texts[2][G_ASCII_DTOSTR_BUF_SIZE];
    if (actual != expected)
        raise_mismatch(self, name, g_ascii_dtostr(texts[0], sizeof texts[0], actual),
                       g_ascii_dtostr(texts[1], sizeof texts[1], expected));
}

// Raises `mismatch` if the emulated body and the reference rule's body differ in any field that [body]
// defines.
static void compare_bodies(const cc_machine *self) {
    const cc_expression *const *fields = self->description->body;
    cc_body bodies[2];
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        memset(&bodies[i], 0, offsetof(cc_body, solids));
    const cc_body *actual = &bodies[0];
    const cc_body *expected = &bodies[1];
    read_body(self, false, &bodies[0]);
    self->reference->observe(&bodies[1]);
    if (self->cross_build_ini) {
        compare_number(self, "the body's x", actual->x, floor(expected->x));
        compare_number(self, "the body's y", actual->y, floor(expected->y));
        return;
    }
    compare_number(self, "x", floor(actual->x + actual->w / 2), floor(expected->x + expected->w / 2));
    compare_number(self, "y", actual->y + actual->h, floor(expected->y + expected->h));
    if (fields[CC_BODY_REFUSED_X])
        compare_number(self, "refused-x", actual->refused_x, expected->refused_x);
    if (fields[CC_BODY_REFUSED_Y])
        compare_number(self, "refused-y", actual->refused_y, expected->refused_y);
    for (int32_t flag = 0; CC_BODY_FIRST_FLAG + flag < CC_BODY_PARTS; flag++)
        if (fields[CC_BODY_FIRST_FLAG + flag])
            compare_number(self, cc_body_part_names[CC_BODY_FIRST_FLAG + flag], actual->flags >> flag & 1,
                           expected->flags >> flag & 1);
    if (actual->label && expected->label && !cc_token_equals(actual->label, expected->label))
        raise_mismatch(self, "the label", actual->label, expected->label);
}

// Converts `buttons` to the reference rule's bit order.
static uint32_t map_reference_buttons(const cc_machine *self, uint32_t buttons) {
    uint32_t mapped = 0;
    for (uint32_t bit = 0; bit < self->rule->button_count; bit++)
        mapped |= buttons >> bit & 1 ? self->reference_buttons[bit] : 0;
    return mapped;
}

static void step_frame(cc_u32 buttons) {
    cc_machine *self = current_machine;
    const cc_machine_description *description = self->description;
    if (self->reference)
        self->reference->step(self->reference_rule ? map_reference_buttons(self, buttons) : buttons);
    if (self->loop == CC_NO_ADDRESS)
        self->computer->bus.registers = self->loaded_registers;
    cc_computer_begin_frame(self->computer, (uint64_t)description->cycle_limit);
    cc_machine_set_buttons(self, buttons);
    self->evaluation.buttons = buttons;
    self->evaluation.pressed = buttons & ~self->buttons;
    self->buttons = buttons & description->state_buttons;
    if (cc_machine_run_commands(self, description->frame) ||
        (self->loop != CC_NO_ADDRESS && !cc_machine_run_to_loop(self)))
        cc_machine_abort_step(self);
    if (self->reference && !(self->rule->off & CC_BIT(CC_MISMATCH)))
        compare_bodies(self);
}

static const char *load_reference_rule(cc_machine *self, const cc_level *level) {
    g_autoptr(GError) refusal = nullptr;
    if (!cc_limits_check_level(&self->reference_rule->contract.levels, level, &refusal)) {
        g_snprintf(self->decline_reason, CC_DETAIL_SIZE, "for %s, %s", self->reference_rule->spec->name,
                   refusal->message);
        return self->decline_reason;
    }
    const char *declined = cc_rule_load(self->reference_rule, level);
    self->rule->instance.layout = self->reference_rule->instance.layout;
    self->rule->instance.layout.snapshot_ops = &self->snapshot_ops;
    return declined;
}

// Declines `level` if the body is not at its start position, which would otherwise be silently ignored.
static const char *check_start(cc_machine *self, const cc_level *level) {
    cc_body body;
    memset(&body, 0, offsetof(cc_body, solids));
    read_body(self, true, &body);
    if (level->start_x >= body.x && level->start_x <= body.x + body.w &&
        fabs(body.y + body.h - level->start_y) < body.h)
        return nullptr;
    g_snprintf(self->decline_reason, CC_DETAIL_SIZE,
               "the level starts at %d,%d and the program at %.0f,%.0f; store start.x and start.y under "
               "[start], and check [body]",
               level->start_x, level->start_y, floor(body.x + body.w / 2), body.y + body.h);
    return self->decline_reason;
}

static const char *load_level(const cc_level *level) {
    cc_machine *self = current_machine;
    const char *declined = self->reference_rule ? load_reference_rule(self, level)
                           : self->reference    ? self->reference->load(level)
                                                : nullptr;
    if (!declined)
        declined = cc_machine_load(self, level);
    return declined || self->cross_build_ini ? declined : check_start(self, level);
}

static bool boot_machine(cc_machine *self, GError **error) {
    const cc_machine_description *description = self->description;
    self->computer = cc_computer_new(description->system, &description->image, description->symbols, error);
    self->integrity_error = self->computer ? cc_record_pages_new(CC_INTEGRITY_ERROR_SIZE, error) : nullptr;
    if (!self->integrity_error || !cc_machine_boot(self, error))
        return false;
    cc_machine_init_snapshot_ops(self);
    self->mover.load = load_level;
    self->mover.step = step_frame;
    self->rule->mover = &self->mover;
    return true;
}

static void init_mover(cc_machine *self) {
    const cc_machine_description *description = self->description;
    const cc_map_description *map = &description->map;
    cc_mover *mover = &self->mover;
    mover->buttons = self->button_names = g_strjoinv(" ", description->buttons);
    mover->legend = map->legend->len       ? map->legend->str
                    : self->reference_rule ? self->reference_rule->mover->legend
                                           : nullptr;
    mover->observe = observe_body;
    mover->glyph_at = map->is_mutable ? get_changed_glyph : nullptr;
    mover->counters = description->counter_names->str;
    mover->counter = get_counter;
    mover->contract = self->reference_rule ? self->reference_rule->contract : (cc_contract){0};
    cc_limits *limits = &mover->contract.levels;
    limits->glyphs = map->entry ? map->glyphs->str : limits->glyphs;
    limits->max_cols = map->cols ? map->cols : limits->max_cols;
    limits->max_rows = map->rows ? map->rows : limits->max_rows;
    if (description->screen.address) {
        self->background = g_malloc0((size_t)description->screen.size);
        self->screen =
            (cc_screen){description->screen.format, description->screen.cols, description->screen.rows,
                        self->background,           self->background,         self->background};
        mover->screen = &self->screen;
    }
    if (!description->body[CC_BODY_REFUSED_X] && !description->body[CC_BODY_REFUSED_Y])
        self->rule->off |= CC_BIT(CC_PHANTOM_BLOCK);
    if (!description->body[CC_BODY_FIRST_FLAG])
        self->rule->off |= CC_BIT(CC_OFF_SURFACE);
    if (!map->entry)
        self->rule->off |= CC_BIT(CC_BAD_READ);
}

static bool match_reference_buttons(cc_machine *self, GError **error) {
    for (uint32_t i = 0; self->description->buttons[i]; i++) {
        const char *name = self->description->buttons[i];
        const int32_t bit = cc_token_find((const char *const *)self->reference_rule->names.buttons, name);
        if (bit < 0)
            return cc_ini_fail(cc_ini_find(self->description->ini, "machine", "matches"), error,
                               "%s has no button '%s'", self->reference_rule->spec->name, name);
        self->reference_buttons[i] = 1u << bit;
    }
    return true;
}

static const char *get_button_names(const cc_mover *mover) {
    return mover && mover->buttons ? mover->buttons : CC_DEFAULT_BUTTONS;
}

static void free_machine(void *state) {
    cc_machine *self = state;
    cc_rule_free(self->reference_rule);
    cc_computer_free(self->computer);
    cc_description_free(self->description);
    cc_ini_free(self->cross_build_ini);
    cc_pages_free(self->integrity_error, CC_INTEGRITY_ERROR_SIZE);
    g_free(self->button_names);
    g_free(self->background);
    g_free(self->base);
    g_free(self);
}

static uint64_t get_cycle_count(const void *state) {
    const cc_machine *self = state;
    return cc_computer_get_cycle_count(self->computer);
}

static char *compute_digest(const void *state) {
    const cc_machine *self = state;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, self->boot_state.bytes, CC_MEMORY_SIZE);
}

// Increments the coverage counter that the hash of the previous and the current PC selects.
static void count_edge(void *context, const cc_computer *computer) {
    cc_machine *self = context;
    const uint32_t pc = computer->bus.registers.values[CC_PC];
    self->coverage[(pc + self->last_pc * 40503) & self->coverage_mask]++;
    self->last_pc = pc;
}

static void set_coverage_counters(void *state, uint8_t *counters, uint32_t count) {
    cc_machine *self = state;
    self->coverage = counters;
    self->coverage_mask = count - 1;
    cc_computer_set_instruction_hook(self->computer, count_edge, self);
}

static const char *get_caveat(const void *state) {
    const cc_machine *self = state;
    if (self->cross_build_ini)
        return nullptr;
    if (!self->description->map.entry)
        return "the .ini has no [map], so the program ran on its own level, which is assumed to equal this "
               "one";
    return self->description->map.margin || self->rule->off & CC_BIT(CC_BAD_READ)
               ? nullptr
               : "bad-read was checked only inside the map's array; set 'margin' under [map] to extend it";
}

static char *describe_hidden_state(const void *state) {
    const cc_machine *self = state;
    const cc_write_tracker *tracker = &self->computer->tracker;
    for (uint32_t address = 0; address < CC_MEMORY_SIZE; address++) {
        if (!tracker->liveness->unemulated[address] || tracker->ignored[address])
            continue;
        g_autofree char *source =
            self->computer->z80
                ? g_strdup_printf(
                      "the R register at %s",
                      cc_symbols_describe_address(self->description->symbols, (uint16_t)address).text)
                : g_strdup_printf("the hardware register $%04X", address);
        return g_strdup_printf("a frame reads %s, whose value is not emulated; if it does not affect "
                               "movement, add 'ignore = byte($%04X)' under [machine]",
                               source, address);
    }
    return self->reference_rule ? g_strdup(cc_rule_find_hidden_state(self->reference_rule)) : nullptr;
}

static const cc_backend machine_backend = {
    .activate = activate_machine,
    .free = free_machine,
    .get_cycle_count = get_cycle_count,
    .set_coverage_counters = set_coverage_counters,
    .check_integrity = cc_machine_check_integrity,
    .format_warning = cc_machine_format_warning,
    .get_caveat = get_caveat,
    .describe_hidden_state = describe_hidden_state,
    .compute_digest = compute_digest,
    .begin_proof = cc_machine_begin_proof,
    .set_snapshot_base = cc_machine_set_snapshot_base,
    .pause_after_read = cc_machine_pause_after_read,
    .save_paused_state = cc_machine_save_paused_state,
};

// Makes a new machine the backend of `rule`, which then owns it.
static cc_machine *install_backend(cc_rule *rule, uint32_t extra_capabilities) {
    cc_machine *self = g_new0(cc_machine, 1);
    self->rule = rule;
    rule->backend = &machine_backend;
    rule->backend_state = self;
    rule->capabilities = CC_CAPABILITY_CYCLE_COUNT | CC_CAPABILITY_LIVENESS_PRUNING | extra_capabilities;
    return self;
}

bool cc_machine_open_binary(cc_rule *rule, cc_rule *reference_rule, const char *cpu, GError **error) {
    cc_machine *self = install_backend(rule, reference_rule ? CC_CAPABILITY_REFERENCE : 0);
    self->reference_rule = reference_rule;
    self->reference = reference_rule ? reference_rule->mover : nullptr;
    cc_machine_description *description = self->description = cc_description_new(rule->spec->ini);
    if (!cc_description_read_program(description, error))
        return false;
    const char *binary_cpu = cc_is_z80(description->system) ? "z80" : "6502";
    if (cpu && !cc_token_equals(cpu, binary_cpu))
        return cc_fail(error, "%s is %s code, not %s code; omit --cpu", rule->spec->argument, binary_cpu,
                       cpu);
    if (!cc_description_read(description, get_button_names(self->reference), error) ||
        (reference_rule && !match_reference_buttons(self, error)) || !boot_machine(self, error))
        return false;
    init_mover(self);
    rule->instance.link = &self->link;
    rule->instance.map = (cc_stored_map){.link = &self->link, .is_traced = description->map.entry != nullptr};
    return true;
}

bool cc_machine_attach(cc_rule *rule, const cc_rule_options *options, GError **error) {
    g_assert(cc_rule_has_capability(rule, CC_CAPABILITY_NATIVE));
    if (!rule->mover)
        return cc_fail(error, "--cpu requires a mover, but %s is a partitioner", rule->spec->name);
    rule->cpu = g_ascii_strdown(options->cpu, -1);
    rule->compiler = g_strdup(options->compiler);
    cc_machine *self = install_backend(rule, CC_CAPABILITY_SOURCE | CC_CAPABILITY_REFERENCE |
                                                 CC_CAPABILITY_REFERENCE_IN_PROOF);
    self->reference = rule->mover;
    self->mover = *rule->mover;
    self->mover.key = nullptr; // the key describes only the host build's state
    self->cross_build_ini = cc_cross_build_read_ini(error);
    if (!self->cross_build_ini)
        return false;
    self->description = cc_description_new(self->cross_build_ini);
    return cc_cross_build_compile(rule->spec, options, self->description, error) &&
           cc_description_read(self->description, get_button_names(rule->mover), error) &&
           boot_machine(self, error);
}

cc_computer *cc_rule_get_computer(const cc_rule *rule) {
    g_assert(rule->backend == &machine_backend);
    const cc_machine *self = rule->backend_state;
    return self->computer;
}
