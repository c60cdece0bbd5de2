// Placeholders for a rule's undefined symbols. Each symbol is defined as the start of one slot in an
// inaccessible region, so that the address of a fault identifies the function or variable that was used.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CC_PLACEHOLDERS_SYMBOL "cc_placeholders"

constexpr size_t CC_PLACEHOLDER_SLOT_BYTES = 1 << 16;

/// Exported as CC_PLACEHOLDERS_SYMBOL by a library that has undefined symbols.
typedef struct cc_placeholder_table {
    uint8_t *start, *end;
    const char *names;         ///< One mangled name for each slot, separated by newlines.
    const char *rule_argument; ///< The RULE argument from which the library was built.
} cc_placeholder_table;
