// Executes the commands of a machine's .ini, boots its program, and detects truncated images.
#include "sim/machine/machine_state.h"

#include <string.h>

enum { CODE_GAP = 0x1000, DATA_GAP = 0x100, MIN_TABLE_BYTES = 16 };

static int32_t evaluate_address(const cc_machine *self, const cc_expression *expression) {
    return expression ? (uint16_t)cc_expression_evaluate(expression, &self->evaluation) : CC_NO_ADDRESS;
}

void cc_machine_set_buttons(cc_machine *self, uint32_t buttons) {
    const GArray *bindings = self->description->key_bindings;
    memset(self->computer->keys, 0, sizeof self->computer->keys);
    for (uint32_t i = 0; i < bindings->len; i++) {
        const cc_key_binding binding = g_array_index(bindings, cc_key_binding, i);
        self->computer->keys[binding.key.line] |=
            (uint8_t)((buttons >> binding.button & 1) << binding.key.bit);
    }
}

// Returns the first [frame] command that executes code.
static const cc_machine_command *find_first_frame_command(const cc_machine_description *description) {
    const cc_machine_command *command = description->loop.from
                                            ? &description->loop
                                            : &g_array_index(description->frame, cc_machine_command, 0);
    while (!command->from)
        command++;
    return command;
}

static bool check_arrival(cc_computer *computer, int32_t until) {
    if (!computer->has_returned)
        return true;
    const cc_address_text location = cc_symbols_describe_address(computer->symbols, (uint16_t)until);
    return cc_computer_record_fault(computer, CC_CRASH,
                                    cc_format_signature_key("it-returned-without-reaching-%s", location.text),
                                    "the program returned without reaching %s", location.text);
}

bool cc_machine_run_to_loop(cc_machine *self) {
    return cc_computer_run(self->computer, self->loop) && check_arrival(self->computer, self->loop);
}

// Calls `routine`. If the program is suspended, its registers are preserved across the call.
static bool call_routine(cc_machine *self, uint16_t routine) {
    cc_computer *computer = self->computer;
    if (!self->is_running)
        return cc_computer_call(computer, routine, CC_NO_ADDRESS);
    const cc_registers registers = computer->bus.registers;
    const uint16_t caller_sp = computer->caller_sp;
    const bool ok = cc_computer_call(computer, routine, CC_NO_ADDRESS);
    computer->bus.registers = registers;
    computer->caller_sp = caller_sp;
    return ok;
}

static bool run_code_range(cc_machine *self, const cc_machine_command *command) {
    cc_computer *computer = self->computer;
    const cc_image *image = &self->description->image;
    const int32_t until = evaluate_address(
        self, command->until ? command->until : find_first_frame_command(self->description)->from);
    const int32_t entry = image->entry == CC_NO_ADDRESS ? image->origin : image->entry;
    const int32_t from = command->from ? evaluate_address(self, command->from) : entry;
    const bool continues = self->is_running && !command->from;
    const bool resumes = !continues && !command->from && image->is_snapshot && computer->z80;
    if (resumes)
        computer->bus.registers = image->registers;
    bool ok = true;
    if (!continues && from == until && !command->until)
        computer->bus.registers.values[CC_PC] = (uint16_t)from;
    else if (continues || resumes)
        ok = cc_computer_run(computer, until);
    else
        ok = cc_computer_call(computer, (uint16_t)from, until);
    if (!computer->is_tracking)
        self->is_running = !computer->has_returned;
    return ok && (!command->until || check_arrival(computer, until));
}

const cc_machine_command *cc_machine_run_commands(cc_machine *self, const GArray *commands) {
    for (uint32_t i = 0; i < commands->len; i++) {
        const cc_machine_command *command = &g_array_index(commands, cc_machine_command, i);
        if (command->kind == CC_COMMAND_ASSIGN)
            cc_expression_assign(command->destination,
                                 cc_expression_evaluate(command->value, &self->evaluation),
                                 &self->evaluation);
        else if (command->kind == CC_COMMAND_HOLD)
            cc_machine_set_buttons(self, command->buttons);
        else if (!(command->kind == CC_COMMAND_RUN
                       ? run_code_range(self, command)
                       : call_routine(self,
                                      (uint16_t)cc_expression_evaluate(command->from, &self->evaluation))))
            return command;
    }
    return nullptr;
}

