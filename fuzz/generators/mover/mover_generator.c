// The cc_generator for movers: generates, mutates, runs and shrinks mover cases.
#include "fuzz/generators/mover/mover_generator.h"

#include "fuzz/generators/mover/boundary_levels.h"
#include "fuzz/generators/mover/input_generator.h"
#include "fuzz/generators/mover/level_generator.h"
#include "search/replay/script_runner.h"

static constexpr uint32_t TWICE_ONE_IN = 32;
static constexpr uint32_t BOUNDARY_ONE_IN = 512; // mutations per boundary level, which can take 1 ms to load

struct cc_mover_generator {
    cc_rule *rule;
    cc_tile_set_list *tile_sets;
    cc_button_roles roles;
    cc_mover_case mover_case;
    cc_script script;
    uint32_t buttons[CC_MAX_MOVER_CASE_FRAMES];
    cc_case_outcome outcome;
};

static_assert(sizeof(cc_mover_case) <= CC_MAX_CASE_BYTES);

cc_mover_generator *cc_mover_generator_new(cc_rule *rule, GError **error) {
    cc_tile_set_list *tile_sets = cc_tile_set_list_new(rule, error);
    if (!tile_sets)
        return nullptr;
    cc_mover_generator *generator = g_new0(cc_mover_generator, 1);
    generator->rule = rule;
    generator->tile_sets = tile_sets;
    generator->roles = cc_get_button_roles(rule);
    generator->script.buttons = generator->buttons;
    return generator;
}

void cc_mover_generator_free(cc_mover_generator *generator) {
    if (generator)
        cc_tile_set_list_free(generator->tile_sets);
    g_free(generator);
}

static size_t encode_case(cc_mover_case *mover_case, cc_random *random, uint8_t *bytes) {
    mover_case->header.flags &= (uint8_t)~CC_MOVER_CASE_RUN_TWICE;
    if (cc_random_draw_below(random, TWICE_ONE_IN) == 0)
        mover_case->header.flags |= CC_MOVER_CASE_RUN_TWICE;
    return cc_mover_case_encode(mover_case, bytes);
}

static void generate_for_tile_set(cc_mover_generator *generator, uint32_t tile_set_index, cc_random *random) {
    cc_mover_case *mover_case = &generator->mover_case;
    mover_case->header = (struct cc_mover_case_header){.tile_set = (uint8_t)tile_set_index};
    cc_mover_case_generate_level(mover_case, &generator->tile_sets->items[tile_set_index], random);
    cc_mover_case_generate_holds(mover_case, &generator->roles, random);
}

size_t cc_mover_generator_generate(cc_mover_generator *generator, cc_random *random, uint8_t *bytes) {
    generate_for_tile_set(generator, cc_random_draw_below(random, generator->tile_sets->count), random);
    return encode_case(&generator->mover_case, random, bytes);
}

size_t cc_mover_generator_mutate(cc_mover_generator *generator, cc_random *random, uint8_t *bytes,
                                 size_t size) {
    cc_mover_case *mover_case = &generator->mover_case;
    if (size < sizeof mover_case->header)
        return cc_mover_generator_generate(generator, random, bytes);
    const cc_tile_set *tile_set = cc_mover_case_decode(mover_case, generator->tile_sets, bytes, size);
    do {
        if (cc_random_draw_below(random, 5) < 3)
            cc_mover_case_mutate_level(mover_case, tile_set, random);
        else
            cc_mover_case_mutate_holds(mover_case, &generator->roles, random);
    } while (cc_random_draw_below(random, 2));
    if (cc_random_draw_below(random, BOUNDARY_ONE_IN) == 0 && cc_count_boundaries(tile_set))
        cc_mover_case_move_to_boundary(mover_case, tile_set,
                                       cc_random_draw_below(random, cc_count_boundaries(tile_set)), random);
    return encode_case(mover_case, random, bytes);
}

cc_decoded_case cc_mover_generator_decode(cc_mover_generator *generator, const uint8_t *bytes, size_t size) {
    cc_mover_case *mover_case = &generator->mover_case;
    const cc_tile_set *tile_set = cc_mover_case_decode(mover_case, generator->tile_sets, bytes, size);
    const char *failure = cc_mover_case_build_level(mover_case, tile_set);
    generator->script.frame_count =
        cc_mover_case_expand_holds(mover_case, generator->rule, generator->buttons);
    return (cc_decoded_case){failure ? nullptr : tile_set->level,
                             &generator->script,
                             &tile_set->spawn.body,
                             failure,
                             mover_case->header.flags & CC_MOVER_CASE_RUN_TWICE,
                             mover_case->header.flags & CC_MOVER_CASE_LARGE};
}

