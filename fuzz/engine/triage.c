// Shrinks a case in a worker process, and confirms the result by replay.
#include "fuzz/engine/triage.h"

#include "search/replay/confirm.h"
#include "sim/process/isolated.h"

typedef struct describe_args {
    const cc_generator_set *generators;
    const cc_fuzz_input *input;
    bool shrink;
    cc_finding *finding; // the worker changes only its own copy of the finding
} describe_args;

static bool describe_in_worker(const void *arguments, void *result, cc_arena *arena, GError **) {
    const describe_args *args = arguments;
    cc_generator_set_describe(args->generators, args->input, args->shrink, args->finding);
    g_autofree char *encoded =
        args->finding->input.text ? cc_value_encode(&cc_finding_schema, args->finding) : nullptr;
    *(char **)result = cc_arena_copy_string(arena, encoded);
    return true;
}

// Sets `*described` to a copy of `args->finding` that contains the case. Leaves `*described` nullptr if the
// case cannot be decoded or terminates the worker.
static bool describe_case(const describe_args *args, cc_finding **described, GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    char *encoded = nullptr;
    g_autofree char *termination = nullptr;
    if (!arena || !cc_run_isolated(&(cc_isolated_call){describe_in_worker, args, &encoded, sizeof encoded,
                                                       arena, &termination},
                                   error))
        return false;
    if (termination || !encoded)
        return true;
    *described = cc_value_decode(&cc_finding_schema, encoded, error);
    return *described != nullptr;
}

static bool try_reproduce(const cc_run *run, cc_rule *rule, const describe_args *args, bool *reproduced,
                          GError **error) {
    g_autoptr(cc_finding) candidate = nullptr;
    *reproduced = false;
    if (!describe_case(args, &candidate, error) ||
        (candidate && !cc_finding_reproduce(run, rule, candidate, reproduced, error)))
        return false;
    if (*reproduced)
        cc_finding_swap(args->finding, candidate);
    return true;
}

bool cc_triage_case(const cc_run *run, cc_rule *rule, const cc_generator_set *generators,
                    const cc_fuzz_input *input, cc_finding *finding, bool *reproduced, GError **error) {
    // Ignores an error from the shrunk case. The error is reported if the original case also causes it.
    if (try_reproduce(run, rule, &(describe_args){generators, input, true, finding}, reproduced, nullptr) &&
        *reproduced)
        return true;
    return try_reproduce(run, rule, &(describe_args){generators, input, false, finding}, reproduced, error);
}
