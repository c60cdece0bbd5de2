// Parameters and results of the exact search and the archive search.
#pragma once

#include "search/explore/positions.h"
#include "search/replay/run.h"
#include "search/replay/simulation.h"

/// Why a search stopped.
typedef enum cc_stop_reason {
    CC_STOP_NONE,
    CC_STOP_RUN_LIMIT,
    CC_STOP_TIMEOUT,
    CC_STOP_OUT_OF_MEMORY,
    CC_STOP_INTERRUPTED,
    CC_STOP_FIRST_FINDING,
    CC_STOP_HANG_LIMIT,
    CC_STOP_WORKER_DIED,
    CC_STOP_TOO_MANY_BUTTONS,   // the button count exceeds CC_MAX_EXACT_BUTTONS
    CC_STOP_NONDETERMINISTIC,   // the frontier is empty, but see cc_rule_find_hidden_state
    CC_STOP_RESTART_WITH_GOAL,  // internal: the search found that the rule has an exit
    CC_STOP_RESTART_WITH_STATE, // internal: a byte pruned from the snapshots was found to be live
} cc_stop_reason;

/// Scores every transition of the exact search, including those that lead to a visited state.
typedef struct cc_meter {
    void *context;
    /// Called in the parent process before each start or restart of the search.
    void (*reset)(void *context);
    /// Called in a worker in place of the rule's step. Runs the step with `buttons` and returns its score.
    uint64_t (*step)(void *context, uint32_t worker, const cc_simulation *simulation, uint32_t buttons);
} cc_meter;

typedef struct cc_search {
    cc_rule *rule;
    const cc_level *level; // level to search; `rule` must load it, with a legal start
    uint32_t jobs;
    uint64_t seed;
    uint64_t runs;       // limit on states (exact) or bursts (archive); 0 for none
    int64_t deadline_us; // stop time on the monotonic clock; 0 for none
    uint64_t memory_bytes;
    bool stop_at_first;
    const cc_positions *positions; // output; may be null
    const cc_script *prefix;       // inputs run before the exact search starts; may be null
    bool has_goal;                 // the level has a goal tile or the rule has an exit
    /// Optional callback. The archive search calls `on_step` after each step, with `hold_frames` set to the
    /// number of frames for which the input has been held, and before each burst, with `hold_frames` 0.
    void (*on_step)(void *on_step_context, const cc_simulation *simulation, cc_properties violated,
                    uint32_t hold_frames);
    void *on_step_context;
    const cc_meter *meter; // transition scorer, or nullptr
} cc_search;

/// Returns a search with the jobs, seed and memory of `budget`, and no time or run limit.
cc_search cc_search_from_budget(const cc_budget *budget, cc_rule *rule, const cc_level *level);
/// Sets the deadline to `time_s` seconds from now, and the run limit to `runs`. 0 means no limit.
void cc_search_set_limits(cc_search *search, double time_s, uint64_t runs);

/// An alarm group, and a script that raises its representative alarm.
typedef struct cc_counterexample {
    cc_alarm alarm;
    cc_script *script;
} cc_counterexample;

typedef struct cc_search_result {
    cc_stop_reason stop_reason;
    bool has_faulted;       // the rule crashed or hung, so states may be missing
    bool has_ignored_state; // the adapter called cc_ignore
    uint64_t states;        // number of visited states (exact) or archive entries
    uint64_t frames;
    uint64_t state_bytes;        // mean size of a state in the last frontier (exact)
    uint32_t longest_run_frames; // the most steps that a run took without ending (archive)
    cc_body_rect start;
    uint32_t depth;          // maximum length up to which all input sequences were checked
    GArray *counterexamples; // cc_counterexample array: the shortest one per alarm group
    cc_script *peak;         // first script whose last step has the highest meter score, or null
} cc_search_result;

/// Returns whether an exact search visited every reachable state.
static inline bool cc_search_result_is_complete(const cc_search_result *result) {
    return result->stop_reason == CC_STOP_NONE && !result->has_faulted;
}

/// The note of a check whose states omit part of the rule's memory.
#define CC_IGNORED_STATE_NOTE                                                                                \
    "this assumes that state omitted by the adapter's key or cc_ignore does not affect movement"

/// The signature of `trapped` in a level with a goal or an exit.
#define CC_NO_WAY_TO_GOAL "no-way-to-goal"

void cc_search_result_clear(cc_search_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_search_result, cc_search_result_clear)

/// Adds a counterexample and takes ownership of `script`. If its group exists, keeps the shorter script (the
/// earlier on a tie) and sums the counts.
void cc_search_result_add(cc_search_result *result, const cc_alarm *alarm, cc_script *script);

/// Returns a clause that describes `stop_reason`, for use in messages.
/// `rule`, which may be nullptr, supplies the cause of CC_STOP_NONDETERMINISTIC.
const char *cc_stop_reason_describe(cc_stop_reason stop_reason, const cc_rule *rule);

/// Returns the kind of inconclusive reason that corresponds to `stop_reason`.
cc_reason_kind cc_stop_reason_get_kind(cc_stop_reason stop_reason);

/// Sets `error` unless the search was exhaustive or was interrupted by the user.
[[nodiscard]] bool cc_search_result_require_complete(const cc_search_result *result, const cc_level *level,
                                                     GError **error);

/// Returns CC_STOP_INTERRUPTED or CC_STOP_TIMEOUT if the search must stop now, otherwise CC_STOP_NONE.
cc_stop_reason cc_search_poll_stop(const cc_search *search);

/// Call in a worker. Loads the level, allocates a one-snapshot buffer in `*saved`, and returns the snapshot
/// set.
cc_snapshots *cc_search_init_worker(const cc_search *search, cc_simulation *simulation, uint64_t **saved,
                                    GError **error);

/// Calls `job` under the fault handler, and converts a rule fault to `error`.
[[nodiscard]] bool cc_search_run_guarded(const cc_search *search, void (*job)(void *context), void *context,
                                         GError **error);

/// Call after a rule fault. If it was a hang, increments `*hang_count` and returns whether the limit is
/// reached. The hang timeout is shortened after the first hang; confirmation replays use the full timeout.
bool cc_search_count_hang(uint32_t *hang_count);

/// Searches breadth first over every input. The result does not depend on `search->jobs`.
[[nodiscard]] bool cc_run_exact_search(const cc_search *search, cc_search_result *result, GError **error);

/// Writes the input of each of the run's `simulation->frames` frames to `buttons`. Must be called from
/// `on_step`, with that call's `simulation`.
void cc_archive_copy_script(const cc_simulation *simulation, uint32_t *buttons);

/// Runs random input bursts from an archive of snapshots, one per patch of positions.
[[nodiscard]] bool cc_run_archive_search(const cc_search *search, cc_search_result *result, GError **error);
