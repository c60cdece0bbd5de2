// A precedence-climbing parser and a tree evaluator for .ini expressions.
#include "sim/machine/expression.h"

#include <string.h>

enum { MAX_NODES = 500 };

// clang-format off
typedef enum kind {
    NUMBER, SYMBOL, HELD, PRESSED, START_X, START_Y, START_COL, START_ROW, COLS, ROWS,
    REGISTER, BYTE, WORD, PORT, SIGNED_BYTE, SIGNED_WORD,
    NEGATE, NOT, INVERT, CONDITIONAL,
    LOGICAL_OR, LOGICAL_AND, SHIFT_LEFT, SHIFT_RIGHT, EQUAL, NOT_EQUAL, LESS_EQUAL, GREATER_EQUAL,
    OR, XOR, AND, LESS, GREATER, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER,
} kind;

// Binary operators in enum order, starting at LOGICAL_OR. Longer tokens come first, for longest match.
static const struct { const char *token; int32_t precedence; } operators[] = {
    {"||", 1}, {"&&", 2}, {"<<", 8}, {">>", 8}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
    {"|", 3}, {"^", 4}, {"&", 5}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10},
};

typedef struct register_field { const char *name; uint8_t index, shift; uint16_t mask; } register_field;

static const register_field m6502_registers[] = {
    {"a", CC_6502_A, 0, 0xFF}, {"x", CC_6502_X, 0, 0xFF}, {"y", CC_6502_Y, 0, 0xFF},
    {"p", CC_6502_P, 0, 0xFF}, {"sp", CC_SP, 0, 0xFF}, {"carry", CC_6502_P, 0, 1}, {0},
};
static const register_field z80_registers[] = {
    {"a", CC_Z80_AF, 8, 0xFF}, {"f", CC_Z80_AF, 0, 0xFF}, {"b", CC_Z80_BC, 8, 0xFF},
    {"c", CC_Z80_BC, 0, 0xFF}, {"d", CC_Z80_DE, 8, 0xFF}, {"e", CC_Z80_DE, 0, 0xFF},
    {"h", CC_Z80_HL, 8, 0xFF}, {"l", CC_Z80_HL, 0, 0xFF}, {"bc", CC_Z80_BC, 0, 0xFFFF},
    {"de", CC_Z80_DE, 0, 0xFFFF}, {"hl", CC_Z80_HL, 0, 0xFFFF}, {"ix", CC_Z80_IX, 0, 0xFFFF},
    {"iy", CC_Z80_IY, 0, 0xFFFF}, {"sp", CC_SP, 0, 0xFFFF}, {"carry", CC_Z80_AF, 0, 1}, {0},
};
// clang-format on

static const char *const level_names[] = {"start.x",    "start.y",    "start.col", "start.row",
                                          "level.cols", "level.rows", nullptr};
static const char *const functions[] = {"byte", "word", "port", "sbyte", "sword", nullptr};

struct cc_expression {
    kind kind;
    int64_t value;        // a number, or a register's index
    uint32_t shift, mask; // bit field to extract from a register or from the buttons
    const cc_expression *operands[3];
};

typedef struct parser {
    cc_expression_scope *scope;
    const char *text, *cursor;
    uint32_t remaining_nodes; // node budget; also bounds the recursion depth
    GError **error;
} parser;

static const cc_expression *parse_conditional(parser *state);

static const cc_expression *new_node(const parser *state, cc_expression node) {
    cc_expression *copy = g_memdup2(&node, sizeof node);
    g_ptr_array_add(state->scope->owned, copy);
    return copy;
}

static bool consume_token(parser *state, const char *token) {
    state->cursor += strspn(state->cursor, " \t");
    if (!g_str_has_prefix(state->cursor, token))
        return false;
    state->cursor += strlen(token);
    return true;
}

static const cc_expression *fail_expected(const parser *state, const char *what) {
    cc_fail(state->error, "expected %s %s%.30s%s in '%.80s'", what, *state->cursor ? "at '" : "at the end",
            state->cursor, *state->cursor ? "'" : "", state->text);
    return nullptr;
}

static const cc_expression *parse_group(parser *state) {
    const cc_expression *inside = parse_conditional(state);
    return !inside || consume_token(state, ")") ? inside : fail_expected(state, "')'");
}

static const cc_expression *parse_register(const parser *state, const char *name) {
    g_autoptr(GString) known = g_string_new(nullptr);
    state->scope->uses_registers = true;
    for (const register_field *it = cc_is_z80(state->scope->system) ? z80_registers : m6502_registers;
         it->name; it++) {
        if (cc_token_equals(name, it->name))
            return new_node(state, (cc_expression){REGISTER, it->index, it->shift, .mask = it->mask});
        g_string_append_printf(known, " cpu.%s", it->name);
    }
    cc_fail(state->error, "this CPU has no register '%s'; it has%s", name, known->str);
    return nullptr;
}

