// The client and server of the request that reproduces or shrinks a finding in the sanitized target.
#include "fuzz/engine/sanitizer_replay.h"

#include "fuzz/engine/child_process.h"
#include "fuzz/engine/target_build.h"
#include "fuzz/engine/target_interface.h"
#include "fuzz/engine/triage.h"
#include "search/replay/confirm.h"
#include "sim/process/deadline.h"
#include "sim/support/subprocess.h"
#include "sim/support/toolchain.h"

#define FINDING_FILE "finding"   // the encoded finding
#define INPUT_FILE "input"       // the fuzz input to triage; empty to reproduce the finding as it is
#define RESPONSE_FILE "response" // the encoded finding after the replay; empty if it did not reproduce

#define TIME_LIMIT_VARIABLE "CLIPCHECK_TARGET_TIME_S" // the seconds left of --time, if it was given

static bool write_message(const char *directory, const char *name, const void *bytes, gssize size,
                          GError **error) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return cc_file_write_unsynced(path, bytes, size, error);
}

static char *read_message(const char *directory, const char *name, size_t *size, GError **error) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return cc_file_read(path, size, error);
}

static bool run_target(const cc_rule *rule, const char *directory, GError **error) {
    g_autofree char *symbolizer = cc_program_find(CC_LLVM_SYMBOLIZER, CC_LLVM_PACKAGE, error);
    g_autoptr(cc_fuzz_target) target =
        symbolizer ? cc_fuzz_target_build(rule, CC_LIBFUZZER, CC_SANITIZERS_ALL, nullptr, error) : nullptr;
    if (!target)
        return false;
    g_auto(GStrv) environment = cc_fuzz_target_build_environment(target, rule);
    environment = g_environ_setenv(environment, CC_TARGET_REPLAY_REQUEST, directory, true);
    environment = g_environ_setenv(environment, "ASAN_SYMBOLIZER_PATH", symbolizer, true);
    environment = g_environ_unsetenv(environment, "ASAN_OPTIONS"); // a campaign disables symbolization
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    if (cc_deadline_is_set())
        environment =
            g_environ_setenv(environment, TIME_LIMIT_VARIABLE,
                             g_ascii_dtostr(seconds, sizeof seconds, cc_deadline_get_remaining_s()), true);
    cc_child child;
    g_autofree char *output_tail = nullptr;
    return cc_child_start(&child, (const char *const[]){target->program, nullptr}, environment, -1, error) &&
           cc_child_reap(&child, true, &output_tail) &&
           (!child.status ||
            cc_fail(error, "the replay under the sanitizers failed; end of its output:\n%s", output_tail));
}

static bool send_request(const cc_rule *rule, const void *input, size_t input_size, cc_finding *finding,
                         bool *reproduced, GError **error) {
    g_autoptr(cc_temp_directory) directory = cc_temp_directory_new(error);
    g_autofree char *request = cc_value_encode(&cc_finding_schema, finding);
    if (!directory || !write_message(directory, FINDING_FILE, request, -1, error) ||
        !write_message(directory, INPUT_FILE, input, (gssize)input_size, error) ||
        !run_target(rule, directory, error))
        return false;
    g_autofree char *response = read_message(directory, RESPONSE_FILE, nullptr, error);
    *reproduced = response && *response;
    if (!*reproduced)
        return response != nullptr;
    g_autoptr(cc_finding) replayed = cc_value_decode(&cc_finding_schema, response, error);
    if (replayed)
        cc_finding_swap(finding, replayed);
    return replayed != nullptr;
}

bool cc_reproduce_with_sanitizers(const cc_rule *rule, cc_finding *finding, bool *reproduced,
                                  GError **error) {
    return send_request(rule, "", 0, finding, reproduced, error);
}

bool cc_triage_with_sanitizers(const cc_rule *rule, const cc_fuzz_input *input, cc_finding *finding,
                               bool *reproduced, GError **error) {
    g_assert(input->size > 0);
    return send_request(rule, input->bytes, input->size, finding, reproduced, error);
}

static bool handle_request(cc_rule *rule, const void *bytes, size_t size, cc_finding *finding,
                           bool *reproduced, GError **error) {
    const cc_run run = {.budget = cc_budget_get_default()};
    if (!size)
        return cc_finding_reproduce(&run, rule, finding, reproduced, error);
    cc_fuzz_input input;
    cc_fuzz_input_set(&input, bytes, size);
    g_autoptr(cc_generator_set) generators = cc_generator_set_open(rule, error);
    return generators && cc_triage_case(&run, rule, generators, &input, finding, reproduced, error);
}

bool cc_sanitizer_replay_serve(cc_rule *rule, const char *directory, GError **error) {
    const char *seconds = g_getenv(TIME_LIMIT_VARIABLE);
    if (seconds)
        cc_deadline_start(g_ascii_strtod(seconds, nullptr));
    size_t input_size = 0;
    g_autofree char *input = read_message(directory, INPUT_FILE, &input_size, error);
    g_autofree char *request = input ? read_message(directory, FINDING_FILE, nullptr, error) : nullptr;
    g_autoptr(cc_finding) finding = request ? cc_value_decode(&cc_finding_schema, request, error) : nullptr;
    bool reproduced = false;
    if (!finding || !handle_request(rule, input, input_size, finding, &reproduced, error))
        return false;
    g_autofree char *response = reproduced ? cc_value_encode(&cc_finding_schema, finding) : g_strdup("");
    return write_message(directory, RESPONSE_FILE, response, -1, error);
}
