// Runs one audit of proofs, and prints the members of audit_counts in order. Exits 1 on a disagreement.
// Usage: audit-proofs RULE STRIDE JOBS COLS ROWS TILES FUZZ_CASES
#include "sim/support/text.h"
#include "tests/support/soundness.h"

#include <stdio.h>
#include <stdlib.h>

// Exits if `text` is not a non-negative integer.
static int32_t parse_count(const char *text) {
    int32_t count = 0;
    if (!cc_token_parse_int(text, 0, INT32_MAX, &count)) {
        fprintf(stderr, "expected a non-negative integer, not '%s'\n", text);
        exit(2);
    }
    return count;
}

int main(int argc, char **argv) {
    if (argc != 8)
        return 2;
    const audit_plan plan = {.rule = argv[1],
                             .stride = parse_count(argv[2]),
                             .jobs = parse_count(argv[3]),
                             .cols = parse_count(argv[4]),
                             .rows = parse_count(argv[5]),
                             .tile_count = parse_count(argv[6]),
                             .seed = 1,
                             .fuzz_cases = parse_count(argv[7])};
    audit_counts counts;
    GError *error = nullptr;
    if (!audit_proofs(&plan, &counts, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 2;
    }
    printf("%u %u %u %u %u %u\n", counts.rules, counts.passed, counts.failed, counts.skipped,
           counts.killed_by_fuzzing, counts.killed_by_both);
    fputs(counts.disagreements->str, stderr);
    return counts.disagreements->len > 0;
}