// Returns the address after the last symbol in the chain that starts at `end`, where consecutive symbols are
// at most `gap` bytes apart.
static int32_t find_symbol_chain_end(const cc_symbols *symbols, int32_t end, int32_t gap) {
    int32_t last = end;
    for (int32_t address = end; address < MIN(last + gap, CC_MEMORY_SIZE); address++)
        last = cc_symbols_get_name(symbols, (uint16_t)address) ? address + 1 : last;
    return last;
}

// A .prg or raw file does not state its length, so the symbols beyond its end are used to estimate the ranges
// that truncation would have removed. A symbol exactly at the end is assumed to be the first uninitialized
// variable.
static void estimate_truncated_ranges(const cc_machine_description *description, cc_computer *computer) {
    const int32_t end = description->image.end;
    if (description->image.is_end_verified || end == CC_MEMORY_SIZE)
        return;
    computer->truncated_code =
        (cc_address_range){end, find_symbol_chain_end(description->symbols, end, CODE_GAP) + 1};
    const int32_t data_end = find_symbol_chain_end(description->symbols, end, DATA_GAP);
    uint32_t distance = 0;
    if (cc_symbols_find_nearest(description->symbols, (uint16_t)end, &distance) && distance &&
        (data_end > end || distance < MIN_TABLE_BYTES))
        computer->truncated_data = (cc_address_range){end, data_end + MIN_TABLE_BYTES};
}

bool cc_machine_check_integrity(const void *state, GError **error) {
    const cc_machine *self = state;
    return !*self->integrity_error || cc_fail(error, "%s", self->integrity_error);
}

char *cc_machine_format_warning(const void *state) {
    const cc_machine *self = state;
    const bool *uninitialized = self->computer->tracker.liveness->uninitialized;
    const bool *first = memchr(uninitialized, true, CC_MEMORY_SIZE);
    if (!first)
        return nullptr;
    return g_strdup_printf(
        "the program read %s, which is in no image and had not been written; if no image is "
        "truncated, add 'size = %zu' under [machine]",
        cc_symbols_describe_address(self->description->symbols, (uint16_t)(first - uninitialized)).text,
        self->description->image_size);
}

// Returns an error message that names the undefined symbol that the faulting instruction used, and lists the
// other undefined symbols.
static char *format_undefined_symbol_error(const cc_machine *self) {
    const cc_machine_description *description = self->description;
    const cc_computer *computer = self->computer;
    const char *used_name = nullptr;
    g_autoptr(GString) others = g_string_new(nullptr);
    for (uint32_t i = 0; i < description->undefined_symbols->len; i++) {
        const cc_undefined_symbol *symbol =
            &g_array_index(description->undefined_symbols, cc_undefined_symbol, i);
        if (computer->fault_address >= symbol->range.from && computer->fault_address < symbol->range.until)
            used_name = symbol->name;
        else
            g_string_append_printf(others, "%s%s", others->len ? ", " : ". Also undefined: ", symbol->name);
    }
    g_assert(used_name);
    return g_strdup_printf("%s used the undefined symbol '%s' at %s. Define it in the target file, or "
                           "#include the source file that defines it there%s",
                           description->image_file, used_name,
                           cc_symbols_describe_address(description->symbols, computer->fault_pc).text,
                           others->str);
}

// If the computer's fault indicates an incomplete program, writes the error to the shared `integrity_error`.
static void record_integrity_error(const cc_machine *self) {
    const cc_machine_description *description = self->description;
    const cc_computer *computer = self->computer;
    if (computer->fault_cause == CC_CAUSE_UNDEFINED_SYMBOL) {
        g_autofree char *message = format_undefined_symbol_error(self);
        g_strlcpy(self->integrity_error, message, CC_INTEGRITY_ERROR_SIZE);
    }
    if (computer->fault_cause == CC_CAUSE_TRUNCATED_IMAGE)
        g_snprintf(self->integrity_error, CC_INTEGRITY_ERROR_SIZE,
                   "%s: the image appears to be truncated: %s. If it is complete, add 'size = %zu' under "
                   "[machine] in %s",
                   description->image_file, computer->fault.detail, description->image_size,
                   description->ini->file);
}

void cc_machine_abort_step(const cc_machine *self) {
    const cc_fault *fault = &self->computer->fault;
    g_assert(fault->violated);
    record_integrity_error(self);
    cc_fault_abort((cc_property)__builtin_ctz(fault->violated), fault->signature_key, "%s", fault->detail);
}

