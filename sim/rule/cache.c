// The build cache. RECIPE.manifest lists the inputs of a recipe's last build, and the product is named after
// the recipe and the state of those inputs.
#include "sim/rule/cache.h"

#include "sim/process/deadline.h"
#include "sim/process/workers.h"
#include "sim/rule/cache_manifest.h"
#include "sim/support/data_files.h"
#include "sim/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr uint32_t MAX_BUILD_ATTEMPTS = 3;

// These environment variables have fixed values in traced programs, or affect only the format of diagnostics.
static const char *const ignored_variables[] = {"TMPDIR",  "PWD",      "LC_ALL", "LD_PRELOAD", "TERM",
                                                "COLUMNS", "NO_COLOR", "LANG",   "LANGUAGE",   nullptr};
static const char *const ignored_directories[] = {"/proc/", "/sys/", "/dev/null", "/dev/urandom"};

static char *get_log_path(const char *temp_directory) {
    return g_build_filename(temp_directory, "accesses", nullptr);
}

static bool append_to_log(const char *temp_directory, const char *records, size_t size, GError **error) {
    g_autofree char *path = get_log_path(temp_directory);
    FILE *log = fopen(path, "ae");
    const bool is_written = log && fwrite(records, 1, size, log) == size;
    return (log && fclose(log) == 0 && is_written) ||
           cc_fail(error, "%s: cannot write this file: %s", path, g_strerror(errno));
}

static off_t get_file_size(const char *path) {
    struct stat status = {};
    stat(path, &status);
    return status.st_size;
}

static char **create_traced_environment(const char *temp_directory, const char *log_path, int tracer) {
    // LD_PRELOAD cannot quote a path with a space or a colon, so it names an open descriptor.
    const char *inherited = g_getenv("LD_PRELOAD");
    g_autofree char *preload =
        g_strdup_printf("%s /proc/%d/fd/%d", inherited ? inherited : "", (int)getpid(), tracer);
    g_autofree char *directory = g_file_read_link("/proc/self/cwd", nullptr);
    const char *const settings[][2] = {{"LD_PRELOAD", preload},
                                       {CC_ACCESS_LOG_VARIABLE, log_path},
                                       {CC_ACCESS_DIRECTORY_VARIABLE, directory ? directory : ""},
                                       {"TMPDIR", temp_directory},
                                       {"LC_ALL", "C"}};
    char **environment = g_environ_unsetenv(g_get_environ(), "PWD");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], true);
    return environment;
}

bool cc_cache_run_traced(const char *temp_directory, const cc_subprocess *subprocess, GError **error) {
    g_autofree char *tracer_path = cc_get_data_path("lib/libcc_access_tracer.so");
    if (!append_to_log(temp_directory, "", 0, error))
        return false;
    const int tracer = open(tracer_path, O_RDONLY | O_CLOEXEC);
    if (tracer < 0)
        return cc_fail(error, "%s: %s", tracer_path, g_strerror(errno));
    g_autofree char *log_path = get_log_path(temp_directory);
    g_auto(GStrv) environment = create_traced_environment(temp_directory, log_path, tracer);
    cc_subprocess traced = *subprocess;
    traced.environment = environment;
    const off_t size_before = get_file_size(log_path);
    const bool succeeded = cc_subprocess_execute(&traced, error);
    close(tracer);
    // A statically linked program logs nothing. The append also fails if a full disk truncated the log.
    const char record[] = {get_file_size(log_path) == size_before ? CC_ACCESS_UNKNOWN : 0, 0};
    return append_to_log(temp_directory, record, sizeof record, succeeded ? error : nullptr) && succeeded;
}

static bool is_ignored_access(const char *record, const char *temp_directory) {
    if (*record == CC_ACCESS_VARIABLE)
        return g_strv_contains(ignored_variables, record + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(ignored_directories); i++)
        if (g_str_has_prefix(record + 1, ignored_directories[i]))
            return true;
    return g_str_has_prefix(record + 1, temp_directory);
}

static cc_manifest *collect_inputs(const char *program, const char *temp_directory, const GPtrArray *paths) {
    cc_manifest *manifest = cc_manifest_new();
    cc_manifest_add(manifest, CC_ACCESS_FILE, program);
    for (uint32_t i = 0; i < paths->len; i++)
        if (!g_str_has_prefix(paths->pdata[i], temp_directory))
            cc_manifest_add(manifest, CC_ACCESS_FILE, paths->pdata[i]);
    g_autofree char *log_path = get_log_path(temp_directory);
    size_t size = 0;
    g_autofree char *log = cc_file_read(log_path, &size, nullptr);
    for (size_t offset = 0; offset < size; offset += strlen(log + offset) + 1)
        if (log[offset] && !is_ignored_access(log + offset, temp_directory))
            cc_manifest_add(manifest, log[offset], log + offset + 1);
    return manifest;
}

