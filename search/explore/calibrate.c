// Proposes tolerances from sampled overlaps, saves an example of each, and checks the levels with the
// proposal.
#include "search/explore/calibrate.h"

#include "search/explore/explore.h"
#include "search/explore/overlap_sampler.h"
#include "search/replay/replay.h"
#include "sim/level/text_map.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"
#include "sim/support/output_file.h"
#include "sim/support/text.h"

constexpr uint64_t DEFAULT_BURSTS = 40000;

// The violations that no tolerance affects. Their alarms in the zero-tolerance search are true positives.
constexpr cc_properties TOLERANCE_INDEPENDENT = CC_BIT(CC_CRASH) | CC_BIT(CC_HANG) | CC_BIT(CC_BAD_READ) |
                                                CC_BIT(CC_SCREEN_DAMAGE) | CC_BIT(CC_MISMATCH) |
                                                CC_BIT(CC_ASSERTION);
constexpr cc_properties OVERLAP_PROPERTIES =
    CC_BIT(CC_IN_WALL) | CC_BIT(CC_IN_GROUND) | CC_BIT(CC_THROUGH_WALL);

// Indexed by cc_example_kind.
static const char *const example_names[CC_EXAMPLE_KIND_COUNT] = {
    "overlap-left", "overlap-right", "overlap-top", "overlap-bottom", "overlap-frames", "grounded-frames",
    "resting-left", "resting-right", "resting-top", "resting-bottom", "crossing"};

typedef struct calibrator {
    cc_run *run;
    cc_rule *rule;
    const GPtrArray *levels;
    cc_overlap_samples *samples;
    cc_search_result *sample_results; // sampling result for each of `levels`
} calibrator;

static cc_tolerance propose_tolerance(const cc_calibration_summary *calibration,
                                      const cc_tolerance *current) {
    const cc_overlaps *transient = calibration->transient;
    cc_tolerance proposal = {.left_px = transient[CC_SIDE_LEFT].deepest_px,
                             .right_px = transient[CC_SIDE_RIGHT].deepest_px,
                             .top_px = transient[CC_SIDE_TOP].deepest_px,
                             .bottom_px = transient[CC_SIDE_BOTTOM].deepest_px,
                             .gap_px = current->gap_px,
                             .grounded_frames = calibration->late_grounded.longest_frames};
    for (cc_side side = 0; side < CC_SIDES; side++)
        proposal.frames = MAX(proposal.frames, transient[side].longest_frames);
    return proposal;
}

static cc_script get_example_script(cc_example_run *example) {
    return (cc_script){.buttons = example->buttons, .frame_count = example->frame_count};
}

static char *build_example_path(const calibrator *self, cc_example_kind kind, const char *suffix) {
    g_autofree char *name = g_strconcat(example_names[kind], suffix, nullptr);
    return g_build_filename(self->run->results->output_directory, CC_CALIBRATION_DIRECTORY, name, nullptr);
}

// Saves the example run of `kind` and a copy of its level, because the original level file may need options
// or contain several levels.
static bool save_example(const calibrator *self, cc_example_kind kind, GError **error) {
    cc_example_run *example = &self->samples->examples[kind];
    const cc_script script = get_example_script(example);
    const cc_calibration_run saved = {.name = g_strdup(example_names[kind]),
                                      .is_tolerated = kind < CC_EXAMPLE_RESTING,
                                      .level_path = build_example_path(self, kind, ".map"),
                                      .script_path = build_example_path(self, kind, ".joy")};
    cc_list_append(&self->run->results->headline.calibration->runs, saved);
    g_autofree char *level_text = cc_text_map_format(example->level);
    g_autofree char *script_text = cc_script_format(&script, script.frame_count, &self->rule->names);
    return cc_output_write(saved.level_path, level_text, -1, error) &&
           cc_output_write(saved.script_path, script_text, -1, error);
}

static bool measure_overlaps(const calibrator *self, GError **error) {
    for (uint32_t i = 0; i < self->levels->len; i++) {
        const cc_level *level = self->levels->pdata[i];
        if (!cc_rule_check_level(self->rule, level, error) ||
            !cc_sample_overlaps(&self->run->budget, self->rule, level, self->samples,
                                &self->sample_results[i], error))
            return false;
    }
    cc_calibration_summary *statistics = &self->samples->statistics;
    statistics->proposal = propose_tolerance(statistics, &self->rule->contract.tolerance);
    self->run->results->headline.calibration = g_memdup2(statistics, sizeof *statistics);
    for (cc_example_kind kind = 0; kind < CC_EXAMPLE_KIND_COUNT; kind++)
        if (self->samples->examples[kind].level && !save_example(self, kind, error))
            return false;
    return true;
}

