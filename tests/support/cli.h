// Runs the built program the way a user does, each test in its own directory.
#pragma once

#include "sim/rule/rule.h"
#include "sim/support/json.h"

#include <criterion/criterion.h>

typedef struct command_result {
    int exit_code;
    char *out, *err;
    json_t *json; // `out` as JSON, or nullptr
} command_result;

// Runs a shell command line in the test's directory. `clipcheck` is on PATH and $SRC is the checkout.
command_result run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Returns the test's directory. It is removed when the test ends.
const char *get_test_directory(void);

// Writes or reads the file `name` in the test's directory.
void write_file(const char *name, const char *text);
char *read_file(const char *name);

// Compiles the rule `argument` with the break `break_name`, which may be nullptr, and loads it in this
// process.
cc_rule *open_rule(const char *argument, const char *break_name);

// Returns the first finding of `property` in the --json output of `result`, or nullptr.
json_t *find_finding(command_result result, const char *property);

// These macros evaluate each argument once, so a failure message shows the run that failed.
#define assert_exit(result, expected)                                                                        \
    do {                                                                                                     \
        const command_result actual_ = (result);                                                             \
        const int expected_ = (expected);                                                                    \
        cr_assert_eq(actual_.exit_code, expected_, "exit %d, not %d\n%s\n%s", actual_.exit_code, expected_,  \
                     actual_.out, actual_.err);                                                              \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *text_ = (text);                                                                          \
        const char *part_ = (part);                                                                          \
        cr_assert(strstr(text_, part_), "no '%s' in:\n%s", part_, text_);                                    \
    } while (0)

// Strict getters: each fails the test if `key` is missing from `object` or has another type.
int64_t require_int(const json_t *object, const char *key);
double require_number(const json_t *object, const char *key);
bool require_bool(const json_t *object, const char *key);
const char *require_string(const json_t *object, const char *key);
json_t *require_array(const json_t *object, const char *key);
json_t *require_object(const json_t *object, const char *key);

// Returns the first finding of `property` in the --json output of `result`. Fails the test if there is none.
json_t *require_finding(command_result result, const char *property);
