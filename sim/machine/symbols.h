// Symbol tables, parsed from the symbol files of assemblers, compilers and linkers.
#pragma once

#include "sim/support/text.h"

typedef struct cc_symbols cc_symbols;

cc_symbols *cc_symbols_new(void);
void cc_symbols_free(cc_symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_symbols, cc_symbols_free)

/// Adds the symbols defined in `text`, ignoring all other lines. Fails if no line defines a symbol.
bool cc_symbols_parse(cc_symbols *symbols, const char *text, const char *file, GError **error);

/// Looks up `name`: exactly, then with a C compiler's leading underscore, then case-insensitively. The error
/// for an unknown name suggests similar names.
bool cc_symbols_find(const cc_symbols *symbols, const char *name, int64_t *value, GError **error);

/// Returns the name of the symbol at `address`, or nullptr.
const char *cc_symbols_get_name(const cc_symbols *symbols, uint16_t address);

/// Returns the nearest symbol at or below `address` and sets `distance` to the offset from it. Returns
/// nullptr if there is none.
const char *cc_symbols_find_nearest(const cc_symbols *symbols, uint16_t address, uint32_t *distance);

/// An address formatted as "$0815 (walk+5)", or as "$0815" if no symbol is near.
typedef struct cc_address_text {
    char text[64];
} cc_address_text;
cc_address_text cc_symbols_describe_address(const cc_symbols *symbols, uint16_t address);

/// Parses 2049, $801, 0x801, #801, 801h or %101 at the start of `text`. Returns a pointer past the number, or
/// nullptr.
const char *cc_scan_number(const char *text, int64_t *value);