static bool explore_with_proposal(const calibrator *self, const cc_explore_options *options, GError **error) {
    cc_tolerance *tolerance = &self->rule->contract.tolerance;
    const cc_tolerance original_tolerance = *tolerance;
    *tolerance = self->samples->statistics.proposal;
    bool ok = true;
    for (uint32_t i = 0; ok && i < self->levels->len; i++) {
        g_auto(cc_time_slice) slice = cc_time_slice_begin(self->levels->len - i);
        ok = cc_explore_level(self->run, self->rule, self->levels->pdata[i], options, error);
    }
    *tolerance = original_tolerance;
    return ok;
}

static cc_properties get_found_properties(const cc_results *results) {
    cc_properties found = 0;
    for (size_t i = 0; i < results->findings->len; i++)
        found |= CC_BIT(cc_results_get_finding(results, i)->alarm.property);
    return found;
}

// Replays the sampled alarms of tolerance-independent properties that have no finding yet. The exploration
// may not repeat the sampled runs, so it can miss those alarms.
static bool replay_sampled_alarms(const calibrator *self, GError **error) {
    for (uint32_t i = 0; i < self->levels->len; i++) {
        const GArray *counterexamples = self->sample_results[i].counterexamples;
        for (uint32_t k = 0; counterexamples && k < counterexamples->len; k++) {
            const cc_counterexample *sampled = &g_array_index(counterexamples, cc_counterexample, k);
            const cc_properties unreported =
                TOLERANCE_INDEPENDENT & ~self->rule->off & ~get_found_properties(self->run->results);
            if (unreported & CC_BIT(sampled->alarm.property) &&
                !cc_replay_script(self->run, self->rule, self->levels->pdata[i], sampled->script, nullptr,
                                  error))
                return false;
        }
    }
    return true;
}

// The tolerance of one side can mask a resting overlap on another. If the exploration found no overlap,
// replays each rejected example under the rule's own contract, and marks that replay's check as failed.
static bool replay_rejected_examples(const calibrator *self, GError **error) {
    cc_results *results = self->run->results;
    if (get_found_properties(results) & OVERLAP_PROPERTIES)
        return true;
    for (cc_example_kind kind = CC_EXAMPLE_RESTING; kind < CC_EXAMPLE_KIND_COUNT; kind++) {
        cc_example_run *example = &self->samples->examples[kind];
        if (!example->level)
            continue;
        const cc_script script = get_example_script(example);
        g_autofree char *path = build_example_path(self, kind, ".joy");
        if (!cc_replay_script(self->run, self->rule, example->level, &script, path, error))
            return false;
        cc_check *check = cc_results_get_check(results, results->checks->len - 1);
        if (kind == CC_EXAMPLE_CROSSING)
            cc_check_set_failed(check, CC_REASON_NOT_TOLERATED,
                                "the body passes through a wall, or more than half into one");
        else
            cc_check_set_failed(check, CC_REASON_NOT_TOLERATED,
                                "the %s of the body rests %d px inside a solid",
                                cc_side_names[kind - CC_EXAMPLE_RESTING], example->magnitude);
    }
    return true;
}

bool cc_calibrate_rule(cc_run *run, cc_rule *rule, const GPtrArray *levels,
                       cc_optional_double min_reached_percent, GError **error) {
    cc_budget *budget = &run->budget;
    budget->time_s /= 2.0 * levels->len; // each level is sampled and then explored
    if (budget->time_s <= 0 && !budget->runs)
        budget->runs = DEFAULT_BURSTS;
    g_autofree cc_search_result *sample_results = g_new0(cc_search_result, levels->len);
    const calibrator self = {run, rule, levels, cc_shared_pages_new(sizeof *self.samples, error),
                             sample_results};
    const bool ok = self.samples && measure_overlaps(&self, error) &&
                    explore_with_proposal(
                        &self, &(cc_explore_options){.min_reached_percent = min_reached_percent}, error) &&
                    replay_rejected_examples(&self, error) && replay_sampled_alarms(&self, error);
    for (uint32_t i = 0; i < levels->len; i++)
        cc_search_result_clear(&sample_results[i]);
    cc_pages_free(self.samples, sizeof *self.samples);
    return ok;
}