static void apply_skip_and_ignore_lists(const cc_machine_description *description, cc_computer *computer) {
    for (uint32_t i = 0; i < description->skipped->len; i++)
        cc_computer_set_address_flag(computer,
                                     (uint16_t)g_array_index(description->skipped, cc_address_range, i).from,
                                     CC_ADDRESS_SKIPPED);
    for (uint32_t i = 0; i < description->ignored->len; i++) {
        const cc_address_range range = g_array_index(description->ignored, cc_address_range, i);
        for (int32_t address = range.from; address < range.until; address++)
            computer->tracker.ignored[address] = true;
    }
}

static void trap_undefined_symbols(const cc_machine_description *description, cc_computer *computer) {
    computer->has_undefined_symbols = description->undefined_symbols->len > 0;
    for (uint32_t i = 0; i < description->undefined_symbols->len; i++) {
        const cc_address_range range =
            g_array_index(description->undefined_symbols, cc_undefined_symbol, i).range;
        for (int32_t address = range.from; address < range.until; address++)
            cc_computer_set_address_flag(computer, (uint16_t)address, CC_ADDRESS_UNDEFINED_SYMBOL);
    }
}

// Runs [boot]. If that executes no code, a standalone program runs from its entry point to its first frame.
static bool run_boot(cc_machine *self, GError **error) {
    const cc_machine_description *description = self->description;
    const cc_machine_command default_command = {CC_COMMAND_RUN,
                                                .entry = find_first_frame_command(description)->entry};
    const bool is_full_program = description->loop.from || description->image.entry != CC_NO_ADDRESS;
    const bool has_boot_code =
        cc_ini_find(description->ini, "boot", "run") || cc_ini_find(description->ini, "boot", "call");
    cc_computer_begin_frame(self->computer, CC_SETUP_CYCLES);
    const cc_machine_command *failed = cc_machine_run_commands(self, description->boot);
    if (!failed && is_full_program && !has_boot_code && !run_code_range(self, &default_command))
        failed = &default_command;
    if (!failed)
        return true;
    record_integrity_error(self);
    return cc_machine_check_integrity(self, error) &&
           cc_ini_fail(failed->entry, error, "%s does not boot%s: %s", description->image_file,
                       failed == &default_command ? " to its first frame (see [boot])" : "",
                       self->computer->fault.detail);
}

static bool check_code_is_loaded(cc_machine *self, const cc_machine_command *command, GError **error) {
    const cc_machine_description *description = self->description;
    if (!command->from || !cc_expression_is_constant(command->from))
        return true;
    const uint16_t address = (uint16_t)evaluate_address(self, command->from);
    return self->computer->address_flags[address] & CC_ADDRESS_DEFINED ||
           cc_ini_fail(command->entry, error,
                       "nothing is loaded at %s: %s fills $%04X to $%04X, so it is truncated, or its address "
                       "or the symbols are wrong",
                       cc_symbols_describe_address(description->symbols, address).text,
                       description->image_file, description->image.origin, description->image.end - 1);
}

bool cc_machine_boot(cc_machine *self, GError **error) {
    const cc_machine_description *description = self->description;
    cc_computer *computer = self->computer;
    static const cc_level no_level = {.tile_w = 1, .tile_h = 1};
    self->evaluation = (cc_evaluation_context){computer, .level = &no_level};
    apply_skip_and_ignore_lists(description, computer);
    trap_undefined_symbols(description, computer);
    estimate_truncated_ranges(description, computer);
    if (!run_boot(self, error) || !check_code_is_loaded(self, find_first_frame_command(description), error) ||
        !check_code_is_loaded(self, &description->count, error))
        return false;
    self->loop = evaluate_address(self, description->loop.from);
    computer->counted = (cc_address_range){evaluate_address(self, description->count.from),
                                           evaluate_address(self, description->count.until)};
    if (description->count.from)
        cc_computer_set_address_flag(computer, (uint16_t)computer->counted.from, CC_ADDRESS_BREAKPOINT);
    memcpy(self->boot_state.bytes, computer->bus.bytes, CC_MEMORY_SIZE);
    memcpy(self->boot_state.address_flags, computer->address_flags, CC_MEMORY_SIZE);
    memcpy(self->boot_state.ports, computer->ports, sizeof computer->ports);
    self->boot_state.registers = computer->bus.registers;
    self->boot_state.is_running = self->is_running;
    return true;
}
