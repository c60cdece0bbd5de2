// The parsed .ini file of a binary rule: its program, boot sequence, inputs and memory locations.
#pragma once

#include "sim/level/script.h"
#include "sim/machine/expression.h"
#include "sim/machine/hardware.h"
#include "sim/support/ini.h"

typedef enum cc_machine_command_kind {
    CC_COMMAND_ASSIGN,
    CC_COMMAND_CALL,
    CC_COMMAND_RUN,
    CC_COMMAND_HOLD
} cc_machine_command_kind;

/// A line of [boot], [start] or [frame].
typedef struct cc_machine_command {
    cc_machine_command_kind kind;
    const cc_ini_entry *entry;
    const cc_expression *destination, *value; // operands of CC_COMMAND_ASSIGN
    const cc_expression *from, *until; // start and stop addresses of call and run; a run may omit either
    uint32_t buttons;                  // button mask of CC_COMMAND_HOLD
} cc_machine_command;

typedef enum cc_body_part {
    CC_BODY_X,
    CC_BODY_Y,
    CC_BODY_LEFT,
    CC_BODY_TOP,
    CC_BODY_WIDTH,
    CC_BODY_HEIGHT,
    CC_BODY_REFUSED_X,
    CC_BODY_REFUSED_Y,
    CC_BODY_LABEL,
    CC_BODY_FIRST_FLAG, // CC_GROUNDED, followed by the other body flags in bit order
    CC_BODY_PARTS = CC_BODY_FIRST_FLAG + 6
} cc_body_part;
extern const char *const cc_body_part_names[];

typedef struct cc_key_binding {
    uint32_t button;
    cc_switch key;
} cc_key_binding;

typedef struct cc_map_description {
    const cc_ini_entry *entry; // nullptr if there is no map
    const cc_expression *address, *row_stride, *col_stride;
    int32_t cols, rows, cell_bytes, margin, border;
    bool is_mutable;
    uint16_t values[128]; // stored value, indexed by glyph
    GString *glyphs, *legend;
} cc_map_description;

typedef struct cc_screen_description {
    const cc_expression *address, *figure; // nullptr if there is no screen
    const cc_expression *attribute;        // nullptr if the attribute follows the figure's bitmap
    cc_screen_format format;
    int32_t cols, rows, size;
    bool has_pattern;
} cc_screen_description;

/// A symbol that a cross-compiled rule references but does not define, and its placeholder address range.
typedef struct cc_undefined_symbol {
    char *name;
    cc_address_range range;
} cc_undefined_symbol;

typedef struct cc_machine_description {
    const cc_ini *ini;
    cc_system system;
    cc_image image;
    char *image_file;
    size_t image_size;
    cc_symbols *symbols;
    GArray *undefined_symbols; // of cc_undefined_symbol

    char **buttons;
    GArray *key_bindings;
    GArray *boot, *start, *frame;   // of cc_machine_command
    cc_machine_command loop, count; // `from` is nullptr if the key is absent
    int32_t cycle_limit;
    GArray *ignored, *skipped; // of cc_address_range

    cc_map_description map;
    cc_screen_description screen;
    const cc_expression *body[CC_BODY_PARTS];
    char **labels;
    GString *counter_names;
    GPtrArray *counters;

    uint32_t state_buttons; // mask of the buttons whose previous value is part of the state
    bool registers_are_state;
    cc_expression_scope scope;
} cc_machine_description;

/// Creates an empty description. `ini` must outlive it.
cc_machine_description *cc_description_new(const cc_ini *ini);
void cc_description_free(cc_machine_description *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_machine_description, cc_description_free)

/// Reads the system, the image and the symbols that [machine] names.
bool cc_description_read_program(cc_machine_description *self, GError **error);

/// Reads all remaining keys, after the program is loaded. `buttons` has the default button names.
bool cc_description_read(cc_machine_description *self, const char *buttons, GError **error);

/// Parses `text` as an expression. An error is prefixed with the file and line of `entry`.
const cc_expression *cc_description_parse_expression(cc_machine_description *self, const cc_ini_entry *entry,
                                                     const char *text, GError **error);

/// cc_description_read_memory_entry reads one `entry` of [map], [screen], [body] or [counters].
/// cc_description_check_memory_sections validates those sections once all entries are read.
bool cc_description_read_memory_entry(cc_machine_description *self, const cc_ini_entry *entry,
                                      GError **error);
bool cc_description_check_memory_sections(cc_machine_description *self, GError **error);
