// Compiles and links fuzz targets. Both engines use the same compiler: AFL++'s own wrapper requires the LLVM
// version that it was built with, but its runtime accepts clang's standard edge coverage.
#include "fuzz/engine/target_build.h"

#include "fuzz/engine/target_interface.h"
#include "sim/loader/loader.h"
#include "sim/rule/cache.h"
#include "sim/support/data_files.h"
#include "sim/support/string_list.h"
#include "sim/support/toolchain.h"

#include <stdlib.h>

// Comparison tracing is omitted: it triples the cost of a frame, and the custom mutator does not use it.
static const char *const coverage_flags[] = {
    [CC_LIBFUZZER] = "-fsanitize-coverage=edge,inline-8bit-counters,pc-table",
    [CC_AFL] = "-fsanitize-coverage=edge,trace-pc-guard",
};

static char **build_instrumentation_flags(cc_engine engine, cc_sanitizers sanitizers) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    // Use-after-return detection moves locals to the heap, which slows every call.
    if (sanitizers == CC_SANITIZERS_ALL)
        g_strv_builder_add_many(flags, "-fsanitize=address", "-fsanitize-address-use-after-return=never",
                                nullptr);
    // shift-base is omitted, because fixed-point code shifts negative values left.
    if (sanitizers != CC_SANITIZERS_NONE)
        g_strv_builder_add_many(flags,
                                "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero",
                                "-fsanitize=float-cast-overflow,alignment,bool,vla-bound,unreachable,builtin",
                                "-fno-wrapv", "-gline-tables-only", nullptr);
    g_strv_builder_add(flags, coverage_flags[engine]);
    return g_strv_builder_end(flags);
}

static char *build_library(const cc_rule *rule, cc_engine engine, cc_sanitizers sanitizers, GError **error) {
    g_auto(GStrv) flags = build_instrumentation_flags(engine, sanitizers);
    const cc_build_variant variant = {
        .flags = (const char *const *)flags, .needs_host_symbols = true, .covers_edges = true};
    return cc_rule_build(rule, &(cc_rule_options){.break_name = rule->break_name, .variant = variant}, error);
}

// `context` is the link command without its output file.
static bool link_program(void *context, const char *temp_directory, const char *output_path, GPtrArray *,
                         GError **error) {
    g_autoptr(GPtrArray) command = cc_strings_new();
    cc_strings_append_array(command, context);
    cc_strings_append(command, "-o", output_path);
    if (cc_cache_run_traced(temp_directory, &(cc_subprocess){.argv = cc_strings_get_argv(command)}, error))
        return true;
    g_prefix_error(error, "cannot link the fuzz target (on Debian it needs " CC_CLANG_RUNTIME_PACKAGE "):\n");
    return false;
}

// AFL++ installs its driver and runtime in PREFIX/lib/afl, and afl-fuzz in PREFIX/bin.
static bool append_afl_runtime(GPtrArray *command, GError **error) {
    g_autofree char *afl_fuzz = cc_find_afl_fuzz(error);
    if (!afl_fuzz)
        return false;
    g_autofree char *resolved = realpath(afl_fuzz, nullptr);
    g_autofree char *driver = cc_path_resolve(resolved, "../lib/afl/libAFLDriver.a");
    g_autofree char *runtime = cc_path_resolve(resolved, "../lib/afl/afl-compiler-rt.o");
    cc_strings_append(command, coverage_flags[CC_AFL], driver, runtime);
    return true;
}

static char *build_program(cc_engine engine, cc_sanitizers sanitizers, const char *core_directory,
                           GError **error) {
    g_autofree char *compiler = cc_program_find(CC_CLANG, CC_CLANG, error);
    if (!compiler)
        return nullptr;
    g_autofree char *source = cc_get_data_path("fuzz/engine/data/driver.c");
    g_autofree char *core = cc_fuzz_get_core_path();
    g_autofree char *installed_directory = g_path_get_dirname(core);
    g_autoptr(GPtrArray) command = cc_strings_new();
    cc_strings_append(command, compiler, "-O2", "-rdynamic", source, core);
    if (engine == CC_LIBFUZZER)
        cc_strings_append(command, "-fsanitize=fuzzer");
    else if (!append_afl_runtime(command, error))
        return nullptr;
    if (sanitizers != CC_SANITIZERS_NONE)
        cc_strings_append(command,
                          sanitizers == CC_SANITIZERS_ALL ? "-fsanitize=address" : "-fsanitize=undefined");
    // DT_RPATH, unlike DT_RUNPATH, also applies to the dependencies of libcc_fuzz.so and of the rule.
    cc_strings_append(command, "-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker",
                      core_directory ? core_directory : installed_directory);
    return cc_cache_get(compiler, command, ".target", link_program, command, error);
}

cc_fuzz_target *cc_fuzz_target_build(const cc_rule *rule, cc_engine engine, cc_sanitizers sanitizers,
                                     const char *core_directory, GError **error) {
    g_autoptr(cc_fuzz_target) target = g_new0(cc_fuzz_target, 1);
    target->engine = engine;
    target->program = build_program(engine, sanitizers, core_directory, error);
    target->library = target->program ? build_library(rule, engine, sanitizers, error) : nullptr;
    return target->library ? g_steal_pointer(&target) : nullptr;
}

void cc_fuzz_target_free(cc_fuzz_target *target) {
    if (!target)
        return;
    g_free(target->program);
    g_free(target->library);
    g_free(target);
}

char *cc_fuzz_get_core_path(void) {
    g_autofree char *path = cc_get_data_path("lib/" CC_TARGET_CORE_FILE);
    return g_canonicalize_filename(path, nullptr);
}

char *cc_find_afl_fuzz(GError **error) {
    return cc_program_find("afl-fuzz", "afl++", error);
}

char **cc_fuzz_target_build_environment(const cc_fuzz_target *target, const cc_rule *rule) {
    g_autofree char *data_directory = cc_get_data_path("");
    g_autofree char *off = g_strdup_printf("%u", rule->off);
    const char *const settings[][2] = {
        {"CLIPCHECK_KIT", data_directory},
        {CC_TARGET_RULE, rule->spec->argument},
        {CC_TARGET_OFF, off},
        {CC_TARGET_LIBRARY, target->library},
        {CC_TARGET_UNINSTRUMENTED, rule->library},
        {CC_TARGET_CPU, rule->cpu},
        {CC_TARGET_COMPILER, rule->compiler},
        {"ASAN_OPTIONS", "abort_on_error=1:symbolize=0"}, // afl-fuzz requires both ASan options
    };
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = settings[i][1] ? g_environ_setenv(environment, settings[i][0], settings[i][1], true)
                                     : g_environ_unsetenv(environment, settings[i][0]);
    return environment;
}
