// Parses symbol files, and looks symbols up by name or address.
#include "sim/machine/symbols.h"

#include "sim/cpu/bus.h"

#include <string.h>

enum { MAX_SYMBOL_DISTANCE = 0x1000, MAX_SUGGESTIONS = 5 };

typedef struct symbol {
    int64_t value;
    bool ambiguous; // defined more than once, with different values
    char name[];
} symbol;

struct cc_symbols {
    GHashTable *by_name;
    const symbol *by_address[CC_MEMORY_SIZE];
};

cc_symbols *cc_symbols_new(void) {
    cc_symbols *symbols = g_new0(cc_symbols, 1);
    symbols->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    return symbols;
}

void cc_symbols_free(cc_symbols *symbols) {
    if (symbols)
        g_hash_table_unref(symbols->by_name);
    g_free(symbols);
}

static const char *scan_digits(const char *text, const char *end, int32_t base, int64_t *value) {
    *value = 0;
    for (const char *c = text; c < end; c++) {
        const int32_t digit = g_ascii_xdigit_value(*c);
        *value = *value * base + digit;
        if (digit < 0 || digit >= base || *value > UINT32_MAX)
            return nullptr;
    }
    return end > text ? end : nullptr;
}

const char *cc_scan_number(const char *text, int64_t *value) {
    const bool has_sigil = *text && strchr("$#%", *text);
    const char *end = text + has_sigil;
    while (g_ascii_isalnum(*end))
        end++;
    if (has_sigil)
        return scan_digits(text + 1, end, *text == '%' ? 2 : 16, value);
    if (!g_ascii_isdigit(*text))
        return nullptr;
    if (g_ascii_tolower(end[-1]) == 'h')
        return scan_digits(text, end - 1, 16, value) ? end : nullptr;
    const bool is_hex = text[0] == '0' && g_ascii_tolower(text[1]) == 'x';
    return scan_digits(text + (is_hex ? 2 : 0), end, is_hex ? 16 : 10, value);
}

// Recognizes tool-generated names such as __BSS_RUN__, LOCAL-MACRO_SYMBOL-0002 and L00A4.
static bool is_generated_name(const char *name) {
    return strstr(name, "__") || strchr(name, '-') || *name == '@' || *name == '.' ||
           (*name == 'L' && strlen(name) == 5 && strspn(name + 1, "0123456789ABCDEF") == 4);
}

static void add_symbol(cc_symbols *symbols, const char *name, int64_t value) {
    symbol *entry = g_hash_table_lookup(symbols->by_name, name);
    if (entry) {
        entry->ambiguous |= entry->value != value;
    } else {
        entry = g_malloc0(sizeof *entry + strlen(name) + 1);
        entry->value = value;
        memcpy(entry->name, name, strlen(name));
        g_hash_table_insert(symbols->by_name, entry->name, entry);
    }
    if (value < CC_MEMORY_SIZE && !symbols->by_address[value] && !is_generated_name(name))
        symbols->by_address[value] = entry;
}

static bool is_number(const char *token, int64_t *value) {
    const char *end = cc_scan_number(token, value);
    return end && !*end;
}

// Returns the name that the line's `tokens` define and sets `value`, or returns nullptr.
static const char *parse_definition(char **tokens, int64_t *value) {
    const uint32_t count = g_strv_length(tokens);
    if (count >= 3 && cc_token_equals(tokens[0], "al")) {
        const char *digits = tokens[count > 3 && strlen(tokens[1]) == 1 ? 2 : 1];
        const char *name = tokens[digits == tokens[1] ? 2 : 3];
        digits += *digits == '$';
        return scan_digits(digits, strchr(digits, 0), 16, value) ? name + (*name == '.') : nullptr;
    }
    static const char *const keywords[] = {"def", ".label", ".const", ".var", nullptr};
    if (count >= 3 && cc_token_find(keywords, tokens[0]) >= 0 && is_number(tokens[2], value))
        return tokens[1];
    if (count >= 3 && (cc_token_equals(tokens[1], "equ") || cc_token_equals(tokens[1], ".equ")))
        return is_number(tokens[2], value) ? tokens[0] : nullptr;
    return count == 2 && is_number(tokens[1], value) ? tokens[0] : nullptr;
}

