// Runs a cross-compilation through the build cache. Its product is one file of three parts, separated by NUL
// bytes: the symbol file, the list of undefined symbols, and the image.
#include "sim/machine/cross_build.h"

#include "sim/machine/cross_link.h"
#include "sim/machine/target_memory.h"
#include "sim/rule/breaks.h"
#include "sim/rule/cache.h"
#include "sim/support/data_files.h"
#include "sim/support/string_list.h"

#include <string.h>

cc_ini *cc_cross_build_read_ini(GError **error) {
    g_autofree char *path = cc_get_data_path("sim/machine/data/target.ini");
    return cc_ini_read(path, error);
}

// SDCC's linker omits static functions. The assembler's `table` lists them as offsets within area 0, the
// code. Both `table` and the linker's symbols list main, which gives the address of that area.
static void append_static_functions(const char *table, GString *symbols) {
    g_autoptr(GRegex) row =
        g_regex_new("^ +0 (_\\w+) +([0-9A-F]+) G?R", G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    g_autofree char *offsets = g_regex_replace(row, table, -1, 0, "DEF \\1 0x\\2", 0, nullptr);
    g_autoptr(cc_symbols) linked = cc_symbols_new();
    g_autoptr(cc_symbols) assembled = cc_symbols_new();
    int64_t main_address = 0;
    int64_t main_offset = 0;
    if (!cc_symbols_parse(linked, symbols->str, "", nullptr) ||
        !cc_symbols_parse(assembled, offsets, "", nullptr) ||
        !cc_symbols_find(linked, "_main", &main_address, nullptr) ||
        !cc_symbols_find(assembled, "_main", &main_offset, nullptr))
        return;
    for (uint32_t offset = 0; offset < CC_MEMORY_SIZE; offset++) {
        const char *name = cc_symbols_get_name(assembled, (uint16_t)offset);
        if (name)
            g_string_append_printf(symbols, "%s = %jd\n", name,
                                   (intmax_t)(main_address - main_offset + offset));
    }
}

static bool write_product(const cc_cross_job *job, const GString *undefined_symbols, const char *product_path,
                          GError **error) {
    static const char *const symbol_extensions[] = {"lbl", "vs", "noi", "sym"};
    g_autoptr(GString) product = g_string_new("main.end = $A0FF\n"); // a user's compiler may write no symbols
    for (size_t i = 0; i < G_N_ELEMENTS(symbol_extensions); i++) {
        g_autofree char *path = g_strdup_printf("%s/image.%s", job->directory, symbol_extensions[i]);
        g_autofree char *text = cc_file_read(path, nullptr, nullptr);
        if (text && strstr(text, "ASxxxx Assembler"))
            append_static_functions(text, product);
        else if (text)
            g_string_append_printf(product, "%s\n", text);
    }
    size_t image_size = 0;
    g_autofree char *image_path = g_build_filename(job->directory, job->toolchain.image_name, nullptr);
    g_autofree char *image = cc_file_read(image_path, &image_size, nullptr);
    if (!image)
        return cc_fail(error, "the compiler succeeded but did not create the file {out}");
    g_string_append_c(product, '\0');
    g_string_append_len(product, undefined_symbols->str, (gssize)undefined_symbols->len + 1);
    g_string_append_len(product, image, (gssize)image_size);
    return cc_file_write(product_path, product->str, (gssize)product->len, error);
}

static bool compile_and_link(const cc_cross_job *job, GString *undefined_symbols, GError **error) {
    const cc_toolchain *toolchain = &job->toolchain;
    g_autofree char *driver_path = cc_get_data_path("sim/machine/data/driver.c");
    g_autofree char *driver = cc_text_read(driver_path, error);
    if (!driver)
        return false;
    if (!cc_toolchain_is_builtin(toolchain))
        return cc_cross_compile(job, job->spec->targets, driver, toolchain->image_name, error);

    g_ptr_array_add(job->inputs, g_strdup(driver_path));
    if (job->preprocessor->late_directories->len && toolchain->find_standard_directories &&
        !toolchain->find_standard_directories(job->directory, job->standard_directories, error))
        return false;
    g_autofree char *object_name = g_strconcat("image", toolchain->object_extension, nullptr);
    return cc_cross_compile(job, job->spec->targets, driver, object_name, error) &&
           cc_cross_link(job, object_name, undefined_symbols, error);
}

// A cc_cache_builder. `context` is a cc_cross_job with only its settings filled in.
static bool build_product(void *context, const char *temp_directory, const char *product_path,
                          GPtrArray *inputs, GError **error) {
    g_autoptr(GPtrArray) standard_directories = cc_strings_new();
    g_autoptr(GString) undefined_symbols = g_string_new(nullptr);
    cc_cross_job job = *(const cc_cross_job *)context;
    job.directory = temp_directory;
    job.standard_directories = standard_directories;
    job.inputs = inputs;
    if (compile_and_link(&job, undefined_symbols, error) &&
        write_product(&job, undefined_symbols, product_path, error))
        return true;
    g_prefix_error(error, "%s does not compile for the %s (without --cpu, cost gives work counts):\n",
                   job.spec->argument, job.toolchain.cpu);
    return false;
}

static bool check_targets(const cc_rule_spec *spec, const cc_toolchain *toolchain, GError **error) {
    bool has_step = false;
    for (uint32_t i = 0; i < spec->targets->len; i++) {
        const char *path = spec->targets->pdata[i];
        if (cc_toolchain_is_builtin(toolchain) && cc_get_source_language(path) == CC_LANGUAGE_CXX)
            return cc_fail(
                error,
                "%s is C++, and %s compiles only C. Name a C file with 'target =' under [rule], pass a C++ "
                "cross-compiler with --compiler, or describe your built binary under [machine]. Without "
                "--cpu, cost gives work counts",
                path, toolchain->package);
        g_autofree char *text = cc_file_read(path, nullptr, nullptr);
        has_step |= text && strstr(text, "cc_target_step");
    }
    return has_step ||
           cc_fail(
               error,
               "%s has no code for an 8-bit compiler: define cc_target_load, cc_target_step and "
               "cc_target_observe (see clipcheck_target.h) in a file named by 'target =' under [rule], or "
               "in the adapter under #ifdef CC_TARGET. Without --cpu, cost gives work counts",
               spec->argument);
}

// Appends `label` and then `strings` to `recipe`. If `are_paths`, each string that names an existing file is
// made absolute.
static void append_recipe_section(GPtrArray *recipe, const char *label, const GPtrArray *strings,
                                  bool are_paths) {
    g_ptr_array_add(recipe, g_strdup(label));
    for (uint32_t i = 0; i < strings->len; i++) {
        char *path = are_paths ? cc_cross_resolve_file(strings->pdata[i]) : nullptr;
        g_ptr_array_add(recipe, path ? path : g_strdup(strings->pdata[i]));
    }
}

static char *build_cached_product(cc_cross_job *job, const char *compiler, GError **error) {
    const cc_preprocessor_options *preprocessor = job->preprocessor;
    g_autoptr(GPtrArray) recipe = cc_strings_new();
    g_autofree char *include_directory = cc_get_data_path("sim/include");
    cc_strings_append(recipe, job->toolchain.compile, job->toolchain.link, include_directory);
    append_recipe_section(recipe, "macros", preprocessor->macros, false);
    append_recipe_section(recipe, "include directories", preprocessor->include_directories, false);
    append_recipe_section(recipe, "late directories", preprocessor->late_directories, false);
    append_recipe_section(recipe, "forced includes", preprocessor->forced_includes, true);
    append_recipe_section(recipe, "targets", job->spec->targets, true);
    append_recipe_section(recipe, "sources", job->spec->sources, true);
    cc_source_overrides_serialize(job->overrides, recipe);
    return cc_cache_get(compiler, recipe, ".target", build_product, job, error);
}

// Returns the contents of the product. A user's compiler may be a script or a service whose inputs cannot be
// traced, so its product is never cached.
static char *get_product(cc_cross_job *job, size_t *size, GError **error) {
    g_autofree char *compiler = cc_toolchain_find_compiler(&job->toolchain, error);
    if (!compiler)
        return nullptr;
    if (cc_toolchain_is_builtin(&job->toolchain)) {
        g_autofree char *path = build_cached_product(job, compiler, error);
        return path ? cc_file_read(path, size, error) : nullptr;
    }
    g_autoptr(cc_temp_directory) temp_directory = cc_temp_directory_new(error);
    g_autofree char *path = temp_directory ? g_build_filename(temp_directory, "product", nullptr) : nullptr;
    g_autoptr(GPtrArray) inputs = cc_strings_new();
    return path && build_product(job, temp_directory, path, inputs, error) ? cc_file_read(path, size, error)
                                                                           : nullptr;
}

static bool parse_undefined_symbols(const char *text, GArray *undefined_symbols) {
    g_auto(GStrv) tokens = cc_split_tokens(text, "\n");
    for (char **token = tokens; *token; token += 3) {
        cc_undefined_symbol symbol = {};
        if (!token[1] || !token[2] || !cc_token_parse_int(token[1], 0, CC_MEMORY_SIZE, &symbol.range.from) ||
            !cc_token_parse_int(token[2], 0, CC_MEMORY_SIZE, &symbol.range.until))
            return false;
        symbol.name = g_strdup(token[0]);
        g_array_append_val(undefined_symbols, symbol);
    }
    return true;
}

static bool load_product(const char *product, size_t size, const cc_toolchain *toolchain,
                         cc_machine_description *description, GError **error) {
    const char *end = product + size;
    const char *symbols_end = memchr(product, '\0', size);
    const char *undefined_end =
        symbols_end ? memchr(symbols_end + 1, '\0', (size_t)(end - symbols_end - 1)) : nullptr;
    if (!undefined_end || !parse_undefined_symbols(symbols_end + 1, description->undefined_symbols))
        return cc_fail(error, "the cached build of %s is corrupt; delete the build cache",
                       description->image_file);
    description->system = (cc_system)cc_token_find(cc_system_names, toolchain->cpu);
    if (!cc_symbols_parse(description->symbols, product, toolchain->image_name, error) ||
        !cc_image_add_file(&description->image, toolchain->image_name, (const uint8_t *)undefined_end + 1,
                           (size_t)(end - undefined_end - 1), toolchain->origin, error))
        return false;
    cc_image_mark_complete(&description->image);
    return cc_target_memory_check_layout(description, error);
}

bool cc_cross_build_compile(const cc_rule_spec *spec, const cc_rule_options *options,
                            cc_machine_description *description, GError **error) {
    g_autoptr(GTree) overrides = cc_source_overrides_new();
    g_autoptr(cc_preprocessor_options) preprocessor = cc_preprocessor_options_parse(spec->flags, error);
    cc_cross_job job = {.spec = spec, .preprocessor = preprocessor, .overrides = overrides};
    if (!preprocessor || !cc_toolchain_select(options->cpu, options->compiler, &job.toolchain, error) ||
        !check_targets(spec, &job.toolchain, error) ||
        (options->break_name && !cc_break_apply(spec, options->break_name, overrides, error)))
        return false;
    description->image_file = g_strdup_printf("%s, compiled for the %s,", spec->name, job.toolchain.cpu);
    size_t size = 0;
    g_autofree char *product = get_product(&job, &size, error);
    return product && load_product(product, size, &job.toolchain, description, error);
}
