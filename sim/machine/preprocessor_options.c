// Parses every spelling of clang's macro, include path and forced include options.
#include "sim/machine/preprocessor_options.h"

#include "sim/support/string_list.h"
#include "sim/support/text.h"

#include <string.h>

constexpr uint32_t MAX_RESPONSE_FILE_DEPTH = 16;

typedef enum option_kind {
    DEFINE,
    UNDEFINE,
    MACRO_FILE,
    FORCED_INCLUDE,
    QUOTE_DIRECTORY,
    USER_DIRECTORY,
    SYSTEM_DIRECTORY,
    LATE_DIRECTORY,
    DIRECTORY_PREFIX,
    IGNORED,
    OPTION_KIND_COUNT
} option_kind;

typedef struct option_spelling {
    const char *name;
    option_kind kind;
    bool uses_prefix; // the value is appended to the last -iprefix
} option_spelling;

// The value is the next argument, or is joined to the name: directly, or with "=" if the name starts with
// "--". The first match is used, so a name precedes any other name that is a prefix of it.
static const option_spelling spellings[] = {
    {.name = "-D", .kind = DEFINE},
    {.name = "--define-macro", .kind = DEFINE},
    {.name = "-U", .kind = UNDEFINE},
    {.name = "--undefine-macro", .kind = UNDEFINE},
    {.name = "-imacros", .kind = MACRO_FILE},
    {.name = "--imacros", .kind = MACRO_FILE},
    {.name = "-include-pch", .kind = IGNORED},
    {.name = "-include", .kind = FORCED_INCLUDE},
    {.name = "--include", .kind = FORCED_INCLUDE},
    {.name = "-iquote", .kind = QUOTE_DIRECTORY},
    {.name = "-I", .kind = USER_DIRECTORY},
    {.name = "--include-directory", .kind = USER_DIRECTORY},
    {.name = "-isystem-after", .kind = LATE_DIRECTORY},
    {.name = "-isystem", .kind = SYSTEM_DIRECTORY},
    {.name = "-idirafter", .kind = LATE_DIRECTORY},
    {.name = "--include-directory-after", .kind = LATE_DIRECTORY},
    {.name = "-iprefix", .kind = DIRECTORY_PREFIX},
    {.name = "--include-prefix", .kind = DIRECTORY_PREFIX},
    {.name = "-iwithprefixbefore", .kind = USER_DIRECTORY, .uses_prefix = true},
    {.name = "--include-with-prefix-before", .kind = USER_DIRECTORY, .uses_prefix = true},
    {.name = "-iwithprefix", .kind = LATE_DIRECTORY, .uses_prefix = true},
    {.name = "--include-with-prefix", .kind = LATE_DIRECTORY, .uses_prefix = true},
    {.name = "--include-with-prefix-after", .kind = LATE_DIRECTORY, .uses_prefix = true},
};

// Appends `flag` to `arguments`, after expanding response files and unwrapping pass-through options.
static bool expand_flag(const char *flag, uint32_t depth, GPtrArray *arguments, GError **error) {
    g_auto(GStrv) parts = nullptr;
    if (*flag == '@') {
        if (depth == MAX_RESPONSE_FILE_DEPTH)
            return cc_fail(error, "%s: response files are nested more than %u deep", flag + 1,
                           MAX_RESPONSE_FILE_DEPTH);
        g_autofree char *text = cc_text_read(flag + 1, error);
        if (!text || (*g_strstrip(text) && !g_shell_parse_argv(text, nullptr, &parts, error)))
            return false;
    } else if (g_str_has_prefix(flag, "-Wp,")) {
        parts = g_strsplit(flag + strlen("-Wp,"), ",", -1);
    } else if (g_str_has_prefix(flag, "-Xclang=")) {
        g_ptr_array_add(arguments, g_strdup(flag + strlen("-Xclang=")));
    } else if (!g_str_equal(flag, "-Xpreprocessor") && !g_str_equal(flag, "-Xclang")) {
        g_ptr_array_add(arguments, g_strdup(flag));
    }
    for (char **part = parts; part && *part; part++)
        if (!expand_flag(*part, depth + (*flag == '@'), arguments, error))
            return false;
    return true;
}

// If argument `*index` is the option `name`, returns its value and leaves `*index` on the last argument that
// was consumed. Otherwise returns nullptr.
static const char *match_option(const GPtrArray *arguments, uint32_t *index, const char *name) {
    const char *argument = arguments->pdata[*index];
    if (!g_str_has_prefix(argument, name))
        return nullptr;
    const char *suffix = argument + strlen(name);
    if (!*suffix)
        return *index + 1 < arguments->len ? arguments->pdata[++*index] : nullptr;
    if (g_str_has_prefix(name, "--"))
        return *suffix == '=' ? suffix + 1 : nullptr;
    return suffix;
}

