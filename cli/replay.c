// The replay command: runs a script, an operation sequence or a stored finding.
#include "cli/cli.h"

#include "oracles/error_distance.h"
#include "reports/views/finding_text.h"
#include "reports/views/format.h"
#include "reports/views/inspection_view.h"
#include "reports/views/tmx.h"
#include "search/replay/inspector.h"
#include "search/replay/operations/actors.h"
#include "search/replay/regression.h"
#include "search/replay/replay.h"
#include "search/replay/script_case.h"
#include "search/replay/script_runner.h"
#include "sim/loader/loader.h"

#include <string.h>

static gboolean trace, fractions;
static char *tmx_path, *other_rule, *inspect;

static const GOptionEntry options[] = {
    {"trace", 0, 0, G_OPTION_ARG_NONE, &trace, "Print only a table of the frames", nullptr},
    {"fractions", 0, 0, G_OPTION_ARG_NONE, &fractions, "With --trace, print positions without rounding",
     nullptr},
    {"inspect", 0, 0, G_OPTION_ARG_FILENAME, &inspect,
     "Print only the tiles around the body after this many frames", "FRAME"},
    {"rule", 0, 0, G_OPTION_ARG_FILENAME, &other_rule, "Replay the finding against this rule", "RULE"},
    {"tmx", 0, 0, G_OPTION_ARG_FILENAME, &tmx_path, "Also save the first finding as a Tiled map", "FILE"},
    {0},
};

// Runs in the worker, which cannot report a failed write. Each row therefore starts with a newline, and the
// parent writes the final newline and checks the stream.
static void print_frame(void *out, const cc_simulation *simulation, cc_properties) {
    if (!simulation->frames)
        return;
    g_autofree char *label =
        g_strdelimit(g_strdup(simulation->body.label ? simulation->body.label : "-"), "\t\r\n", ' ');
    g_autofree char *printable = cc_escape_unprintable(label);
    const cc_pose *pose = simulation->pose;
    const cc_exact_point foot = fractions ? cc_body_get_exact_foot(&simulation->body)
                                          : (cc_exact_point){pose->rect.foot_x, pose->rect.box.bottom};
    fprintf(out, "\n%u\t%.15g\t%.15g\t%d\t%s", simulation->frames - 1, foot.x, foot.y,
            (pose->flags & CC_GROUNDED) != 0, printable);
}

static int32_t print_trace(const cc_cli *cli, cc_rule *rule, const cc_level *level, const cc_script *script,
                           GError **error) {
    if (!cc_rule_check_level(rule, level, error))
        return CC_EXIT_ERROR;
    fputs("frame\tx\ty\tgrounded\tstate", cli->out);
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    const bool ok = cc_script_run_isolated(&(cc_script_job){rule, level, script, .checks_determinism = true,
                                                            .on_frame = print_frame, .context = cli->out},
                                           outcome, error);
    fputc('\n', cli->out);
    if (!ok)
        return CC_EXIT_ERROR;
    for (cc_properties violated = outcome->violated; violated;)
        fprintf(stderr, "clipcheck: the run violates %s; omit --trace for the details\n",
                cc_property_get_name(cc_properties_pop(&violated)));
    return outcome->violated ? CC_FAIL : CC_PASS;
}

static int32_t print_inspection(const cc_cli *cli, cc_rule *rule, const cc_level *level,
                                const cc_script *script, GError **error) {
    int32_t frame = 0;
    cc_inspection inspection;
    if (!cc_token_parse_int(inspect, 0, INT32_MAX, &frame)) {
        cc_fail(error, "--inspect must be a frame's number, with 0 for the start, not '%s'", inspect);
        return CC_EXIT_ERROR;
    }
    if (!cc_inspect_frame(rule, level, script, (uint32_t)frame, &inspection, error))
        return CC_EXIT_ERROR;
    if (cli->json) {
        cc_cli_print_value(cli, &cc_inspection_schema, &inspection);
    } else {
        g_autoptr(GString) text = g_string_new(nullptr);
        cc_inspection_print(&(cc_console){text, cc_cli_has_color(cli)}, &inspection);
        fputs(text->str, cli->out);
    }
    return CC_PASS;
}

static bool replay_actors(cc_cli *cli, const cc_actors *actors, GError **error) {
    g_autoptr(cc_rule) partitioner = cc_cli_open_partitioner(cli, error);
    return partitioner && cc_replay_actors(&cli->run, partitioner, actors, error);
}

static int32_t replay_sequence(cc_cli *cli, GError **error) {
    g_autoptr(cc_rule) rule = cc_rule_open(cli->args[0], &cli->rule_options, error);
    return rule && cc_replay_sequence_file(&cli->run, rule, cli->args[1], error)
               ? cc_cli_report_results(cli, error)
               : CC_EXIT_ERROR;
}

