// Compares the proofs of a rule and its mutants with brute force and with fuzzing. The tests use a sample of
// the mutants, and the soundness benchmark uses more.
#pragma once

#include "sim/support/error.h"

typedef struct audit_plan {
    const char *rule;
    uint32_t stride,
        offset; // selects the generated mutants `offset`, `offset + stride`...; none if `stride` is 0
    uint32_t jobs;
    /// The room for brute force. It has air and `tile_count - 1` other tiles, which `seed` selects for each
    /// mutant.
    int32_t cols, rows;
    uint32_t tile_count;
    uint64_t seed;
    uint32_t fuzz_cases; // fuzz case limit, or 0; a rule that fails fuzzing must fail the default proof
} audit_plan;

typedef struct audit_counts {
    uint32_t rules; // number of rules: the original, its breaks, and the selected mutants that compile
    uint32_t passed,
        failed; // rule counts; the proof and brute force agree on no violation, or on the violated properties
    uint32_t skipped; // number of rules with a rejected or inconclusive proof and no brute-force violation
    uint32_t killed_by_fuzzing, killed_by_both;
    GString *disagreements; // one line per disagreement
} audit_counts;

[[nodiscard]] bool audit_proofs(const audit_plan *plan, audit_counts *counts, GError **error);