// Appends the value of each recognized option to `values[kind]`. DEFINE and UNDEFINE share values[DEFINE],
// because their relative order matters.
static void collect_values(const GPtrArray *arguments, GPtrArray *const *values) {
    const char *prefix = "";
    for (uint32_t i = 0; i < arguments->len; i++) {
        for (const option_spelling *option = spellings; option < spellings + G_N_ELEMENTS(spellings);
             option++) {
            const char *value = match_option(arguments, &i, option->name);
            if (!value)
                continue;
            if (option->kind == DIRECTORY_PREFIX)
                prefix = value;
            else if (option->kind == DEFINE || option->kind == UNDEFINE)
                g_ptr_array_add(values[DEFINE],
                                g_strconcat(option->kind == DEFINE ? "-D" : "-U", value, nullptr));
            else
                g_ptr_array_add(values[option->kind],
                                g_strconcat(option->uses_prefix ? prefix : "", value, nullptr));
            break;
        }
    }
}

static void add_directories(GPtrArray *directories, const GPtrArray *paths) {
    for (uint32_t i = 0; i < paths->len; i++)
        g_ptr_array_add(directories, g_canonicalize_filename(paths->pdata[i], nullptr));
}

static void add_environment_directories(GPtrArray *directories, const char *variable) {
    const char *value = g_getenv(variable);
    g_auto(GStrv) paths = g_strsplit(value ? value : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **path = paths; *path; path++)
        g_ptr_array_add(directories, g_canonicalize_filename(*path, nullptr));
}

cc_preprocessor_options *cc_preprocessor_options_parse(const GPtrArray *flags, GError **error) {
    g_autoptr(GPtrArray) arguments = cc_strings_new();
    for (uint32_t i = 0; i < flags->len; i++)
        if (!expand_flag(flags->pdata[i], 0, arguments, error))
            return nullptr;
    GPtrArray *values[OPTION_KIND_COUNT];
    for (size_t kind = 0; kind < OPTION_KIND_COUNT; kind++)
        values[kind] = cc_strings_new();
    collect_values(arguments, values);

    cc_preprocessor_options *options = g_new(cc_preprocessor_options, 1);
    *options = (cc_preprocessor_options){.macros = g_ptr_array_ref(values[DEFINE]),
                                         .forced_includes = g_ptr_array_ref(values[MACRO_FILE]),
                                         .include_directories = cc_strings_new(),
                                         .late_directories = cc_strings_new()};
    cc_strings_append_array(options->forced_includes, values[FORCED_INCLUDE]);
    add_directories(options->include_directories, values[QUOTE_DIRECTORY]);
    add_directories(options->include_directories, values[USER_DIRECTORY]);
    add_environment_directories(options->include_directories, "CPATH");
    add_directories(options->include_directories, values[SYSTEM_DIRECTORY]);
    // C_INCLUDE_PATH often lists the host's C library headers, which must not shadow the 8-bit compiler's.
    add_environment_directories(options->late_directories, "C_INCLUDE_PATH");
    add_directories(options->late_directories, values[LATE_DIRECTORY]);
    for (size_t kind = 0; kind < OPTION_KIND_COUNT; kind++)
        g_ptr_array_unref(values[kind]);
    return options;
}

void cc_preprocessor_options_free(cc_preprocessor_options *options) {
    if (!options)
        return;
    g_ptr_array_unref(options->macros);
    g_ptr_array_unref(options->forced_includes);
    g_ptr_array_unref(options->include_directories);
    g_ptr_array_unref(options->late_directories);
    g_free(options);
}

void cc_preprocessor_options_write_macros(const cc_preprocessor_options *options, GString *source) {
    for (uint32_t i = 0; i < options->macros->len; i++) {
        const char *option = options->macros->pdata[i];
        const char *name = option + strlen("-D");
        const char *equals = strchr(name, '=');
        // cc65 rejects a redefinition, so a definition is also preceded by #undef.
        g_string_append_printf(source, "#undef %.*s\n", (int)strcspn(name, "(="), name);
        if (g_str_has_prefix(option, "-D"))
            g_string_append_printf(source, "#define %.*s %s\n", (int)strcspn(name, "="), name,
                                   equals ? equals + 1 : "1");
    }
}
