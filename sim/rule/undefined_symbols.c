// Defines placeholders for a rule's undefined symbols, and recognizes the faults that using them causes.
#include "sim/rule/undefined_symbols.h"

#include "sim/process/fault_handler.h"
#include "sim/process/workers.h"
#include "sim/rule/stub_report.h"
#include "sim/support/string_list.h"
#include "sim/support/text.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static cc_undefined_symbol_policy current_policy;

char **cc_undefined_symbols_parse(const char *warnings, bool has_host_symbols) {
    g_autoptr(GRegex) reference =
        g_regex_new("undefined reference to [`']([^'\"\\\\\\n]+)'", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GRegex) host_symbol =
        g_regex_new("^__(asan|ubsan|sanitizer|sancov|afl)_", G_REGEX_RAW, 0, nullptr);
    GPtrArray *names = cc_strings_new();
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(reference, warnings, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!(has_host_symbols && g_regex_match(host_symbol, name, 0, nullptr)) &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    cc_strings_sort(names);
    return (char **)g_ptr_array_free(names, false);
}

static void append_label(GString *assembly, const char *name) {
    g_string_append_printf(assembly, ".globl \"%s\"\n.hidden \"%s\"\n\"%s\":\n", name, name, name);
}

static void append_string(GString *assembly, const char *label, const char *text) {
    g_autofree char *escaped = g_strescape(text, nullptr);
    append_label(assembly, label);
    g_string_append_printf(assembly, ".asciz \"%s\"\n", escaped);
}

bool cc_undefined_symbols_write_placeholders(const char *path, char **names, const char *rule_argument,
                                             GError **error) {
    g_autoptr(GString) assembly = g_string_new(".section .note.GNU-stack,\"\",%progbits\n.section .rodata\n");
    g_autofree char *name_list = g_strjoinv("\n", names);
    append_string(assembly, "cc_placeholder_names", name_list);
    append_string(assembly, "cc_placeholder_rule_argument", rule_argument);
    g_string_append_printf(assembly, ".section cc_placeholder_slots,\"aw\",%%nobits\n.balign %d\n",
                           getpagesize());
    append_label(assembly, "cc_placeholders_start");
    for (char **name = names; *name; name++) {
        append_label(assembly, *name);
        g_string_append_printf(assembly, ".zero %zu\n", CC_PLACEHOLDER_SLOT_BYTES);
    }
    append_label(assembly, "cc_placeholders_end");
    return cc_file_write_unsynced(path, assembly->str, (gssize)assembly->len, error);
}

// Returns the table of the loaded library that has a placeholder at `address`, or nullptr.
static const cc_placeholder_table *find_table(const uint8_t *address) {
    Dl_info library = {};
    void *handle = dladdr(address, &library) ? dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD) : nullptr;
    if (!handle)
        return nullptr;
    const cc_placeholder_table *table = dlsym(handle, CC_PLACEHOLDERS_SYMBOL);
    dlclose(handle);
    return table && address >= table->start && address < table->end ? table : nullptr;
}

static void on_access_fault(const void *address) {
    const cc_placeholder_table *table = find_table(address);
    if (!table)
        return;
    g_auto(GStrv) names = g_strsplit(table->names, "\n", -1);
    const char *name = names[(size_t)((const uint8_t *)address - table->start) / CC_PLACEHOLDER_SLOT_BYTES];
    if (current_policy == CC_UNDEFINED_SYMBOL_IS_ERROR && cc_is_worker())
        cc_worker_fail("%s", cc_format_stub_report(table->rule_argument, names, name));
    cc_rule_fault.violated = 0;
    cc_fault_record(CC_CRASH, "undefined-symbol", "it used %s, which is not defined", name);
}

void cc_undefined_symbols_set_policy(cc_undefined_symbol_policy policy) {
    current_policy = policy;
}

void cc_undefined_symbols_install_hook(void) {
    cc_fault_handler_set_access_hook(on_access_fault);
}
