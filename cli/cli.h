// The options and output functions that are common to all commands.
#pragma once

#include "search/replay/level_source.h"
#include "search/replay/run.h"
#include "suite/check/project.h"

#include <stdio.h>
#include <stdlib.h>

/// The exit code for bad usage, bad input or a failed write. The other exit codes are those of cc_verdict.
constexpr int32_t CC_EXIT_ERROR = 2;

/// The groups of common options that a command accepts.
enum cc_option_group : uint32_t {
    CC_OPTIONS_RESULTS = 1,    // --out, --json
    CC_OPTIONS_BUDGET = 2,     // --seed, --jobs, --time, --runs, --memory
    CC_OPTIONS_RULE = 4,       // --break, --off
    CC_OPTIONS_LEVEL = 8,      // --start, --level, --width, --legend, --project
    CC_OPTIONS_SHARD = 16,     // --shard
    CC_OPTIONS_CPU = 32,       // --cpu, --compiler
    CC_OPTIONS_ACTORS = 64,    // --partitioner, --actors
    CC_OPTIONS_COVERAGE = 128, // --min-reached
};

typedef struct cc_cli {
    char **args; // the positional arguments
    int32_t arg_count;
    FILE *out; // the real standard output. Descriptor 1 is redirected to standard error, so a rule cannot
               // write here
    bool json, has_output_option, should_save_pictures;
    bool is_run_started; // the output directory has been cleared for this command's results
    bool save_failed;
    cc_run run;
    cc_rule_options rule_options;
    const char *partitioner; // the RULE argument of --partitioner, or nullptr
    uint32_t actors;
    cc_optional_double min_reached_percent;
    cc_level_options level_options;
    cc_project *project; // --project, or clipcheck.ini in the current directory; or nullptr
    cc_ini *legend;      // --legend and --width
} cc_cli;

typedef struct cc_command {
    const char *name;
    const char *arguments; // argument synopsis, as --help shows it
    const char *summary;
    int32_t min_args, max_args;
    uint32_t option_groups;      // mask of cc_option_group values
    const GOptionEntry *options; // the command's own options, or nullptr
    /// Optional, for a command with CC_OPTIONS_RESULTS. If it returns true for the parsed options, the
    /// results of an earlier run are not removed from the output directory before the command runs.
    bool (*keeps_saved_results)(void);
    /// Runs the command and returns its exit code. Sets `error` if the code is CC_EXIT_ERROR.
    int32_t (*run)(cc_cli *cli, GError **error);
} cc_command;

/// Parses the options and arguments into the zeroed `cli`. `argv[0]` is the command's name.
[[nodiscard]] bool cc_cli_parse(cc_cli *cli, const cc_command *command, char **argv, GError **error);
/// Implements `keeps_saved_results` for a command that keeps the results regardless of its options.
static inline bool cc_always_keep_saved_results(void) {
    return true;
}

void cc_cli_clear(cc_cli *cli);

/// cc_cli_open_rule opens the rule named by the first argument, and cc_cli_open_partitioner the rule named by
/// --partitioner. --break applies to each rule that defines the break.
cc_rule *cc_cli_open_rule(const cc_cli *cli, GError **error);
cc_rule *cc_cli_open_partitioner(const cc_cli *cli, GError **error);

/// Reads the level at `path` for `rule`, with the command line's options.
cc_level *cc_cli_read_level(const cc_cli *cli, const cc_rule *rule, const char *path, GError **error);

/// Returns whether `stream` is a terminal that supports escape sequences.
bool cc_is_terminal(FILE *stream);

/// Returns whether standard output is a terminal and NO_COLOR is unset or empty.
bool cc_cli_has_color(const cc_cli *cli);

/// Prints `value`, which `schema` describes, as the command's --json output.
void cc_cli_print_value(const cc_cli *cli, const cc_schema *schema, const void *value);

/// Replaces the progress line on standard error with `line`. nullptr erases it.
void cc_show_progress(const char *line);

/// Saves the results, prints them, and returns the exit code.
int32_t cc_cli_report_results(cc_cli *cli, GError **error);

/// Reports the partial results of a command that failed because of an interrupt as inconclusive. Returns the
/// exit code.
int32_t cc_cli_report_interruption(cc_cli *cli, GError **error);

/// After an error, prints the results on standard error if they have findings or could not be saved.
void cc_cli_print_partial_results(const cc_cli *cli);

extern const cc_command cc_check_command;
extern const cc_command cc_replay_command;
extern const cc_command cc_explore_command;
extern const cc_command cc_level_command;
extern const cc_command cc_fuzz_command;
extern const cc_command cc_mutate_command;
extern const cc_command cc_cost_command;
extern const cc_command cc_init_command;
extern const cc_command cc_list_command;
extern const cc_command cc_calibrate_command;
extern const cc_command cc_report_command;
extern const cc_command cc_prove_command;