static const cc_expression *parse_button(const parser *state, kind button_kind, const char *name) {
    cc_expression_scope *scope = state->scope;
    const int32_t bit = cc_token_find(scope->buttons, name);
    if (!scope->has_buttons || (bit < 0 && !cc_token_equals(name, "all"))) {
        g_autofree char *known = g_strjoinv(", ", (char **)scope->buttons);
        cc_fail(state->error,
                scope->has_buttons
                    ? "there is no button '%s'; write all, or one of %s"
                    : "button '%s' cannot be read here; the buttons (%s) are available only during a frame",
                name, known);
        return nullptr;
    }
    const cc_expression button = {button_kind, 0, (uint32_t)MAX(bit, 0), .mask = bit < 0 ? UINT32_MAX : 1};
    *(button_kind == HELD ? &scope->held_bits : &scope->pressed_bits) |= button.mask << button.shift;
    return new_node(state, button);
}

static const char *skip_prefix(const char *name, const char *prefix) {
    return g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : nullptr;
}

static const cc_expression *parse_name(parser *state, const char *name) {
    const int32_t function = cc_token_find(functions, name);
    if (function >= 0 && consume_token(state, "(")) {
        const cc_expression *address = parse_group(state);
        return address ? new_node(state, (cc_expression){BYTE + function, .operands = {address}}) : nullptr;
    }
    if (skip_prefix(name, "cpu."))
        return parse_register(state, skip_prefix(name, "cpu."));
    if (skip_prefix(name, "held.") || skip_prefix(name, "pressed."))
        return parse_button(state, skip_prefix(name, "held.") ? HELD : PRESSED, strchr(name, '.') + 1);
    const int32_t level_index = cc_token_find(level_names, name);
    if (level_index >= 0 && state->scope->has_level)
        return new_node(state, (cc_expression){.kind = START_X + level_index});
    int64_t value = 0;
    if (level_index >= 0)
        cc_fail(state->error, "%s cannot be read here: no level is loaded yet", name);
    else if (cc_symbols_find(state->scope->symbols, name, &value, state->error))
        return new_node(state, (cc_expression){SYMBOL, .value = value});
    return nullptr;
}

static const cc_expression *parse_operand(parser *state) {
    if (!state->remaining_nodes--) {
        cc_fail(state->error, "the expression is over the limit of %d terms", MAX_NODES);
        return nullptr;
    }
    if (consume_token(state, "("))
        return parse_group(state);
    static const char *const unary_tokens[] = {"-", "!", "~"};
    for (size_t i = 0; i < G_N_ELEMENTS(unary_tokens); i++) {
        if (consume_token(state, unary_tokens[i])) {
            const cc_expression *operand = parse_operand(state);
            return operand ? new_node(state, (cc_expression){(kind)(NEGATE + i), .operands = {operand}})
                           : nullptr;
        }
    }
    const char *start = state->cursor;
    int64_t value = 0;
    const char *end = cc_scan_number(start, &value);
    if (end) {
        state->cursor = end;
        return new_node(state, (cc_expression){NUMBER, .value = value});
    }
    while (!g_ascii_isdigit(*start) && *state->cursor &&
           (g_ascii_isalnum(*state->cursor) || strchr("_.@", *state->cursor)))
        state->cursor++;
    g_autofree char *name = g_strndup(start, (size_t)(state->cursor - start));
    return *name ? parse_name(state, name) : fail_expected(state, "a number or a name");
}

static const cc_expression *parse_operators(parser *state, int32_t precedence) {
    const cc_expression *left = parse_operand(state);
    while (left) {
        const char *before = state->cursor;
        size_t i = 0;
        while (i < G_N_ELEMENTS(operators) && !consume_token(state, operators[i].token))
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].precedence < precedence) {
            state->cursor = before;
            break;
        }
        const cc_expression *right = parse_operators(state, operators[i].precedence + 1);
        left = right ? new_node(state, (cc_expression){(kind)(LOGICAL_OR + i), .operands = {left, right}})
                     : nullptr;
    }
    return left;
}

static const cc_expression *parse_conditional(parser *state) {
    const cc_expression *condition = parse_operators(state, 1);
    if (!condition || !consume_token(state, "?"))
        return condition;
    const cc_expression *if_true = parse_conditional(state);
    const cc_expression *if_false = !if_true                    ? nullptr
                                    : consume_token(state, ":") ? parse_conditional(state)
                                                                : fail_expected(state, "':'");
    return if_false
               ? new_node(state, (cc_expression){CONDITIONAL, .operands = {condition, if_true, if_false}})
               : nullptr;
}

const cc_expression *cc_expression_parse(cc_expression_scope *scope, const char *text, GError **error) {
    parser state = {scope, text, text, MAX_NODES, error};
    const cc_expression *root = parse_conditional(&state);
    return root && consume_token(&state, "") && *state.cursor ? fail_expected(&state, "an operator") : root;
}

