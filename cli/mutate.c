// The `mutate` command.
#include "cli/cli.h"

#include "suite/mutate/mutate.h"

static gboolean named, recompile;
static char **only;
static char *min_score, *settle, *project_path;

static const GOptionEntry options[] = {
    {"named", 0, 0, G_OPTION_ARG_NONE, &named, "Test only the named breaks", nullptr},
    {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only,
     "Test only the mutants of this name, file or FILE:LINE", "PATTERN"},
    {"min-score", 0, 0, G_OPTION_ARG_FILENAME, &min_score, "Fail if the mutation score is lower", "PERCENT"},
    {"settle", 0, 0, G_OPTION_ARG_FILENAME, &settle,
     "Compare each survivor with the original on N inputs (4000); 0 skips the analysis", "N"},
    {"recompile", 0, 0, G_OPTION_ARG_NONE, &recompile, "Compile each mutant separately", nullptr},
    {"project", 0, 0, G_OPTION_ARG_FILENAME, &project_path,
     "Read the suites from this file (" CC_PROJECT_FILE ")", "FILE"},
    {},
};

// A minimum score between 0 and 1 requires a % sign: 0.95 is probably meant as a fraction, and would pass
// almost any run.
static bool parse_min_score(double *percent, GError **error) {
    char *end = nullptr;
    *percent = g_ascii_strtod(min_score, &end);
    const bool has_percent_sign = g_str_equal(end, "%");
    if (end == min_score || (*end && !has_percent_sign) || !(*percent >= 0 && *percent <= 100) ||
        (*percent > 0 && *percent < 1 && !has_percent_sign))
        return cc_fail(error, "--min-score must be a percentage from 0 to 100, such as 95, not '%s'",
                       min_score);
    return true;
}

static bool parse_options(const cc_cli *cli, cc_mutate_options *parsed, GError **error) {
    int32_t case_count = CC_DEFAULT_SURVIVOR_CASE_COUNT;
    if (settle && !cc_token_parse_int(settle, 0, INT32_MAX, &case_count))
        return cc_fail(error, "--settle must be a non-negative integer, not '%s'", settle);
    if (only && cli->rule_options.break_name)
        return cc_fail(error, "--break and --only cannot be combined");
    parsed->survivor_case_count = (uint64_t)case_count;
    return !min_score || parse_min_score(&parsed->min_score, error);
}

static int32_t run_mutate_command(cc_cli *cli, GError **error) {
    const char *const one_break[] = {cli->rule_options.break_name, nullptr};
    cc_mutate_options parsed = {.rule = cli->arg_count ? cli->args[0] : nullptr,
                                .off = cli->rule_options.off,
                                .named_only = named || *one_break,
                                .only = *one_break ? one_break : (const char *const *)only,
                                .recompile = recompile,
                                .is_project_explicit = project_path != nullptr};
    if (!parse_options(cli, &parsed, error))
        return CC_EXIT_ERROR;
    if (project_path || g_file_test(CC_PROJECT_FILE, G_FILE_TEST_IS_REGULAR)) {
        parsed.project = cli->project = cc_project_read(project_path ? project_path : CC_PROJECT_FILE, error);
        if (!parsed.project)
            return CC_EXIT_ERROR;
    }
    return cc_run_mutation_tests(&cli->run, &parsed, error) ? cc_cli_report_results(cli, error)
                                                            : CC_EXIT_ERROR;
}

const cc_command cc_mutate_command = {
    .name = "mutate",
    .arguments = "[RULE]",
    .summary = "Mutate a rule, and report which mutants its test suites kill",
    .max_args = 1,
    .option_groups = CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_SHARD,
    .options = options,
    .run = run_mutate_command,
};
