// Parses the sections of a machine's .ini that control execution: [machine], [buttons], [boot], [start] and
// [frame].
#include "sim/machine/description.h"

#include <string.h>

enum { DEFAULT_CYCLE_LIMIT = 1000000, MAX_CYCLE_LIMIT = 20000000, MAX_IMAGE_BYTES = 1 << 20 };

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_ENTRIES(entry, ini, name)                                                                        \
    for (const cc_ini_entry *entry = (ini)->entries; (entry) < (ini)->entries + (ini)->count; (entry)++)     \
        if (g_str_equal((entry)->section, name))
// NOLINTEND(bugprone-macro-parentheses)

static void clear_undefined_symbol(void *symbol) {
    g_free(((cc_undefined_symbol *)symbol)->name);
}

cc_machine_description *cc_description_new(const cc_ini *ini) {
    cc_machine_description *self = g_new0(cc_machine_description, 1);
    self->ini = ini;
    self->symbols = cc_symbols_new();
    self->undefined_symbols = g_array_new(false, false, sizeof(cc_undefined_symbol));
    g_array_set_clear_func(self->undefined_symbols, clear_undefined_symbol);
    self->key_bindings = g_array_new(false, false, sizeof(cc_key_binding));
    self->boot = g_array_new(false, false, sizeof(cc_machine_command));
    self->start = g_array_new(false, false, sizeof(cc_machine_command));
    self->frame = g_array_new(false, false, sizeof(cc_machine_command));
    self->ignored = g_array_new(false, false, sizeof(cc_address_range));
    self->skipped = g_array_new(false, false, sizeof(cc_address_range));
    self->cycle_limit = DEFAULT_CYCLE_LIMIT;
    self->map =
        (cc_map_description){.cell_bytes = 1, .glyphs = g_string_new("."), .legend = g_string_new("")};
    self->counter_names = g_string_new(nullptr);
    self->counters = g_ptr_array_new();
    static const char *const none[] = {nullptr};
    self->scope = (cc_expression_scope){
        .symbols = self->symbols, .buttons = none, .owned = g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void cc_description_free(cc_machine_description *self) {
    if (!self)
        return;
    GArray *arrays[] = {self->undefined_symbols, self->key_bindings, self->boot, self->start, self->frame,
                        self->ignored,           self->skipped};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(self->image_file);
    cc_symbols_free(self->symbols);
    g_strfreev(self->buttons);
    g_strfreev(self->labels);
    g_string_free(self->map.glyphs, true);
    g_string_free(self->map.legend, true);
    g_string_free(self->counter_names, true);
    g_ptr_array_unref(self->counters);
    g_ptr_array_unref(self->scope.owned);
    g_free(self);
}

static bool prefix_error_with_location(const cc_ini_entry *entry, GError **error) {
    g_prefix_error(error, "%s:%d: ", entry->file, entry->line);
    return false;
}

const cc_expression *cc_description_parse_expression(cc_machine_description *self, const cc_ini_entry *entry,
                                                     const char *text, GError **error) {
    const cc_expression *parsed = cc_expression_parse(&self->scope, text, error);
    if (!parsed)
        prefix_error_with_location(entry, error);
    return parsed;
}

// Splits "A keyword B" at the last `keyword`. The second element is nullptr if `keyword` is absent.
static char **split_at_keyword(const char *keyword, const char *text) {
    g_autofree char *pattern = g_strdup_printf("(?:^|\\s+)%s\\s+(?!.*\\s%s\\s)", keyword, keyword);
    g_autofree char *padded = g_strconcat(" ", text, nullptr);
    char **parts = g_regex_split_simple(pattern, padded, G_REGEX_CASELESS, 0);
    g_strstrip(parts[0]);
    return parts;
}

static bool read_address(cc_machine_description *self, const cc_ini_entry *entry, const char *text,
                         int32_t *address, GError **error) {
    const cc_expression *parsed = cc_description_parse_expression(self, entry, text, error);
    if (!parsed)
        return false;
    *address = cc_expression_get_constant_word(parsed);
    return *address >= 0 ||
           cc_ini_fail(entry, error, "'%s' must be a constant address from 0 to $FFFF", text);
}

static bool read_image(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    g_auto(GStrv) parts = split_at_keyword("at", entry->value);
    g_autofree char *full_path = cc_path_resolve(entry->file, entry->value);
    const bool has_origin = parts[1] && !g_file_test(full_path, G_FILE_TEST_EXISTS);
    g_autofree char *name = g_shell_unquote(parts[0], nullptr);
    g_autofree char *path = has_origin || *entry->value == '"'
                                ? cc_path_resolve(entry->file, name && *parts[0] == '"' ? name : parts[0])
                                : g_strdup(full_path);
    int32_t origin = CC_NO_ADDRESS;
    if (has_origin && !read_address(self, entry, parts[1], &origin, error))
        return false;
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, error);
    if (bytes && size > MAX_IMAGE_BYTES)
        return cc_ini_fail(entry, error, "%s is over the limit of %d bytes", path, MAX_IMAGE_BYTES);
    if (!bytes || !cc_image_add_file(&self->image, path, (const uint8_t *)bytes, size, origin, error))
        return prefix_error_with_location(entry, error);
    if (!self->image_file) {
        self->image_file = g_steal_pointer(&path);
        self->image_size = size;
    }
    return true;
}

static bool read_symbols(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool ok = cc_ini_expand_paths(entry, paths, error);
    for (uint32_t i = 0; ok && i < paths->len; i++) {
        g_autofree char *text = cc_text_read(paths->pdata[i], error);
        ok = text && cc_symbols_parse(self->symbols, text, paths->pdata[i], error);
    }
    return ok;
}

bool cc_description_read_program(cc_machine_description *self, GError **error) {
    const cc_ini_entry *first_entry = cc_ini_find(self->ini, "machine", nullptr);
    const cc_ini_entry *system = cc_ini_find(self->ini, "machine", "system");
    const int32_t index = system ? cc_token_find(cc_system_names, system->value) : -1;
    if (!system)
        return cc_ini_fail(first_entry, error,
                           "[machine] needs 'system =' and one of c64, spectrum, 6502 and z80");
    if (index < 0)
        return cc_ini_fail(system, error, "system must be c64, spectrum, 6502 or z80, not '%s'",
                           system->value);
    self->system = self->scope.system = (cc_system)index;
    FOR_ENTRIES (entry, self->ini, "machine") {
        if (g_str_equal(entry->key, "symbols") && !read_symbols(self, entry, error))
            return false;
    }
    FOR_ENTRIES (entry, self->ini, "machine") {
        if (g_str_equal(entry->key, "image") && *entry->value && !read_image(self, entry, error))
            return false;
    }
    return self->image_file || cc_ini_fail(first_entry, error, "[machine] needs 'image = FILE'");
}

static bool read_range(cc_machine_description *self, const cc_ini_entry *entry, const char *text,
                       cc_address_range *range, GError **error) {
    g_auto(GStrv) parts = split_at_keyword("until", text);
    if (parts[1])
        return read_address(self, entry, parts[0], &range->from, error) &&
               read_address(self, entry, parts[1], &range->until, error);
    const cc_expression *lvalue = cc_description_parse_expression(self, entry, text, error);
    return lvalue && (cc_expression_get_address_range(lvalue, range) ||
                      cc_ini_fail(entry, error, "expected byte(%s), word(%s) or 'A until B'", text, text));
}

static bool read_list(cc_machine_description *self, const cc_ini_entry *entry, bool is_routine_list,
                      GError **error) {
    g_auto(GStrv) items =
        is_routine_list ? cc_split_tokens(entry->value, ",") : g_strsplit(entry->value, ",", -1);
    for (char **item = items; *item; item++) {
        cc_address_range range = {0};
        if (!(is_routine_list ? read_address(self, entry, *item, &range.from, error)
                              : read_range(self, entry, g_strstrip(*item), &range, error)))
            return false;
        g_array_append_val(is_routine_list ? self->skipped : self->ignored, range);
    }
    return true;
}

static bool read_setting(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    static const char *const program_keys[] = {"system", "image", "symbols", "matches", nullptr};
    if (g_str_equal(entry->key, "skip") || g_str_equal(entry->key, "ignore"))
        return read_list(self, entry, g_str_equal(entry->key, "skip"), error);
    if (g_str_equal(entry->key, "size")) {
        int32_t size = 0;
        cc_image_mark_complete(&self->image);
        return cc_ini_parse_int(entry, 1, MAX_IMAGE_BYTES, &size, error) &&
               ((size_t)size == self->image_size ||
                cc_ini_fail(entry, error, "%s has %zu bytes, not %d: it is truncated or was rebuilt",
                            self->image_file, self->image_size, size));
    }
    return cc_token_find(program_keys, entry->key) >= 0 ||
           cc_ini_fail(
               entry, error,
               "unknown key '%s'; [machine] has system, image, symbols, size, skip, ignore and matches",
               entry->key);
}

static bool bind_key(cc_machine_description *self, uint32_t button, const char *name, GError **error) {
    cc_key_binding binding = {.button = button};
    if (!cc_hardware_find_switch(self->system, name, &binding.key, error))
        return false;
    g_array_append_val(self->key_bindings, binding);
    return true;
}

static bool read_buttons(cc_machine_description *self, const char *default_buttons, GError **error) {
    g_autoptr(GString) names = g_string_new(nullptr);
    uint32_t count = 0;
    FOR_ENTRIES (entry, self->ini, "buttons") {
        if (count == CC_MAX_BUTTONS || strpbrk(entry->original_key, " \t,"))
            return cc_ini_fail(entry, error, "[buttons] has up to %d lines, each 'NAME = KEY'",
                               CC_MAX_BUTTONS);
        g_auto(GStrv) keys = cc_split_tokens(entry->value, ",+");
        for (char **key = keys; *key; key++)
            if (!bind_key(self, count, *key, error))
                return prefix_error_with_location(entry, error);
        g_string_append_printf(names, "%s ", entry->original_key);
        count++;
    }
    self->buttons = cc_split_tokens(count ? names->str : default_buttons, ",");
    self->scope.buttons = (const char *const *)self->buttons;
    const char *joystick = count ? nullptr : cc_hardware_get_joystick_prefix(self->system);
    for (uint32_t i = 0; joystick && self->buttons[i]; i++) {
        g_autofree char *name = g_strconcat(joystick, self->buttons[i], nullptr);
        bind_key(self, i, name, nullptr); // a name that is not a joystick switch stays unbound
    }
    return true;
}

static bool read_code_range(cc_machine_description *self, cc_machine_command *command, GError **error) {
    g_auto(GStrv) parts = split_at_keyword("until", command->entry->value);
    command->until =
        parts[1] ? cc_description_parse_expression(self, command->entry, parts[1], error) : nullptr;
    if (parts[1] && !command->until)
        return false;
    return (parts[1] && !*parts[0]) ||
           (command->from = cc_description_parse_expression(self, command->entry, parts[0], error)) !=
               nullptr;
}

static bool read_hold(const cc_machine_description *self, cc_machine_command *command, GError **error) {
    g_auto(GStrv) names = cc_split_tokens(command->entry->value, "+,");
    for (char **name = names; *name; name++) {
        const int32_t bit = cc_token_find(self->scope.buttons, *name);
        if (bit < 0 && !cc_token_equals(*name, "none"))
            return cc_ini_fail(command->entry, error, "there is no button '%s'", *name);
        command->buttons |= bit < 0 ? 0 : 1u << bit;
    }
    return true;
}

static bool read_assignment(cc_machine_description *self, cc_machine_command *command, GError **error) {
    const cc_ini_entry *entry = command->entry;
    const char *key = entry->original_key;
    const bool is_expression = strpbrk(key, "(.") != nullptr;
    command->destination = is_expression ? cc_description_parse_expression(self, entry, key, error) : nullptr;
    if (is_expression && !command->destination)
        return false;
    if (!command->destination || !cc_expression_is_lvalue(command->destination))
        return cc_ini_fail(entry, error,
                           "unknown key '%s'; to store a value write byte(%s) or word(%s), or cpu.a for a "
                           "register. [%s] also has call, run%s",
                           key, key, key, entry->section,
                           g_str_equal(entry->section, "frame") ? ", loop, count and limit" : " and hold");
    command->value = cc_description_parse_expression(self, entry, entry->value, error);
    return command->value != nullptr;
}

static bool read_command(cc_machine_description *self, const cc_ini_entry *entry, GArray *commands,
                         GError **error) {
    const bool in_frame = commands == self->frame;
    cc_machine_command command = {.entry = entry};
    bool ok = true;
    if (in_frame && g_str_equal(entry->key, "limit"))
        return cc_ini_parse_int(entry, 1, MAX_CYCLE_LIMIT, &self->cycle_limit, error);
    if (in_frame && (g_str_equal(entry->key, "loop") || g_str_equal(entry->key, "count"))) {
        const bool is_loop = g_str_equal(entry->key, "loop");
        self->scope.has_level = self->scope.has_buttons = false;
        ok = read_code_range(self, &command, error);
        self->scope.has_level = self->scope.has_buttons = true;
        *(is_loop ? &self->loop : &self->count) = command;
        return ok &&
               ((command.from && !(is_loop && command.until)) ||
                cc_ini_fail(entry, error, "write 'loop = A', and 'count = ROUTINE' or 'count = A until B'"));
    }
    if (g_str_equal(entry->key, "call") || g_str_equal(entry->key, "run")) {
        command.kind = g_str_equal(entry->key, "call") ? CC_COMMAND_CALL : CC_COMMAND_RUN;
        if (!in_frame && cc_token_equals(entry->value, "none"))
            return true;
        ok = read_code_range(self, &command, error) &&
             ((command.kind == CC_COMMAND_CALL ? !command.until
                                               : !in_frame || (command.from && command.until)) ||
              cc_ini_fail(entry, error, "write 'call = ROUTINE' or 'run = A until B'"));
    } else if (!in_frame && g_str_equal(entry->key, "hold")) {
        command.kind = CC_COMMAND_HOLD;
        ok = read_hold(self, &command, error);
    } else {
        ok = read_assignment(self, &command, error);
    }
    g_array_append_val(commands, command);
    return ok;
}

static bool read_commands(cc_machine_description *self, const char *section, GArray *commands,
                          GError **error) {
    FOR_ENTRIES (entry, self->ini, section) {
        if (!read_command(self, entry, commands, error))
            return false;
    }
    return true;
}

static bool has_code_command(const GArray *commands) {
    for (uint32_t i = 0; i < commands->len; i++)
        if (g_array_index(commands, cc_machine_command, i).from)
            return true;
    return false;
}

// Parses [map], [screen], [body] and [counters]. Buttons and registers that their expressions read become
// part of the state, because they are evaluated after the frame.
static bool read_memory_sections(cc_machine_description *self, GError **error) {
    cc_expression_scope *scope = &self->scope;
    self->state_buttons = scope->pressed_bits;
    scope->held_bits = scope->pressed_bits = 0;
    scope->uses_registers = false;
    for (const cc_ini_entry *entry = self->ini->entries; entry < self->ini->entries + self->ini->count;
         entry++) {
        if (!cc_description_read_memory_entry(self, entry, error))
            return false;
        if (scope->pressed_bits)
            return cc_ini_fail(entry, error, "pressed.NAME is available only in [frame]; write held.NAME");
    }
    self->state_buttons |= scope->held_bits;
    self->registers_are_state = scope->uses_registers || self->loop.from;
    return cc_description_check_memory_sections(self, error);
}

bool cc_description_read(cc_machine_description *self, const char *buttons, GError **error) {
    self->scope.system = self->system;
    if (!read_buttons(self, buttons, error))
        return false;
    FOR_ENTRIES (entry, self->ini, "machine") {
        if (!read_setting(self, entry, error))
            return false;
    }
    if (!read_commands(self, "boot", self->boot, error))
        return false;
    self->scope.has_level = true;
    if (!read_commands(self, "start", self->start, error))
        return false;
    self->scope.has_buttons = true;
    if (!read_commands(self, "frame", self->frame, error))
        return false;
    if (!self->loop.from && !has_code_command(self->frame))
        return cc_fail_at(error, self->ini->file, 1,
                          "no frame is defined; write 'call = ROUTINE' or 'loop = ADDRESS' under [frame]");
    if (!self->key_bindings->len && !(self->scope.held_bits | self->scope.pressed_bits))
        return cc_fail_at(error, self->ini->file, 1,
                          "no button reaches the program; pass them under [frame], as in 'cpu.a = held.all'");
    return read_memory_sections(self, error);
}