static bool supports_rule(const cc_rule *rule) {
    return rule->mover != nullptr;
}

static void *open_generator(cc_rule *rule, GError **error) {
    return cc_mover_generator_new(rule, error);
}

static void close_generator(void *self) {
    cc_mover_generator_free(self);
}

static size_t generate_case(void *self, cc_random *random, uint8_t *bytes) {
    return cc_mover_generator_generate(self, random, bytes);
}

static size_t mutate_case(void *self, cc_random *random, uint8_t *bytes, size_t size) {
    return cc_mover_generator_mutate(self, random, bytes, size);
}

// Each boundary of each tile set has two seeds: a generated level that is moved to the boundary, and a case
// that crosses the boundary.
static size_t generate_seed(void *self, uint32_t index, cc_random *random, uint8_t *bytes) {
    cc_mover_generator *generator = self;
    cc_mover_case *mover_case = &generator->mover_case;
    uint32_t boundary = index / 2;
    for (uint32_t i = 0; i < generator->tile_sets->count; i++) {
        const cc_tile_set *tile_set = &generator->tile_sets->items[i];
        if (boundary < cc_count_boundaries(tile_set)) {
            generate_for_tile_set(generator, i, random);
            if (index % 2 == 0 ||
                !cc_mover_case_cross_boundary(mover_case, tile_set, boundary, &generator->roles))
                cc_mover_case_move_to_boundary(mover_case, tile_set, boundary, random);
            return encode_case(mover_case, random, bytes);
        }
        boundary -= cc_count_boundaries(tile_set);
    }
    return 0;
}

static void run_case(void *self, const uint8_t *bytes, size_t size, cc_fuzz_run_result *result) {
    cc_mover_generator *generator = self;
    cc_case_outcome *outcome = &generator->outcome;
    const cc_decoded_case decoded = cc_mover_generator_decode(generator, bytes, size);
    result->declined = decoded.failure;
    result->is_large = decoded.is_large;
    if (!decoded.level)
        return;
    cc_script_run(&(cc_script_job){generator->rule, decoded.level, decoded.script,
                                   .checks_determinism = decoded.twice, .skips_details = true},
                  outcome, nullptr);
    if (*outcome->rejection)
        result->declined = outcome->rejection;
    else if (outcome->violated & CC_BIT(CC_BAD_SPAWN))
        result->declined = outcome->last[CC_BAD_SPAWN].detail;
    else
        *result = (cc_fuzz_run_result){
            .frames = outcome->step_count, .alarms = &outcome->groups, .level = decoded.level};
}

static void describe_case(void *self, const uint8_t *bytes, size_t size, bool shrink, cc_finding *finding) {
    cc_mover_generator *generator = self;
    const cc_decoded_case decoded = cc_mover_generator_decode(generator, bytes, size);
    if (decoded.level)
        cc_describe_test_case(
            &(cc_test_case){CC_CASE_SCRIPT, decoded.level, decoded.script, .body = decoded.body},
            generator->rule, shrink, finding);
}

static void record_limitations(const void *self, cc_check *check) {
    const cc_mover_generator *generator = self;
    const cc_limits *limits = &generator->rule->contract.levels;
    cc_check_add_unchecked(check, (CC_BIT(CC_BAD_SPAWN) | CC_BIT(CC_TRAPPED)) & ~generator->rule->off);
    if (!limits->glyphs)
        cc_check_add_note(check, "the contract lists no glyphs, so every kind of tile was generated");
    if (limits->tile_w || limits->tile_h)
        return;
    g_autoptr(GString) sizes = g_string_new(nullptr);
    for (uint32_t i = 0; i < generator->tile_sets->count; i++) {
        const cc_level *level = generator->tile_sets->items[i].level;
        g_string_append_printf(sizes, "%s%dx%d", i ? " " : "", level->tile_w, level->tile_h);
    }
    cc_check_add_note(check, "the contract has no tile size, so these sizes were generated: %s", sizes->str);
    if (*generator->tile_sets->rejected_sizes)
        cc_check_add_note(check,
                          "the rule fails in an empty room at the tile sizes %s; set tile-width and "
                          "tile-height to fuzz one of them",
                          generator->tile_sets->rejected_sizes);
}

const cc_generator cc_mover_generator_ops = {
    .supports_rule = supports_rule,
    .weight = 8,
    .open = open_generator,
    .close = close_generator,
    .generate = generate_case,
    .mutate = mutate_case,
    .generate_seed = generate_seed,
    .run = run_case,
    .describe = describe_case,
    .record_limitations = record_limitations,
};
