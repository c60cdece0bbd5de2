// The expressions of a machine's .ini: C's operators over numbers, symbols, memory, registers, the buttons
// and the level.
#pragma once

#include "clipcheck.h"
#include "sim/machine/computer_state.h"

typedef struct cc_expression cc_expression;

/// The names available to expressions, and a record of which inputs the parsed expressions use.
typedef struct cc_expression_scope {
    cc_system system;
    const cc_symbols *symbols;
    const char *const *buttons;
    GPtrArray *owned; // owns the expression nodes

    bool has_level, has_buttons; // whether level and button terms are allowed
    bool uses_registers;
    uint32_t held_bits, pressed_bits;
} cc_expression_scope;

/// The inputs of an evaluation.
typedef struct cc_evaluation_context {
    cc_computer *computer;
    const cc_level *level;
    uint32_t buttons, pressed;
    bool is_observing; // whether memory reads use cc_computer_observe
} cc_evaluation_context;

const cc_expression *cc_expression_parse(cc_expression_scope *scope, const char *text, GError **error);

/// Evaluates `node`. Returns 0 for a nullptr node, and division by 0 yields 0.
int64_t cc_expression_evaluate(const cc_expression *node, const cc_evaluation_context *context);

/// Returns true if `node` contains only numbers, symbols and operators.
bool cc_expression_is_constant(const cc_expression *node);

/// Returns the value of `node` if it is a constant from 0 to $FFFF, or -1 otherwise.
int32_t cc_expression_get_constant_word(const cc_expression *node);

/// Returns true if `node` is a bare symbol name.
bool cc_expression_is_symbol(const cc_expression *node);

/// Returns true if `node` is assignable: byte(), word(), port() or a register.
bool cc_expression_is_lvalue(const cc_expression *node);
void cc_expression_assign(const cc_expression *lvalue, int64_t value, const cc_evaluation_context *context);

/// Sets `range` to the memory that a byte() or word() with a constant address refers to. Returns false for
/// any other expression.
bool cc_expression_get_address_range(const cc_expression *node, cc_address_range *range);
