// The commands and installation paths of cc65 and SDCC, and the expansion of command templates.
#include "sim/machine/cross_toolchain.h"

#include "sim/rule/cache.h"
#include "sim/support/data_files.h"
#include "sim/support/text.h"

#include <string.h>

constexpr int32_t CC65_ORIGIN = 0x0800; // the origin address, as in data/cc65.cfg

static bool find_cc65_directories(const char *temp_directory, GPtrArray *directories, GError **error) {
    g_autofree char *target_directory = nullptr;
    if (!cc_cache_run_traced(
            temp_directory,
            &(cc_subprocess){.argv = (const char *[]){"cl65", "--print-target-path", nullptr},
                             .output = &target_directory},
            error))
        return false;
    g_autofree char *installation = g_path_get_dirname(g_strchomp(target_directory));
    g_ptr_array_add(directories, g_build_filename(installation, "include", nullptr));
    return true;
}

static const cc_toolchain cc65 = {
    .cpu = "6502",
    .package = "cc65",
    .image_name = "image.bin",
    .origin = CC65_ORIGIN,
    .predefined = "-undef -D__CC65__",
    // cc65 resolves even an absolute #include against its search directories, so it needs "-I /".
    .compile = "cl65 -t none -Oirs -g -I {include} {flags} -I / -c -o {out} {source}",
    .archive = "ar65 r {out} {source}",
    .link = "cl65 -t none -C {kit}/cc65.cfg -Ln {folder}/image.lbl -o {out} {flags}",
    .object_extension = ".o",
    .define_symbol = "-Wl -D,",
    .undefined_pattern = "Unresolved external ['`](\\w+)'",
    .zero_page_pattern = "Address size mismatch for ['`](\\w+)'",
    .late_include = "-I{directory}",
    .find_standard_directories = find_cc65_directories,
};

static const cc_toolchain sdcc = {
    .cpu = "z80",
    .package = "sdcc",
    .image_name = "image.ihx",
    .origin = CC_NO_ADDRESS,
    .predefined = "-undef -D__SDCC -D__SDCC_z80",
    .compile = "sdcc -mz80 --opt-code-speed -I{include} {flags} -c -o {out} {source}",
    .archive = "sdar -rc {out} {source}",
    .link = "sdcc -mz80 --code-loc 0x0200 --data-loc 0x6000 -o {out} {flags}",
    .object_extension = ".rel",
    .define_symbol = "-Wl-g",
    .undefined_pattern = "Undefined Global '(\\w+)'",
    // SDCC passes -Wp arguments through a shell, so the path needs quotes of its own.
    .late_include = "-Wp-idirafter,\"{directory}\"",
};

bool cc_toolchain_select(const char *cpu, const char *compiler, cc_toolchain *toolchain, GError **error) {
    const bool is_6502 = cc_token_equals(cpu, cc65.cpu);
    if (!is_6502 && !cc_token_equals(cpu, sdcc.cpu))
        return cc_fail(error, "--cpu must be 6502 or z80, not '%s'", cpu);
    *toolchain = is_6502 ? cc65 : sdcc;
    if (!compiler)
        return true;
    *toolchain = (cc_toolchain){.cpu = toolchain->cpu,
                                .image_name = is_6502 ? "image.prg" : "image.ihx",
                                .origin = CC_NO_ADDRESS,
                                .predefined = "-undef",
                                .late_include = "-I{directory}",
                                .compile = compiler};
    return (strstr(compiler, "{source}") && strstr(compiler, "{out}")) ||
           cc_fail(error,
                   "--compiler needs {source} and {out}, as in 'oscar64 -O2 -i={include} -o={out} {source}'");
}

char *cc_toolchain_find_compiler(const cc_toolchain *toolchain, GError **error) {
    g_auto(GStrv) argv = nullptr;
    if (!g_shell_parse_argv(toolchain->compile, nullptr, &argv, error))
        return nullptr;
    if (cc_toolchain_is_builtin(toolchain))
        return cc_program_find(argv[0], toolchain->package, error);
    char *path = g_find_program_in_path(argv[0]);
    if (!path)
        cc_fail(error, "--compiler runs '%s', which is not an executable file or on PATH", argv[0]);
    return path;
}

bool cc_toolchain_run(const cc_toolchain *toolchain, const char *command_template,
                      const cc_toolchain_arguments *arguments, GError **error) {
    g_autofree char *include_directory = cc_get_data_path("sim/include");
    g_autofree char *data_directory = cc_get_data_path("sim/machine/data");
    const char *const placeholders[][2] = {{"{source}", arguments->source ? arguments->source : ""},
                                           {"{out}", arguments->out},
                                           {"{folder}", arguments->directory},
                                           {"{include}", include_directory},
                                           {"{kit}", data_directory}};
    g_auto(GStrv) tokens = nullptr;
    if (!g_shell_parse_argv(command_template, nullptr, &tokens, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **token = tokens; *token; token++) {
        if (g_str_equal(*token, "{flags}")) {
            if (arguments->flags)
                g_strv_builder_addv(builder, (const char **)arguments->flags);
            continue;
        }
        g_autoptr(GString) argument = g_string_new(*token);
        for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++)
            g_string_replace(argument, placeholders[i][0], placeholders[i][1], 0);
        g_strv_builder_add(builder, argument->str);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    const cc_subprocess subprocess = {.argv = (const char *const *)argv};
    return cc_toolchain_is_builtin(toolchain) ? cc_cache_run_traced(arguments->directory, &subprocess, error)
                                              : cc_subprocess_execute(&subprocess, error);
}
