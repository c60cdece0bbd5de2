// Links repeatedly, and reads the undefined symbols of each attempt from the linker's error message. The
// message does not distinguish functions from variables, so no stub is generated. Each such symbol is placed
// in memory where the emulator traps every access.
#include "sim/machine/cross_link.h"

#include "sim/machine/target_memory.h"
#include "sim/support/text.h"

#include <string.h>

constexpr int32_t ZERO_PAGE_END = 0x100;
constexpr int32_t ZERO_PAGE_SYMBOL_BYTES = 2; // size of a pointer

typedef struct linker {
    const cc_cross_job *job;
    const char *object_path, *library_path;
    bool *is_source_used; // by index in the spec's `sources`: true if compilation was attempted
} linker;

// `definitions` are the linker options that define symbols, or nullptr.
static bool run_linker(const linker *self, char **definitions, GError **error) {
    const cc_cross_job *job = self->job;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (definitions)
        g_strv_builder_addv(builder, (const char **)definitions);
    g_strv_builder_add(builder, self->object_path);
    if (g_file_test(self->library_path, G_FILE_TEST_EXISTS))
        g_strv_builder_add(builder, self->library_path);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    g_autofree char *image_path = g_build_filename(job->directory, job->toolchain.image_name, nullptr);
    return cc_toolchain_run(&job->toolchain, job->toolchain.link,
                            &(cc_toolchain_arguments){nullptr, image_path, job->directory, flags}, error);
}

// Returns the distinct matches of group 1 of `pattern`, which may be nullptr, in `message`.
static GPtrArray *find_symbols(const char *pattern, const char *message) {
    GPtrArray *symbols = g_ptr_array_new_with_free_func(g_free);
    if (!pattern)
        return symbols;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(regex, message, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *symbol = g_match_info_fetch(match, 1);
        if (!g_ptr_array_find_with_equal_func(symbols, symbol, g_str_equal, nullptr))
            g_ptr_array_add(symbols, g_steal_pointer(&symbol));
    }
    return symbols;
}

// Both compilers prefix a C identifier with an underscore.
static const char *get_c_name(const char *symbol) {
    return symbol + (*symbol == '_');
}

static bool mentions_any_symbol(const cc_cross_job *job, const char *path, const GPtrArray *symbols) {
    const char *override = g_tree_lookup(job->overrides, path);
    g_autofree char *text = override ? g_strdup(override) : cc_file_read(path, nullptr, nullptr);
    for (uint32_t i = 0; text && i < symbols->len; i++)
        if (strstr(text, get_c_name(symbols->pdata[i])))
            return true;
    return false;
}

// Compiles each unused source that contains one of `symbols`, and adds it to the library, from which the
// linker extracts only the referenced objects. A source that the 8-bit compiler rejects is host-only code,
// and is skipped.
static bool add_sources_to_library(const linker *self, const GPtrArray *symbols, bool *has_added,
                                   GError **error) {
    const cc_cross_job *job = self->job;
    *has_added = false;
    for (uint32_t i = 1; i < job->spec->sources->len; i++) { // source 0 is the adapter
        g_autofree char *path = g_canonicalize_filename(job->spec->sources->pdata[i], nullptr);
        g_ptr_array_add(job->inputs, g_strdup(path));
        if (self->is_source_used[i] || !mentions_any_symbol(job, path, symbols))
            continue;
        self->is_source_used[i] = true;
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        g_ptr_array_add(files, path);
        g_autofree char *name = g_strdup_printf("source%u%s", i, job->toolchain.object_extension);
        if (!cc_cross_compile(job, files, "", name, nullptr))
            continue;
        g_autofree char *object_path = g_build_filename(job->directory, name, nullptr);
        if (!cc_toolchain_run(
                &job->toolchain, job->toolchain.archive,
                &(cc_toolchain_arguments){object_path, self->library_path, job->directory, nullptr}, error))
            return false;
        *has_added = true;
    }
    return true;
}

// Divides the trap area equally among `symbols`, since their sizes are unknown, and links. Symbols that are
// also in `zero_page_symbols`, which may be nullptr, are allocated at the end of the zero page instead.
static bool link_with_traps(const linker *self, const GPtrArray *symbols, GPtrArray *zero_page_symbols,
                            GString *undefined_symbols, GError **error) {
    const int32_t stride = (CC_TARGET_WINDOW_END - CC_TARGET_TRAP_AREA) / (int32_t)symbols->len;
    if (!stride)
        return cc_fail(error, "%u symbols are undefined; the maximum is %d", symbols->len,
                       CC_TARGET_WINDOW_END - CC_TARGET_TRAP_AREA);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_string_truncate(undefined_symbols, 0);
    int32_t zero_page_address = ZERO_PAGE_END;
    for (uint32_t i = 0; i < symbols->len; i++) {
        const char *symbol = symbols->pdata[i];
        cc_address_range range = {CC_TARGET_TRAP_AREA + (int32_t)i * stride,
                                  CC_TARGET_TRAP_AREA + (int32_t)(i + 1) * stride};
        if (zero_page_symbols &&
            g_ptr_array_find_with_equal_func(zero_page_symbols, symbol, g_str_equal, nullptr)) {
            range = (cc_address_range){zero_page_address - ZERO_PAGE_SYMBOL_BYTES, zero_page_address};
            zero_page_address = range.from;
        }
        if (range.from < 0)
            return cc_fail(error, "the undefined zero-page symbols do not fit in the zero page");
        g_autofree char *option =
            g_strdup_printf("%s%s=0x%04X", self->job->toolchain.define_symbol, symbol, range.from);
        g_auto(GStrv) tokens = g_strsplit(option, " ", -1);
        g_strv_builder_addv(builder, (const char **)tokens);
        g_string_append_printf(undefined_symbols, "%s %d %d\n", get_c_name(symbol), range.from, range.until);
    }
    g_auto(GStrv) definitions = g_strv_builder_end(builder);
    return run_linker(self, definitions, error);
}

static bool link_with_undefined_symbols(const linker *self, const GPtrArray *symbols,
                                        GString *undefined_symbols, GError **error) {
    g_autoptr(GError) link_error = nullptr;
    if (link_with_traps(self, symbols, nullptr, undefined_symbols, &link_error))
        return true;
    g_autoptr(GPtrArray) zero_page_symbols =
        find_symbols(self->job->toolchain.zero_page_pattern, link_error->message);
    if (zero_page_symbols->len)
        return link_with_traps(self, symbols, zero_page_symbols, undefined_symbols, error);
    g_propagate_error(error, g_steal_pointer(&link_error));
    return false;
}

bool cc_cross_link(const cc_cross_job *job, const char *object_name, GString *undefined_symbols,
                   GError **error) {
    g_autofree char *object_path = g_build_filename(job->directory, object_name, nullptr);
    g_autofree char *library_path = g_build_filename(job->directory, "sources.lib", nullptr);
    g_autofree bool *is_source_used = g_new0(bool, job->spec->sources->len);
    const linker self = {job, object_path, library_path, is_source_used};
    for (;;) {
        g_autoptr(GError) link_error = nullptr;
        if (run_linker(&self, nullptr, &link_error))
            return true;
        g_autoptr(GPtrArray) symbols = find_symbols(job->toolchain.undefined_pattern, link_error->message);
        if (!symbols->len) {
            g_propagate_error(error, g_steal_pointer(&link_error));
            return false;
        }
        bool has_added = false;
        if (!add_sources_to_library(&self, symbols, &has_added, error))
            return false;
        if (!has_added)
            return link_with_undefined_symbols(&self, symbols, undefined_symbols, error);
    }
}
