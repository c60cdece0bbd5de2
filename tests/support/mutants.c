// Looks up mutants in the output of `mutate --json`.
#include "tests/support/mutants.h"

json_t *require_mutants(command_result result) {
    cr_assert_not_null(result.json, "no JSON in:\n%s\n%s", result.out, result.err);
    return require_array(json_array_get(require_array(result.json, "checks"), 0), "mutants");
}

json_t *require_mutant(command_result result, const char *name) {
    const json_t *mutants = require_mutants(result);
    size_t i = 0;
    json_t *mutant = nullptr;
    json_array_foreach (mutants, i, mutant)
        if (g_str_equal(require_string(mutant, "name"), name))
            return mutant;
    cr_assert_fail("no mutant %s in:\n%s", name, result.out);
    return nullptr;
}

json_t *require_described_mutant(command_result result, const char *part) {
    const json_t *mutants = require_mutants(result);
    json_t *match = nullptr;
    size_t i = 0;
    json_t *mutant = nullptr;
    json_array_foreach (mutants, i, mutant) {
        if (!strstr(require_string(mutant, "description"), part))
            continue;
        cr_assert_null(match, "several mutants have '%s' in their description", part);
        match = mutant;
    }
    cr_assert_not_null(match, "no mutant has '%s' in its description", part);
    return match;
}

int64_t require_mutant_count(command_result result, const char *key) {
    return require_int(require_object(result.json, "counts"), key);
}
