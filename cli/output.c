// Prints a command's output, and saves its results.
#include "cli/cli.h"

#include "reports/views/finding_text.h"
#include "reports/views/picture.h"
#include "reports/views/save.h"
#include "reports/views/terminal.h"
#include "sim/process/workers.h"

bool cc_cli_has_color(const cc_cli *cli) {
    const char *no_color = g_getenv("NO_COLOR");
    return cc_is_terminal(cli->out) && !(no_color && *no_color);
}

void cc_cli_print_value(const cc_cli *cli, const cc_schema *schema, const void *value) {
    g_autofree char *text = cc_value_format_json(schema, value, CC_JSON_PRINTED);
    fprintf(cli->out, "%s\n", text);
}

static void print_text(const cc_cli *cli, const cc_results *results, const char *report_path,
                       const char *pictures) {
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_terminal_write_report(&(cc_console){text, cc_cli_has_color(cli)}, results, report_path, pictures);
    fputs(text->str, cli->out);
}

static void print_summary(const cc_cli *cli, const cc_results *results, const char *report_path,
                          const char *pictures) {
    g_autofree char *text = cc_results_format_summary(results, report_path, pictures);
    fprintf(cli->out, "%s\n", text);
}

static void prepare_for_views(cc_results *results) {
    cc_results_sort_findings(results);
    cc_results_describe_findings(results);
}

int32_t cc_cli_report_results(cc_cli *cli, GError **error) {
    cc_results *results = cli->run.results;
    if (cc_is_stop_requested())
        cc_check_set_inconclusive(cc_results_add_check(results, CC_SEARCH_STOP, nullptr, nullptr),
                                  CC_REASON_INTERRUPTED, "the run was interrupted");
    prepare_for_views(results);
    g_autofree char *pictures = cli->should_save_pictures && results->findings->len
                                    ? g_build_filename(results->output_directory, "pictures", nullptr)
                                    : nullptr;
    cli->save_failed =
        !cc_save_results(results, error) || (pictures && !cc_save_pictures(results, pictures, error));
    if (cli->save_failed)
        return CC_EXIT_ERROR;
    cc_show_progress(nullptr);
    g_autofree char *report_path = g_build_filename(results->output_directory, CC_REPORT_FILE, nullptr);
    (cli->json ? print_summary : print_text)(cli, results, report_path, pictures);
    return cc_results_get_verdict(results);
}

int32_t cc_cli_report_interruption(cc_cli *cli, GError **error) {
    g_clear_error(error); // the signal also terminates a compiler; that is not an error in the rule
    if (cli->is_run_started)
        return cc_cli_report_results(cli, error);
    fputs("clipcheck: the command was interrupted\n", stderr);
    return CC_INCONCLUSIVE;
}

void cc_cli_print_partial_results(const cc_cli *cli) {
    if (!cli->save_failed && !cli->run.results->findings->len)
        return;
    prepare_for_views(cli->run.results);
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_terminal_write_results(&(cc_console){text, false}, cli->run.results);
    cc_show_progress(nullptr);
    fprintf(stderr, "%s\n", text->str);
}
