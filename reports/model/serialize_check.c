// The JSON form of a check.
#include "reports/model/check.h"
#include "reports/model/cost.h"
#include "reports/model/exploration.h"
#include "reports/model/fuzz_details.h"
#include "reports/model/mutation.h"
#include "reports/model/proof.h"
#include "reports/model/replay_details.h"
#include "reports/model/serialize_fields.h"

static json_t *reason_to_json(const void *value) {
    const cc_reason *reason = value;
    g_assert((reason->kind == CC_REASON_NONE) == (reason->message == nullptr));
    return cc_json_new_string(reason->message);
}

static bool reason_from_json(const json_t *json, void *value, GError **error) {
    cc_reason *reason = value;
    reason->kind = CC_REASON_STORED;
    return cc_value_from_json(&cc_string_schema, json, &reason->message, error);
}

static const cc_schema reason_schema = {
    .to_json = reason_to_json,
    .from_json = reason_from_json,
    CC_STRUCT_FIELDS(cc_reason,
        CC_FIELD(cc_reason, message, "message")),
};

static const cc_schema heat_map_schema =
    CC_STRUCT_SCHEMA(cc_heat_map,
    CC_FIELD(cc_heat_map, level, "level", CC_REQUIRED),
    CC_FIELD(cc_heat_map, patch_px, "patch_px"),
    CC_FIELD(cc_heat_map, cols, "cols"),
    CC_PACKED_FIELD(cc_heat_map, patches, "patches"));

#define DEFINE_SEARCH_PREDICATE(member, kind)                                                                \
    static bool is_##member##_check(const void *check) {                                                     \
        return ((const cc_check *)check)->search == (kind);                                                  \
    }

DEFINE_SEARCH_PREDICATE(replay, CC_SEARCH_REPLAY)
DEFINE_SEARCH_PREDICATE(explore, CC_SEARCH_EXPLORE)
DEFINE_SEARCH_PREDICATE(fuzz, CC_SEARCH_FUZZ)
DEFINE_SEARCH_PREDICATE(proof, CC_SEARCH_PROVE)
DEFINE_SEARCH_PREDICATE(mutation, CC_SEARCH_MUTATE)
DEFINE_SEARCH_PREDICATE(cost, CC_SEARCH_COST)

// The keys of a search's details are inlined into the check, and are read only for that search.
#define DETAILS_FIELD(member, details_schema)                                                                \
    CC_POINTER_FIELD(cc_check, member, CC_INLINE, details_schema, .is_applicable = is_##member##_check)

static void free_check(void *check) {
    cc_check_free(check);
}

const cc_schema cc_check_schema = {
    .free_function = free_check,
    CC_STRUCT_FIELDS(cc_check,
        CC_ENUM_FIELD(cc_check, search, "search", cc_search_names),
        CC_FIELD(cc_check, rule, "rule"),
        CC_FIELD(cc_check, level, "level"),
        CC_FIELD(cc_check, item_index, "item"),
        CC_FIELD(cc_check, break_name, "break"),
        CC_FIELD(cc_check, cpu, "cpu"),
        CC_FIELD(cc_check, disabled, "off"),
        CC_FIELD(cc_check, unchecked, "unjudged"),
        CC_FIELD(cc_check, notes, "notes", CC_OMIT_ZERO),
        CC_FIELD(cc_check, script, "script"),
        CC_ENUM_FIELD(cc_check, coverage, "coverage", cc_coverage_names, CC_OMIT_ZERO),
        CC_FIELD(cc_check, is_exhaustive, "exhaustive"),
        CC_FIELD(cc_check, states, "states"),
        CC_FIELD(cc_check, positions, "positions"),
        CC_FIELD(cc_check, reached_percent, "reached_percent"),
        CC_FIELD(cc_check, depth, "depth"),
        CC_FIELD(cc_check, patterns, "patterns"),
        CC_FIELD(cc_check, runs, "runs"),
        CC_FIELD(cc_check, maps, "maps"),
        CC_FIELD(cc_check, operations, "operations"),
        CC_FIELD(cc_check, frames, "frames"),
        DETAILS_FIELD(replay, &cc_replay_details_schema),
        DETAILS_FIELD(explore, &cc_explore_details_schema),
        DETAILS_FIELD(fuzz, &cc_fuzz_details_schema),
        DETAILS_FIELD(proof, &cc_proof_details_schema),
        DETAILS_FIELD(mutation, &cc_mutation_details_schema),
        DETAILS_FIELD(cost, &cc_cost_details_schema),
        CC_SCHEMA_FIELD(cc_check, failed, "failed", &reason_schema, CC_MAY_BE_MISSING),
        CC_SCHEMA_FIELD(cc_check, inconclusive, "inconclusive", &reason_schema, CC_MAY_BE_MISSING),
        CC_POINTER_FIELD(cc_check, heat, "evidence.heat", &heat_map_schema),
        CC_LIST_FIELD(cc_check, plots, "evidence.plots", &cc_plot_schema, CC_OMIT_ZERO),
        CC_LIST_FIELD(cc_check, tables, "evidence.tables", &cc_table_schema, CC_OMIT_ZERO)),
};
