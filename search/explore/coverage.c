// Measures the reached fraction of a level, and detects vacuous searches.
#include "search/explore/coverage.h"

#include "reports/model/exploration.h"
#include "search/explore/burst.h"
#include "search/explore/unreached.h"
#include "search/replay/script_runner.h"
#include "sim/process/workers.h"

constexpr uint32_t MAX_NOTED_REGIONS = 5;
constexpr uint32_t MAX_STORED_REGIONS = 1000;
constexpr uint32_t MIN_RUN_FRAMES = 30;   // a search is vacuous if no run reaches this frame count
constexpr uint64_t SURVIVAL_BURSTS = 256; // number of bursts sampled to find a long run
constexpr uint32_t MAX_IDLE_FRAMES = 4096;

static void record_unreached_regions(cc_check *check, const GArray *regions) {
    cc_explore_details *details = check->explore = g_new0(cc_explore_details, 1);
    g_autoptr(GString) examples = g_string_new(nullptr);
    for (uint32_t i = 0; i < MIN(regions->len, MAX_STORED_REGIONS); i++) {
        const cc_rect rect = g_array_index(regions, cc_rect, i);
        cc_list_append(&details->unreached, (cc_unreached_region){rect.left, rect.top, rect.right - rect.left,
                                                                  rect.bottom - rect.top});
        if (i < MAX_NOTED_REGIONS)
            g_string_append_printf(examples, "%s x %d to %d at y %d", i ? ";" : "", rect.left, rect.right - 1,
                                   rect.bottom - 1);
    }
    if (regions->len)
        cc_check_add_note(check, "%u %s not reached:%s%s", regions->len,
                          regions->len == 1 ? "region appears reachable but was"
                                            : "regions appear reachable but were",
                          examples->str, regions->len > MAX_NOTED_REGIONS ? "; ..." : "");
}

static void record_reach(const cc_coverage_evidence *evidence, cc_check *check) {
    const cc_search *search = evidence->search;
    const cc_reach_summary reach =
        cc_measure_reach(search->level, search->rule, evidence->start, search->positions);
    check->reached_percent = CC_OPTIONAL_INT(reach.percent);
    if (evidence->needs_regions)
        record_unreached_regions(check, reach.unreached_regions);
    g_array_unref(reach.unreached_regions);
}

// Increases `*frames` to the length of the longest run that a short archive search finds.
static bool find_longest_run(const cc_search *search, uint32_t *frames, GError **error) {
    const cc_search probe = {.rule = search->rule,
                             .level = search->level,
                             .jobs = 1,
                             .seed = 1,
                             .runs = SURVIVAL_BURSTS,
                             .memory_bytes = search->memory_bytes};
    g_auto(cc_search_result) result = {};
    const bool ok = cc_run_archive_search(&probe, &result, error);
    *frames = MAX(*frames, result.longest_run_frames);
    return ok;
}

static void mark_position(void *positions, const cc_simulation *simulation, cc_properties) {
    if (cc_step_oracle_is_foot_counted(&simulation->oracle, simulation->pose, simulation->oracle_state))
        cc_positions_add(positions, simulation->pose->rect.foot_x, simulation->pose->rect.box.bottom);
}

// Sets `*is_unaffected` to whether the search reached only positions that a run with no buttons reaches.
static bool compare_with_idle_run(const cc_search *search, const cc_check *check, bool is_complete,
                                  bool *is_unaffected, GError **error) {
    const int64_t frame_count = is_complete ? MIN(check->depth.value + 1, MAX_IDLE_FRAMES) : MAX_IDLE_FRAMES;
    *is_unaffected = check->positions.value <= 1;
    if (*is_unaffected ||
        check->positions.value > frame_count + 1) // more positions than a single run can visit
        return true;
    g_auto(cc_positions) idle_positions = {};
    g_autoptr(cc_script) script = cc_script_new(nullptr, (uint32_t)frame_count);
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    const cc_script_job job = {search->rule,
                               search->level,
                               script,
                               .skips_details = true,
                               .on_frame = mark_position,
                               .context = &idle_positions};
    if (!cc_positions_init(&idle_positions, search->level, error) ||
        !cc_script_run_isolated(&job, outcome, error))
        return false;
    *is_unaffected = cc_positions_is_subset(search->positions, &idle_positions);
    return true;
}

bool cc_assess_coverage(const cc_coverage_evidence *evidence, cc_check *check, GError **error) {
    const cc_search *search = evidence->search;
    const bool is_decided = cc_check_is_inconclusive(check) || cc_is_stop_requested();
    uint32_t longest_frames = evidence->longest_run_frames;
    bool is_input_ineffective = false;
    if (!is_decided &&
        ((longest_frames < CC_BURST_FRAMES && !find_longest_run(search, &longest_frames, error)) ||
         !compare_with_idle_run(search, check, evidence->is_complete, &is_input_ineffective, error)))
        return false;
    // A complete search in which the body can survive has reached every reachable position, so the minimum
    // percentage does not apply.
    const bool is_share_required = !evidence->is_complete || longest_frames < CC_BURST_FRAMES;
    record_reach(evidence, check);
    const bool is_share_low =
        is_share_required && (double)check->reached_percent.value < evidence->min_reached_percent;
    if (is_decided)
        return true;
    if (longest_frames < MIN_RUN_FRAMES || (is_share_low && longest_frames < CC_BURST_FRAMES))
        cc_check_set_inconclusive(
            check, CC_REASON_NOTHING_CHECKED,
            "every sampled run ends by frame %u; check the level's start, and the CC_DEAD and "
            "CC_EXITED flags that observe sets",
            longest_frames + 1);
    else if (is_input_ineffective)
        cc_check_set_inconclusive(
            check, CC_REASON_NOTHING_CHECKED,
            "no input moves the body; check that step passes the buttons to the game, and that "
            "observe reports the current position");
    else if (is_share_low)
        cc_check_set_inconclusive(
            check, CC_REASON_INCOMPLETE,
            "sampling reached %jd%% of the standing positions, and --min-reached is %g; raise "
            "--time, use --start in an unreached region, or lower --min-reached",
            (intmax_t)check->reached_percent.value, evidence->min_reached_percent);
    return true;
}