static GChecksum *digest_recipe(const char *program, const GPtrArray *recipe) {
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, (const guchar *)CC_VERSION, sizeof CC_VERSION);
    for (uint32_t i = 0; i <= recipe->len; i++) {
        const char *text = i < recipe->len ? recipe->pdata[i] : program;
        g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
    }
    return checksum;
}

// Returns the path in the cache for `recipe` and the current state of `manifest`, which may be nullptr.
static char *get_entry_path(const GChecksum *recipe, cc_manifest *manifest, const char *extension) {
    g_autoptr(GChecksum) checksum = g_checksum_copy(recipe);
    if (manifest)
        cc_manifest_digest(manifest, checksum);
    g_autofree char *name = g_strconcat(g_checksum_get_string(checksum), extension, nullptr);
    return cc_get_cache_path(name);
}

static bool store_product(const char *built, const char *product, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(built, &size, error);
    g_autofree char *directory = g_path_get_dirname(product);
    g_mkdir_with_parents(directory, 0777);
    if (bytes &&
        g_file_set_contents_full(product, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0777, error))
        return true;
    g_prefix_error(error, "cannot write to the build cache (set CLIPCHECK_CACHE to move it): ");
    return false;
}

// Sets `*manifest` to the inputs, whether or not the build succeeds.
static char *find_or_build(const char *program, const GPtrArray *recipe, const char *extension,
                           cc_cache_builder build, void *context, cc_manifest **manifest, GError **error) {
    g_autoptr(GChecksum) checksum = digest_recipe(program, recipe);
    g_autofree char *manifest_path = get_entry_path(checksum, nullptr, ".manifest");
    *manifest = cc_manifest_read(manifest_path);
    g_autofree char *product = *manifest ? get_entry_path(checksum, *manifest, extension) : nullptr;
    if (product && g_file_test(product, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&product);

    for (uint32_t attempt = 1;; attempt++) {
        g_autoptr(cc_temp_directory) temp_directory = cc_temp_directory_new(error);
        if (!temp_directory)
            return nullptr;
        g_autofree char *built = g_strconcat(temp_directory, "/product", extension, nullptr);
        g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
        const int64_t start_us = g_get_real_time();
        const bool is_built = build(context, temp_directory, built, inputs, error);
        cc_manifest_free(*manifest);
        *manifest = collect_inputs(program, temp_directory, inputs);
        if (!is_built)
            return nullptr;
        if (attempt == MAX_BUILD_ATTEMPTS) // an input keeps changing, so the product must not be reused
            cc_manifest_add(*manifest, CC_ACCESS_UNKNOWN, "");
        cc_replace_string(&product, get_entry_path(checksum, *manifest, extension));
        if (attempt == MAX_BUILD_ATTEMPTS || !cc_manifest_has_changed_since(*manifest, start_us))
            return store_product(built, product, error) && cc_manifest_write(*manifest, manifest_path, error)
                       ? g_steal_pointer(&product)
                       : nullptr;
    }
}

char *cc_cache_get(const char *program, const GPtrArray *recipe, const char *extension,
                   cc_cache_builder build, void *context, GError **error) {
    g_autoptr(cc_manifest) manifest = nullptr;
    const int64_t start_us = g_get_monotonic_time();
    char *product = find_or_build(program, recipe, extension, build, context, &manifest, error);
    if (!cc_is_worker()) // cold-cache builds are excluded from --time; mutant builds are included
        cc_deadline_postpone(g_get_monotonic_time() - start_us);
    return product;
}

char *cc_cache_get_nested(const char *outer_temp_directory, const char *program, const GPtrArray *recipe,
                          const char *extension, cc_cache_builder build, void *context, GPtrArray *inputs,
                          GError **error) {
    g_autoptr(cc_manifest) manifest = nullptr;
    g_autofree char *product = find_or_build(program, recipe, extension, build, context, &manifest, error);
    g_autoptr(GString) records = g_string_new(nullptr);
    if (manifest)
        cc_manifest_list_inputs(manifest, records, inputs);
    return append_to_log(outer_temp_directory, records->str, records->len, product ? error : nullptr)
               ? g_steal_pointer(&product)
               : nullptr;
}
