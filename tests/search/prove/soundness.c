// Proofs compared with brute force and with fuzzing, on the shipped rules and a sample of their mutants.
#include "tests/support/soundness.h"

#include "tests/support/cli.h"

static audit_counts run_audit(audit_plan plan) {
    audit_counts counts;
    GError *error = nullptr;
    plan.jobs = 1;
    g_setenv("CLIPCHECK_KIT", CC_BUILD_DIR "/share/clipcheck", true);
    g_setenv("CLIPCHECK_CACHE", g_strchomp(run_shell("echo $CLIPCHECK_CACHE").out), true);
    cr_assert(audit_proofs(&plan, &counts, &error), "%s", error->message);
    cr_assert_str_empty(counts.disagreements->str, "%s", counts.disagreements->str);
    cr_assert_eq(counts.passed + counts.failed + counts.skipped, counts.rules);
    return counts;
}

Test(soundness, proofs_agree_with_brute_force_and_fuzzing_on_mutants_of_slope) {
    const audit_counts counts =
        run_audit((audit_plan){"slope", .stride = 80, .offset = 7, .cols = 2, .rows = 3, .tile_count = 3,
                               .seed = 5, .fuzz_cases = 200});
    cr_assert_gt(counts.passed, 0);
    cr_assert_gt(counts.failed, 0);
    cr_assert_gt(counts.killed_by_both, 0);
}

Test(soundness, proofs_agree_with_brute_force_on_the_other_walkers_and_their_breaks) {
    cr_assert_geq(
        run_audit((audit_plan){"c64-slope", .cols = 1, .rows = 5, .tile_count = 3, .seed = 2}).failed, 4);
    const audit_counts zx_cell = run_audit((audit_plan){"zx-cell", .cols = 4, .rows = 4, .tile_count = 2});
    cr_assert_geq(zx_cell.passed, 1);
    cr_assert_geq(zx_cell.failed, 3);
}
