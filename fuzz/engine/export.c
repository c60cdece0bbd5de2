// Writes a fuzz target that runs without clipcheck.
#include "fuzz/engine/export.h"

#include "fuzz/engine/target_build.h"
#include "fuzz/engine/target_interface.h"
#include "fuzz/generators/generator_set.h"
#include "sim/support/output_file.h"
#include "sim/support/subprocess.h"

#include <errno.h>
#include <sys/stat.h>

static constexpr int32_t SEED_COUNT = 16;

// Copies the file `from` to `directory`/`name`, or to the path `name` if `directory` is nullptr.
static bool copy_file(const char *from, const char *directory, const char *name, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(from, &size, error);
    g_autofree char *to = directory ? g_build_filename(directory, name, nullptr) : g_strdup(name);
    return bytes && cc_output_write(to, bytes, (gssize)size, error);
}

// Copies the shared libraries that `library` depends on, except glibc, which must match the host's loader.
static bool copy_libraries(const char *library, const char *parts_directory, GError **error) {
    g_autofree char *listing = nullptr;
    if (!cc_subprocess_run((const char *const[]){"ldd", library, nullptr}, &listing, error))
        return false;
    g_autoptr(GRegex) needed = g_regex_new("^\\t(?!lib(?:c|m|dl|rt|pthread)\\.so)([^/\\s]+) => (/.*) \\(0x",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(needed, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_auto(GStrv) found = g_match_info_fetch_all(match);
        if (!copy_file(found[2], parts_directory, found[1], error))
            return false;
    }
    return true;
}

// Writes an .ini with the rule's name, heap size and contract. The target needs no source files.
static bool write_rule(const cc_rule *rule, const char *name, const char *parts_directory, GError **error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text,
                    "[rule]\nname = %s\nadapter = " CC_TARGET_UNINSTRUMENTED_FILE "\nheap = %d\n[contract]\n",
                    name, rule->spec->heap_mb);
    const cc_ini *ini = rule->spec->ini;
    for (uint32_t i = 0; ini && i < ini->count; i++)
        if (g_str_equal(ini->entries[i].section, "contract") && !g_str_equal(ini->entries[i].key, "off"))
            g_string_append_printf(text, "%s = %s\n", ini->entries[i].key, ini->entries[i].value);
    g_string_append(text, "off =");
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        if (rule->off & CC_BIT(property))
            g_string_append_printf(text, " %s", cc_property_get_name(property));
    g_string_append_c(text, '\n');
    g_autofree char *path = g_build_filename(parts_directory, CC_TARGET_RULE_FILE, nullptr);
    return cc_output_write(path, text->str, -1, error);
}

static bool write_parts(const cc_rule *rule, const cc_fuzz_target *target, const char *name,
                        const char *parts_directory, GError **error) {
    g_autofree char *core = cc_fuzz_get_core_path();
    return copy_file(core, parts_directory, CC_TARGET_CORE_FILE, error) &&
           copy_libraries(core, parts_directory, error) &&
           copy_file(target->library, parts_directory, CC_TARGET_LIBRARY_FILE, error) &&
           copy_file(rule->library, parts_directory, CC_TARGET_UNINSTRUMENTED_FILE, error) &&
           copy_libraries(rule->library, parts_directory, error) &&
           copy_libraries(target->program, parts_directory, error) &&
           write_rule(rule, name, parts_directory, error);
}

static bool write_seeds(cc_rule *rule, const char *directory, GError **error) {
    g_autoptr(cc_generator_set) generators = cc_generator_set_open(rule, error);
    cc_random random = {1};
    for (int32_t i = 0; generators && i < SEED_COUNT; i++) {
        cc_fuzz_input seed;
        cc_generator_set_generate(generators, &random, &seed);
        g_autofree char *path = g_strdup_printf("%s/%02d", directory, i);
        if (!cc_output_write(path, seed.bytes, (gssize)seed.size, error))
            return false;
    }
    return generators != nullptr;
}