bool cc_symbols_parse(cc_symbols *symbols, const char *text, const char *file, GError **error) {
    bool any = false;
    g_auto(cc_lines) lines = cc_lines_open(text, file, 1);
    for (const char *line; (line = cc_lines_next(&lines));) {
        g_auto(GStrv) tokens = cc_split_tokens(line, "=:{");
        int64_t value = 0;
        const char *name = parse_definition(tokens, &value);
        if (name)
            add_symbol(symbols, name, value);
        any |= name != nullptr;
    }
    return any ||
           cc_fail_at(error, file, 1,
                      "no symbol definition found; expected lines such as 'al 0801 .name', 'name = $0801', "
                      "'.label name=$0801', 'name EQU 08000H' or 'DEF _name 0x8000'");
}

static bool fail_unknown_symbol(const cc_symbols *symbols, const char *name, GList *names, GError **error) {
    if (!g_hash_table_size(symbols->by_name))
        return cc_fail(error, "unknown symbol '%s'; name a file with 'symbols =' under [machine]", name);
    g_autoptr(GString) suggestions = g_string_new(nullptr);
    uint32_t count = 0;
    for (; names && count < MAX_SUGGESTIONS; names = names->next) {
        const char *other = names->data;
        if (strstr(other, name) || g_ascii_strncasecmp(other + (*other == '_'), name, 3) == 0)
            g_string_append_printf(suggestions, "%s%s", count++ ? ", " : "; the symbol file has ", other);
    }
    return cc_fail(error, "unknown symbol '%s'%s", name,
                   count ? suggestions->str : "; export it to the symbol file, or write its address");
}

bool cc_symbols_find(const cc_symbols *symbols, const char *name, int64_t *value, GError **error) {
    g_autofree char *c_name = g_strconcat("_", name, nullptr);
    const symbol *entry = g_hash_table_lookup(symbols->by_name, name);
    if (!entry)
        entry = g_hash_table_lookup(symbols->by_name, c_name);
    if (!entry) {
        g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(symbols->by_name), (GCompareFunc)strcmp);
        uint32_t matches = 0;
        for (const GList *other = names; other; other = other->next)
            if (cc_token_equals(other->data, name) && ++matches)
                entry = g_hash_table_lookup(symbols->by_name, other->data);
        if (matches != 1)
            return fail_unknown_symbol(symbols, name, names, error);
    }
    *value = entry->value;
    return !entry->ambiguous || cc_fail(error, "the symbol '%s' has several values; write its address", name);
}

const char *cc_symbols_get_name(const cc_symbols *symbols, uint16_t address) {
    return symbols->by_address[address] ? symbols->by_address[address]->name : nullptr;
}

const char *cc_symbols_find_nearest(const cc_symbols *symbols, uint16_t address, uint32_t *distance) {
    for (*distance = 0; *distance <= address; ++*distance)
        if (symbols->by_address[address - *distance])
            return symbols->by_address[address - *distance]->name;
    return nullptr;
}

cc_address_text cc_symbols_describe_address(const cc_symbols *symbols, uint16_t address) {
    cc_address_text out;
    uint32_t distance = 0;
    const char *name = cc_symbols_find_nearest(symbols, address, &distance);
    if (!name || distance >= MAX_SYMBOL_DISTANCE)
        g_snprintf(out.text, sizeof out.text, "$%04X", address);
    else if (distance)
        g_snprintf(out.text, sizeof out.text, "$%04X (%.40s+%u)", address, name, distance);
    else
        g_snprintf(out.text, sizeof out.text, "$%04X (%.40s)", address, name);
    return out;
}