// Applies a binary operator. Arithmetic wraps on overflow.
static int64_t apply_operator(kind operation, int64_t a, int64_t b) {
    // clang-format off
    switch (operation) {
    case LOGICAL_OR: return a || b;
    case LOGICAL_AND: return a && b;
    case SHIFT_LEFT: return (int64_t)((uint64_t)a << (b & 63));
    case SHIFT_RIGHT: return a >> (b & 63);
    case EQUAL: return a == b;
    case NOT_EQUAL: return a != b;
    case LESS_EQUAL: return a <= b;
    case GREATER_EQUAL: return a >= b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case AND: return a & b;
    case LESS: return a < b;
    case GREATER: return a > b;
    case ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case SUBTRACT: return (int64_t)((uint64_t)a - (uint64_t)b);
    case MULTIPLY: return (int64_t)((uint64_t)a * (uint64_t)b);
    case DIVIDE: return b == -1 ? (int64_t)(0 - (uint64_t)a) : b ? a / b : 0;
    default: return b && b != -1 ? a % b : 0;
    }
    // clang-format on
}

static uint32_t read_memory(const cc_evaluation_context *context, int64_t address, bool is_word) {
    uint8_t (*read)(cc_computer *, uint16_t) = context->is_observing ? cc_computer_observe : cc_computer_peek;
    return read(context->computer, (uint16_t)address) |
           (is_word ? (uint32_t)read(context->computer, (uint16_t)((uint16_t)address + 1)) << 8 : 0);
}

int64_t cc_expression_evaluate(const cc_expression *node, const cc_evaluation_context *context) {
    if (!node || node->kind <= SYMBOL)
        return node ? node->value : 0;
    const cc_level *level = context->level;
    const int64_t a = cc_expression_evaluate(node->operands[0], context);
    // clang-format off
    switch (node->kind) {
    case HELD: return context->buttons >> node->shift & node->mask;
    case PRESSED: return context->pressed >> node->shift & node->mask;
    case START_X: return level->start_x;
    case START_Y: return level->start_y;
    case START_COL: return level->start_x / level->tile_w;
    case START_ROW: return (level->start_y - 1) / level->tile_h;
    case COLS: return level->cols;
    case ROWS: return level->rows;
    case REGISTER: return context->computer->bus.registers.values[node->value] >> node->shift & node->mask;
    case BYTE: return read_memory(context, a, false);
    case WORD: return read_memory(context, a, true);
    case PORT: return context->computer->ports[(uint8_t)a];
    case SIGNED_BYTE: return (int8_t)read_memory(context, a, false);
    case SIGNED_WORD: return (int16_t)read_memory(context, a, true);
    case NEGATE: return apply_operator(SUBTRACT, 0, a);
    case NOT: return !a;
    case INVERT: return ~a;
    case CONDITIONAL: return cc_expression_evaluate(node->operands[a ? 1 : 2], context);
    default: return apply_operator(node->kind, a, cc_expression_evaluate(node->operands[1], context));
    }
    // clang-format on
}

bool cc_expression_is_symbol(const cc_expression *node) {
    return node->kind == SYMBOL;
}

bool cc_expression_is_lvalue(const cc_expression *node) {
    return node->kind >= REGISTER && node->kind <= SIGNED_WORD;
}

static bool is_word(const cc_expression *node) {
    return node->kind == WORD || node->kind == SIGNED_WORD;
}

void cc_expression_assign(const cc_expression *lvalue, int64_t value, const cc_evaluation_context *context) {
    cc_bus *bus = &context->computer->bus;
    const uint16_t address = (uint16_t)cc_expression_evaluate(lvalue->operands[0], context);
    if (lvalue->kind == REGISTER) {
        uint16_t *register_value = &bus->registers.values[lvalue->value];
        *register_value = (uint16_t)((*register_value & ~(lvalue->mask << lvalue->shift)) |
                                     (value & lvalue->mask) << lvalue->shift);
    } else if (lvalue->kind == PORT) {
        context->computer->ports[(uint8_t)address] = (uint8_t)value;
    } else {
        cc_bus_write(bus, address, (uint8_t)value);
        if (is_word(lvalue))
            cc_bus_write(bus, (uint16_t)(address + 1), (uint8_t)(value >> 8));
    }
}

bool cc_expression_is_constant(const cc_expression *node) {
    return !node || node->kind <= SYMBOL ||
           (node->kind >= NEGATE && cc_expression_is_constant(node->operands[0]) &&
            cc_expression_is_constant(node->operands[1]) && cc_expression_is_constant(node->operands[2]));
}

int32_t cc_expression_get_constant_word(const cc_expression *node) {
    const int64_t value =
        cc_expression_is_constant(node) ? cc_expression_evaluate(node, &(cc_evaluation_context){0}) : -1;
    return value >= 0 && value <= UINT16_MAX ? (int32_t)value : -1;
}

bool cc_expression_get_address_range(const cc_expression *node, cc_address_range *range) {
    if (!cc_expression_is_lvalue(node) || node->kind == REGISTER || node->kind == PORT ||
        !cc_expression_is_constant(node->operands[0]))
        return false;
    range->from = (uint16_t)cc_expression_evaluate(node->operands[0], &(cc_evaluation_context){0});
    range->until = MIN(range->from + 1 + is_word(node), CC_MEMORY_SIZE);
    return true;
}
