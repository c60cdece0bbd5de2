// Builds pattern catalogs from proofs, and stores them in the build cache.
#include "search/prove/pattern_cache.h"

#include "search/prove/size_sweep.h"
#include "sim/rule/cache.h"

// Without --time, the proof of a level's size runs only if it is expected to take at most
// MAX_DEFAULT_LEVEL_STEPS steps.
constexpr double MAX_DEFAULT_LEVEL_STEPS = 50e6;

static cc_pattern_catalog *build_catalog(const cc_proof *proof) {
    const cc_room_result *result = &proof->last_search;
    g_assert(result->stop_reason == CC_STOP_NONE && !proof->is_partial && proof->needs_patterns);
    // `borrowed` points into `proof`, and owns only the `faults` array.
    cc_pattern_catalog borrowed = {.cols = result->room.cols,
                                   .rows = result->room.rows,
                                   .step_count = result->step_count,
                                   .tile_w = result->room.tile_w,
                                   .tile_h = result->room.tile_h,
                                   .glyphs = result->room.glyphs,
                                   .legend = (char *)proof->rule->mover->legend,
                                   .is_framed = proof->rule->contract.levels.framed};
    bool has_all_patterns = true;
    CC_FOR_EACH (group, &result->alarms) {
        cc_fault_patterns fault = {.property = group->alarm.property, .patterns = group->patterns};
        g_strlcpy(fault.signature, group->alarm.signature, sizeof fault.signature);
        if (group->is_confirmed && group->patterns.count)
            cc_list_append(&borrowed.faults, fault);
        else
            has_all_patterns = false;
    }
    cc_pattern_catalog *catalog = cc_value_copy(&cc_pattern_catalog_schema, &borrowed);
    g_free(borrowed.faults.items);
    if (!has_all_patterns)
        catalog->incomplete_reason = g_strdup("some of the rule's alarms have no patterns");
    return catalog;
}

// A cc_cache_builder. Runs the proof in `context` unless it has a result. If the proof is inconclusive,
// returns false without setting `error`.
static bool write_catalog(void *context, const char *, const char *path, GPtrArray *, GError **error) {
    cc_proof *proof = context;
    if (!proof->findings && !proof->inconclusive.kind) {
        if (!cc_proof_run(proof, error))
            return false;
        if (!proof->size.col) // a small level may leave the body no space to move
            cc_proof_reject_if_vacuous(proof);
    }
    if (proof->inconclusive.kind)
        return false;
    g_autoptr(cc_pattern_catalog) catalog = build_catalog(proof);
    g_autofree char *text = cc_value_format_json(&cc_pattern_catalog_schema, catalog, CC_JSON_STORED);
    return cc_file_write(path, text, -1, error);
}

// Returns the path of the cached catalog, and writes it if it is missing. The cache key includes the rule's
// .ini, because that can amend the contract without changing the rule's digest.
static char *ensure_cached_catalog(cc_proof *proof, GError **error) {
    const cc_rule *rule = proof->rule;
    const cc_ini *ini = rule->spec->ini;
    g_autoptr(GPtrArray) key = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(key,
                    g_strdup_printf("pattern catalog %u %dx%d", rule->off, proof->size.col, proof->size.row));
    g_ptr_array_add(key, cc_rule_compute_digest(rule));
    for (uint32_t i = 0; ini && i < ini->count; i++)
        g_ptr_array_add(key, g_strjoin(" ", ini->entries[i].section, ini->entries[i].key,
                                       ini->entries[i].value, nullptr));
    return cc_cache_get("/proc/self/exe", key, ".json", write_catalog, proof, error);
}

bool cc_pattern_cache_store(const cc_proof *proof, GError **error) {
    if (proof->inconclusive.kind || proof->is_partial || proof->rule->cpu)
        return true;
    cc_proof finished = *proof;
    g_autofree char *path = ensure_cached_catalog(&finished, error);
    return path != nullptr;
}

static cc_pattern_catalog *load_catalog(cc_proof *proof, GError **error) {
    g_autofree char *path = ensure_cached_catalog(proof, error);
    if (!path && proof->inconclusive.kind) {
        cc_pattern_catalog *empty = g_new0(cc_pattern_catalog, 1);
        empty->incomplete_reason = g_strconcat(
            "the proof that computes the patterns is inconclusive: ", proof->inconclusive.message, nullptr);
        return empty;
    }
    g_autofree char *text = path ? cc_file_read(path, nullptr, error) : nullptr;
    if (!text)
        return nullptr;
    g_autoptr(GError) parse_error = nullptr;
    cc_pattern_catalog *catalog = cc_value_parse_json(&cc_pattern_catalog_schema, text, &parse_error);
    if (!catalog)
        cc_fail_at(error, path, 1, "%s; delete this file", parse_error->message);
    return catalog;
}

cc_pattern_catalog *cc_pattern_cache_get(const cc_run *run, cc_rule *rule, GError **error) {
    g_auto(cc_proof) proof = {.run = run, .rule = rule, .needs_patterns = true};
    return load_catalog(&proof, error);
}

cc_pattern_catalog *cc_pattern_cache_get_for_level(const cc_run *run, cc_rule *rule,
                                                   const cc_pattern_catalog *base, const cc_level *level,
                                                   GError **error) {
    g_assert(base->glyphs);
    if (level->cols == base->cols && level->rows == base->rows)
        return cc_value_copy(&cc_pattern_catalog_schema, base);
    g_auto(cc_proof)
        proof = {.run = run, .rule = rule, .size = {level->cols, level->rows}, .needs_patterns = true};
    const double step_count = cc_estimate_proof_steps(base->step_count, (int64_t)base->cols * base->rows,
                                                      (int64_t)level->cols * level->rows);
    if (MAX(level->cols, level->rows) > CC_MAX_ROOM_SIDE)
        proof.inconclusive = (cc_reason){
            CC_REASON_UNSUPPORTED,
            g_strdup_printf("%s has %d by %d cells, and a room has at most %d a side; run explore on it",
                            level->name, level->cols, level->rows, CC_MAX_ROOM_SIDE)};
    else if (step_count > MAX_DEFAULT_LEVEL_STEPS && run->budget.time_s <= 0)
        proof.inconclusive = (cc_reason){
            CC_REASON_INCOMPLETE,
            g_strdup_printf("the size of %s needs about %.0f million steps; run 'clipcheck prove %s --size "
                            "%dx%d' first, or run explore on it",
                            level->name, step_count / 1e6, rule->spec->argument, level->cols, level->rows)};
    return load_catalog(&proof, error);
}
