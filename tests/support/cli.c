// Runs the built program the way a user does.
#include "tests/support/cli.h"

#include "sim/loader/loader.h"
#include "sim/support/subprocess.h"
#include "sim/support/text.h"

#include <stdlib.h>
#include <sys/wait.h>

static cc_temp_directory *directory;

__attribute__((constructor)) static void configure_environment(void) {
    g_setenv("CLIPCHECK_KIT", CC_BUILD_DIR "/share/clipcheck", true);
    g_setenv("CLIPCHECK_CACHE", CC_BUILD_DIR "/test-cache", true);
}

static void remove_test_directory(void) {
    cc_temp_directory_remove(directory);
}

const char *get_test_directory(void) {
    if (!directory) {
        directory = cc_temp_directory_new(nullptr);
        cr_assert_not_null(directory);
        atexit(remove_test_directory);
    }
    return directory;
}

command_result run_shell(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *line = g_strdup_vprintf(format, args);
    va_end(args);
    char **env = g_environ_setenv(g_get_environ(), "SRC", CC_SOURCE_DIR, true);
    env = g_environ_setenv(env, "PATH", g_strconcat(CC_BUILD_DIR ":", g_getenv("PATH"), nullptr), true);
    env = g_environ_unsetenv(env, "CLIPCHECK_KIT");
    command_result result = {0};
    int status = 0;
    cr_assert(g_spawn_sync(get_test_directory(), (char *[]){"/bin/bash", "-c", line, nullptr}, env, 0,
                           nullptr, nullptr, &result.out, &result.err, &status, nullptr));
    result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result.json = json_loads(result.out, 0, nullptr);
    return result;
}

void write_file(const char *name, const char *text) {
    cr_assert(cc_file_write(g_build_filename(get_test_directory(), name, nullptr), text, -1, nullptr));
}

char *read_file(const char *name) {
    char *text = cc_file_read(g_canonicalize_filename(name, get_test_directory()), nullptr, nullptr);
    cr_assert_not_null(text, "no file %s", name);
    return text;
}

cc_rule *open_rule(const char *argument, const char *break_name) {
    GError *error = nullptr;
    cc_rule *rule = cc_rule_open(argument, &(cc_rule_options){.break_name = break_name}, &error);
    cr_assert_not_null(rule, "%s", error ? error->message : "");
    return rule;
}

json_t *find_finding(command_result result, const char *property) {
    cr_assert_not_null(result.json, "no JSON in:\n%s\n%s", result.out, result.err);
    size_t i = 0;
    json_t *finding = nullptr;
    json_array_foreach (json_object_get(result.json, "findings"), i, finding) {
        if (g_str_equal(cc_json_get_string(finding, "property"), property))
            return finding;
    }
    return nullptr;
}

// Tests do not free their memory. The program that they run is still checked for leaks.
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

#define DEFINE_STRICT_GETTER(type, name, has_type, get_value)                                                \
    type name(const json_t *object, const char *key) {                                                       \
        json_t *value = json_object_get(object, key);                                                        \
        cr_assert(has_type(value), "'%s' is missing or has another type in:\n%.2000s", key,                  \
                  object ? json_dumps(object, JSON_ENCODE_ANY) : "(no JSON)");                               \
        return get_value(value);                                                                             \
    }

DEFINE_STRICT_GETTER(int64_t, require_int, json_is_integer, json_integer_value)
DEFINE_STRICT_GETTER(double, require_number, json_is_number, json_number_value)
DEFINE_STRICT_GETTER(bool, require_bool, json_is_boolean, json_boolean_value)
DEFINE_STRICT_GETTER(const char *, require_string, json_is_string, json_string_value)
DEFINE_STRICT_GETTER(json_t *, require_array, json_is_array, json_incref)
DEFINE_STRICT_GETTER(json_t *, require_object, json_is_object, json_incref)

json_t *require_finding(command_result result, const char *property) {
    json_t *finding = find_finding(result, property);
    cr_assert_not_null(finding, "no %s finding in:\n%s\n%s", property, result.out, result.err);
    return finding;
}