// Writes PROGRAM_seed_corpus.zip and PROGRAM.options. ClusterFuzzLite enables leak detection by default, but
// a case that a fault aborts always leaks.
static bool write_clusterfuzz_files(const cc_exported_target *exported, GError **error) {
    g_autofree char *zip = cc_program_find("zip", "zip", error);
    g_autofree char *archive = g_strconcat(exported->program, "_seed_corpus.zip", nullptr);
    g_autofree char *options_path = g_strconcat(exported->program, ".options", nullptr);
    g_autofree char *options = g_strdup_printf(
        "[libfuzzer]\nmax_len = %d\ndetect_leaks = 0\n\n[asan]\ndetect_leaks = 0\n", CC_MAX_FUZZ_INPUT_BYTES);
    g_autoptr(cc_temp_directory) temp_directory = zip ? cc_temp_directory_new(error) : nullptr;
    if (!temp_directory)
        return false;
    g_autofree char *temp_archive = g_build_filename(temp_directory, "seeds.zip", nullptr);
    const char *const argv[] = {zip,          "--quiet",       "--junk-paths", "--recurse-paths",
                                temp_archive, exported->seeds, nullptr};
    return cc_subprocess_run(argv, nullptr, error) && copy_file(temp_archive, nullptr, archive, error) &&
           cc_output_write(options_path, options, -1, error);
}

static bool write_program(const cc_fuzz_target *target, const char *directory, const char *name,
                          GError **error) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return copy_file(target->program, directory, name, error) &&
           (chmod(path, 0755) == 0 ||
            cc_fail(error, "%s: cannot make the file executable: %s", path, g_strerror(errno)));
}

// ClusterFuzzLite sets $SANITIZER, and rejects a target that contains the runtime of another sanitizer.
static bool select_sanitizers(const cc_campaign_options *options, cc_sanitizers *sanitizers, GError **error) {
    static const char *const names[] = {[CC_SANITIZERS_NONE] = "none",
                                        [CC_SANITIZERS_UNDEFINED] = "undefined",
                                        [CC_SANITIZERS_ALL] = "address",
                                        nullptr};
    const char *requested = options->unsanitized ? "none" : g_getenv("SANITIZER");
    const int32_t index = requested && *requested ? cc_token_find(names, requested) : CC_SANITIZERS_ALL;
    if (index < 0)
        return cc_fail(error, "SANITIZER is '%s'; --export supports address, undefined and none", requested);
    *sanitizers = (cc_sanitizers)index;
    return true;
}

// Returns whether the file `name` in `directory` belongs to a target that version 0.1 exported. Such a target
// has the core library in its .parts directory.
static bool is_exported_file(const char *directory, const char *name) {
    g_auto(GStrv) groups = g_regex_split_simple(
        "^([^/]+-(?:libfuzzer|afl))(?:\\.parts/[^/]+|\\.seeds/[0-9]{2})?$", name, G_REGEX_RAW, 0);
    g_autofree char *core = groups[0] && groups[1] ? g_strconcat(directory, "/", groups[1],
                                                                 ".parts/" CC_TARGET_CORE_FILE, nullptr)
                                                   : nullptr;
    return core && g_file_test(core, G_FILE_TEST_IS_REGULAR);
}

cc_exported_target *cc_fuzz_export(cc_rule *rule, const cc_campaign_options *options, const char *directory,
                                   GError **error) {
    if (!cc_rule_has_capability(rule, CC_CAPABILITY_NATIVE)) {
        cc_fail(error,
                "%s: --export needs a C or C++ rule that runs on the host; fuzz this one without --export",
                rule->spec->argument);
        return nullptr;
    }
    cc_sanitizers sanitizers = CC_SANITIZERS_ALL;
    if (!select_sanitizers(options, &sanitizers, error))
        return nullptr;
    g_autofree char *name = cc_campaign_format_name(rule);
    g_autofree char *program_name = g_strconcat(name, "-", cc_engine_names[options->engine], nullptr);
    g_autofree char *output_directory = g_canonicalize_filename(directory, nullptr);
    cc_output_set_directory(output_directory, is_exported_file);
    g_autoptr(cc_exported_target) exported = g_new0(cc_exported_target, 1);
    exported->program = g_build_filename(output_directory, program_name, nullptr);
    exported->seeds = g_strconcat(exported->program, ".seeds", nullptr);
    g_autofree char *parts_directory = g_strconcat(exported->program, ".parts", nullptr);
    exported->mutator = g_build_filename(parts_directory, CC_TARGET_CORE_FILE, nullptr);
    g_autofree char *run_path = g_strconcat("$ORIGIN/", program_name, ".parts", nullptr);
    g_autoptr(cc_fuzz_target) target =
        cc_fuzz_target_build(rule, options->engine, sanitizers, run_path, error);
    const bool ok = target && write_parts(rule, target, name, parts_directory, error) &&
                    write_seeds(rule, exported->seeds, error) &&
                    (options->engine != CC_LIBFUZZER || write_clusterfuzz_files(exported, error)) &&
                    write_program(target, output_directory, program_name, error);
    return ok ? g_steal_pointer(&exported) : nullptr;
}
