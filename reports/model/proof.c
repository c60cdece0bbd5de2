// Merges the shards of a proof.
#include "reports/model/proof.h"

static void replace_check(cc_check *check, const cc_check *replacement) {
    g_autofree cc_check *copy = cc_value_copy(&cc_check_schema, replacement);
    cc_value_clear(&cc_check_schema, check);
    *check = *copy;
}

static int64_t get_worst_cycles(const cc_proof_details *proof) {
    return proof->worst_frame ? proof->worst_frame->cycles : 0;
}

static void add_partial_check(cc_check *check, const cc_check *shard) {
    cc_proof_details *proof = check->proof;
    check->states = CC_OPTIONAL_INT(check->states.value + shard->states.value);
    check->frames = CC_OPTIONAL_INT(check->frames.value + shard->frames.value);
    check->depth = CC_OPTIONAL_INT(MAX(check->depth.value, shard->depth.value));
    if (get_worst_cycles(shard->proof) > get_worst_cycles(proof)) {
        cc_value_free(&cc_worst_frame_schema, proof->worst_frame);
        proof->worst_frame = cc_value_copy(&cc_worst_frame_schema, shard->proof->worst_frame);
    }
    proof->is_partial = false;
    proof->is_merged = true;
}

static bool covers_all_starts(const cc_check *check) {
    return !check->proof || (!check->proof->is_partial && !check->proof->is_merged);
}

// A complete check of all starts determines the proof's result. Partial checks are summed, but any
// inconclusive partial check makes the whole proof inconclusive.
void cc_proof_merge(cc_check *check, const cc_check *shard, cc_headline *headline) {
    if (covers_all_starts(check) && check->is_exhaustive.value)
        return;
    const bool is_shard_partial = shard->proof && shard->proof->is_partial;
    if (!is_shard_partial || (cc_check_is_inconclusive(shard) && !cc_check_is_inconclusive(check)))
        replace_check(check, shard);
    else if (!covers_all_starts(check))
        add_partial_check(check, shard);
    if (check->proof && check->proof->worst_frame)
        headline->worst = CC_OPTIONAL_INT(check->proof->worst_frame->cycles);
}