static int32_t replay_script(cc_cli *cli, GError **error) {
    g_autoptr(cc_rule) rule = cc_cli_open_rule(cli, error);
    g_autoptr(cc_level) level = rule ? cc_cli_read_level(cli, rule, cli->args[1], error) : nullptr;
    if (!level || !cc_rule_check_level(rule, level, error))
        return CC_EXIT_ERROR;
    g_autoptr(cc_script) script = cc_script_read(cli->args[2], &rule->names, error);
    if (!script)
        return CC_EXIT_ERROR;
    if (trace || inspect)
        return (trace ? print_trace : print_inspection)(cli, rule, level, script, error);
    const cc_actors actors = {rule, level, script, cli->args[2], cli->actors};
    const bool ok = cc_replay_script(&cli->run, rule, level, script, cli->args[2], error) &&
                    (!cli->partitioner || replay_actors(cli, &actors, error));
    return ok ? cc_cli_report_results(cli, error) : CC_EXIT_ERROR;
}

// The stored break, CPU and compiler apply only to the stored rule, so --rule ignores them.
static cc_rule *open_finding_rule(const cc_cli *cli, const cc_finding *finding, GError **error) {
    cc_rule_options rule_options = cli->rule_options;
    if (!other_rule && !rule_options.break_name)
        rule_options.break_name = finding->settings.break_name;
    if (!other_rule && !rule_options.cpu)
        rule_options.cpu = finding->settings.cpu;
    if (!other_rule && !rule_options.compiler && finding->settings.compiler) {
        cc_fail(
            error,
            "%s was found with the compiler command: %s\nA finding runs no command; pass it with --compiler",
            finding->file, finding->settings.compiler);
        return nullptr;
    }
    g_autofree char *stored_rule = cc_finding_resolve_rule(finding);
    rule_options.off |= finding->settings.disabled;
    return cc_rule_open(other_rule ? other_rule : stored_rule, &rule_options, error);
}

static int32_t replay_finding(cc_cli *cli, GError **error) {
    g_autoptr(cc_finding) finding = cc_finding_read(cli->args[0], error);
    g_autoptr(cc_rule) rule = finding ? open_finding_rule(cli, finding, error) : nullptr;
    if (!rule)
        return CC_EXIT_ERROR;
    if (trace || inspect) {
        g_autoptr(cc_level) level = nullptr;
        g_autoptr(cc_script) script = nullptr;
        return cc_finding_parse_script(finding, rule, &level, &script, error)
                   ? (trace ? print_trace : print_inspection)(cli, rule, level, script, error)
                   : CC_EXIT_ERROR;
    }
    return cc_check_stored_finding(&cli->run, rule, g_steal_pointer(&finding), error)
               ? cc_cli_report_results(cli, error)
               : CC_EXIT_ERROR;
}

static int32_t dispatch_replay(cc_cli *cli, GError **error) {
    if (tmx_path && (trace || inspect))
        cc_fail(error, "--tmx saves a finding, and cannot be combined with --trace or --inspect");
    else if (fractions && !trace)
        cc_fail(error, "--fractions changes the trace, so it requires --trace");
    else if (trace && cli->json)
        cc_fail(error, "--trace prints a table and --json an object; choose one");
    else if (trace && inspect)
        cc_fail(error, "--trace prints every frame and --inspect one; choose one");
    else if (cli->partitioner && (trace || inspect))
        cc_fail(error, "--trace and --inspect show one mover, so omit --partitioner");
    else if (cli->arg_count == 1)
        return replay_finding(cli, error);
    else if (cli->arg_count == 2 && !other_rule && !trace && !inspect &&
             cc_token_equals(strrchr(cli->args[1], '.'), CC_SEQUENCE_SUFFIX))
        return replay_sequence(cli, error);
    else if (cli->arg_count == 3 && !other_rule)
        return replay_script(cli, error);
    else
        cc_fail(error, "usage: clipcheck replay RULE LEVEL SCRIPT, clipcheck replay PARTITIONER "
                       "SEQUENCE.ops, or clipcheck replay FINDING [--rule RULE]");
    return CC_EXIT_ERROR;
}

static bool save_tmx(cc_results *results, GError **error) {
    cc_results_describe_findings(results);
    cc_results_sort_findings(results);
    g_autoptr(cc_scene) scene =
        results->findings->len ? cc_scene_new(cc_results_get_finding(results, 0)) : nullptr;
    if (!scene)
        fprintf(stderr, "clipcheck: the replay produced no mover finding, so %s was not written\n", tmx_path);
    return !scene || cc_save_tmx(scene, tmx_path, error);
}

static int32_t run_replay(cc_cli *cli, GError **error) {
    const int32_t code = dispatch_replay(cli, error);
    return code == CC_EXIT_ERROR || !tmx_path || save_tmx(cli->run.results, error) ? code : CC_EXIT_ERROR;
}

static bool is_only_printing(void) {
    return trace || inspect;
}

const cc_command cc_replay_command = {
    .name = "replay",
    .arguments = "RULE LEVEL SCRIPT | PARTITIONER SEQUENCE.ops | FINDING",
    .summary = "Run a script or a finding, and check every frame",
    .min_args = 1,
    .max_args = 3,
    .option_groups = CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_CPU |
                     CC_OPTIONS_ACTORS | CC_OPTIONS_LEVEL,
    .options = options,
    .keeps_saved_results = is_only_printing,
    .run = run_replay,
};
