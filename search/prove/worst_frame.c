// Confirms and saves a proof's worst frame.
#include "search/prove/worst_frame.h"

#include "search/replay/script_runner.h"
#include "sim/level/text_map.h"
#include "sim/support/output_file.h"

typedef struct replay_request {
    cc_rule *rule;
    const cc_traced_run *run;
} replay_request;

static void record_cycles(void *cycles, const cc_simulation *simulation, cc_properties) {
    *(uint64_t *)cycles = cc_rule_get_cycle_count(simulation->rule);
}

// Sets the uint64_t at `cycles` to the cycle count of the run's last frame.
static bool run_replay_job(const void *arguments, void *cycles, cc_arena *, GError **error) {
    const replay_request *request = arguments;
    cc_rule *rule = request->rule;
    g_autoptr(cc_level) level =
        cc_text_map_parse(request->run->level_text, "worst frame", 1, rule->mover->legend, error);
    g_autoptr(cc_script) script =
        level ? cc_script_parse(request->run->script_text, "worst frame", 1, &rule->names, error) : nullptr;
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    return script &&
           cc_script_run(&(cc_script_job){rule, level, script, .on_frame = record_cycles, .context = cycles},
                         outcome, error);
}

static bool save_file(const char *directory, const char *name, const char *text, char **path,
                      GError **error) {
    *path = g_build_filename(directory, name, nullptr);
    return cc_output_write(*path, text, -1, error);
}

bool cc_report_worst_frame(cc_run *run, cc_check *check, const cc_proof *proof, GError **error) {
    const cc_room_result *result = proof->worst_search.worst_cycles > proof->last_search.worst_cycles
                                       ? &proof->worst_search
                                       : &proof->last_search;
    const cc_traced_run *worst_run = &result->worst_run;
    if (!result->worst_cycles)
        return true;
    uint64_t replayed_cycles = 0;
    g_autofree char *termination = nullptr; // a replay that kills its worker leaves the frame unconfirmed
    if (worst_run->script_text &&
        !cc_run_isolated(&(cc_isolated_call){.job = run_replay_job,
                                             .arguments = &(replay_request){proof->rule, worst_run},
                                             .result = &replayed_cycles,
                                             .result_size = sizeof replayed_cycles,
                                             .termination = &termination},
                         error))
        return false;
    cc_worst_frame *worst = check->proof->worst_frame = g_new(cc_worst_frame, 1);
    *worst = (cc_worst_frame){.cycles = result->worst_cycles,
                              .is_confirmed = !termination && replayed_cycles == result->worst_cycles};
    run->results->headline.worst = CC_OPTIONAL_INT(worst->cycles);
    const char *directory = run->results->output_directory;
    return !worst->is_confirmed || !directory ||
           (save_file(directory, "worst-frame.map", worst_run->level_text, &worst->level_path, error) &&
            save_file(directory, "worst-frame.joy", worst_run->script_text, &worst->script_path, error));
}
