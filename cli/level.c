// The `level` command: shows how levels are read, prints a layer's stored values, or marks a rule's failing
// patterns.
#include "cli/cli.h"

#include "reports/views/level_picture.h"
#include "reports/views/level_view.h"
#include "search/prove/level_patterns.h"
#include "search/replay/level_source.h"
#include "sim/import/formats/source_file.h"
#include "sim/loader/loader.h"
#include "suite/check/project_glyphs.h"

static gboolean prints_csv;
static char *layer_index_text, *rule_name;

static const GOptionEntry options[] = {
    {"csv", 0, 0, G_OPTION_ARG_NONE, &prints_csv, "Print only one layer's stored values", nullptr},
    {"layer-index", 0, 0, G_OPTION_ARG_FILENAME, &layer_index_text, "That layer, counting from 0 (0)", "N"},
    {"rule", 0, 0, G_OPTION_ARG_FILENAME, &rule_name, "Mark the tile patterns that this rule fails on",
     "RULE"},
    {},
};

typedef struct level_printer {
    cc_cli *cli;
    cc_console *console;
    cc_level_report *report;
    GString *import_errors;
    GHashTable *picture_name_counts;
} level_printer;

// Returns whether argument `index` is read as a level. A shell glob also matches tilesets and images, which
// are skipped unless they are the only argument.
static bool is_level_argument(const cc_cli *cli, int32_t index) {
    return cli->arg_count == 1 || !cc_level_path_is_companion(cli->args[index], &cli->level_options);
}

static bool print_level(level_printer *printer, const cc_level *level, const cc_source_level *source,
                        GError **error) {
    const cc_cli *cli = printer->cli;
    cc_level_summary summary =
        cc_summarize_level(level, cc_level_format_names[source ? source->file->format : CC_FORMAT_TEXT_MAP]);
    if (!cli->json || cli->has_output_option)
        summary.picture_path = cc_level_make_picture_path(level, cli->run.results->output_directory,
                                                          printer->picture_name_counts);
    cc_list_append(&printer->report->levels, summary);
    if (summary.picture_path && !cc_level_save_picture(level, summary.picture_path, error))
        return false;
    if (!cli->json)
        cc_level_print(printer->console, level, source, &summary);
    return true;
}

// Continues after a level that cannot be imported, so that one run lists every missing legend entry.
static bool print_file(void *context, const cc_level_file *file, GError **error) {
    level_printer *printer = context;
    g_autoptr(GPtrArray) sources = cc_level_file_select_sources(file, error);
    for (uint32_t i = 0; sources && i < sources->len; i++) {
        g_autoptr(GPtrArray) levels = cc_levels_new();
        g_autoptr(GError) import_error = nullptr;
        if (!cc_level_file_read(file, sources->pdata[i], &printer->cli->level_options, levels, &import_error))
            g_string_append_printf(printer->import_errors, "%s%s", printer->import_errors->len ? "\n\n" : "",
                                   import_error->message);
        if (levels->len && !print_level(printer, levels->pdata[0], sources->pdata[i], error))
            return false;
    }
    return sources != nullptr;
}

static bool print_levels(cc_cli *cli, cc_console *console, GError **error) {
    g_auto(cc_level_report) report = {};
    g_autoptr(GString) import_errors = g_string_new(nullptr);
    g_autoptr(GHashTable) picture_name_counts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autofree char *glyph_lines = cc_project_collect_glyph_lines(cli->project, error);
    level_printer printer = {cli, console, &report, import_errors, picture_name_counts};
    cli->level_options.rule_legend = glyph_lines;
    bool ok = glyph_lines != nullptr;
    for (int32_t i = 0; ok && i < cli->arg_count; i++)
        ok = !is_level_argument(cli, i) ||
             cc_visit_level_files(cli->args[i], &cli->level_options, print_file, &printer, error);
    cli->level_options.rule_legend = nullptr;
    if (!ok || import_errors->len)
        return ok && cc_fail(error, "%s", import_errors->str);
    if (!report.levels.count)
        return cc_fail(error, "none of the arguments is a level, or the legend skips them all");
    if (cli->json)
        cc_cli_print_value(cli, &cc_level_report_schema, &report);
    return true;
}

typedef struct csv_request {
    GString *text;
    int32_t layer_index;
} csv_request;

static bool append_file_csv(void *context, const cc_level_file *file, GError **error) {
    const csv_request *request = context;
    return cc_append_layer_csv(request->text, file, request->layer_index, error);
}

static bool print_csv(cc_cli *cli, cc_console *console, GError **error) {
    csv_request request = {console->text, 0};
    if (!prints_csv || cli->json || rule_name || cli->arg_count > 1 ||
        g_file_test(cli->args[0], G_FILE_TEST_IS_DIR))
        return cc_fail(
            error,
            "usage: clipcheck level FILE --csv [--layer-index N] [--level NAME], without --json or --rule");
    if (layer_index_text && !cc_token_parse_int(layer_index_text, 0, INT32_MAX, &request.layer_index))
        return cc_fail(error, "--layer-index must be an integer from 0, not '%s'", layer_index_text);
    return cc_visit_level_files(cli->args[0], &cli->level_options, append_file_csv, &request, error);
}

static int32_t print_pattern_matches(cc_cli *cli, cc_console *console, GError **error) {
    g_autoptr(cc_rule) rule = cc_rule_open(rule_name, &cli->rule_options, error);
    g_autoptr(GPtrArray) levels = cc_levels_new();
    g_auto(cc_level_pattern_report) report = {};
    bool ok = rule != nullptr;
    for (int32_t i = 0; ok && i < cli->arg_count; i++)
        ok = !is_level_argument(cli, i) ||
             cc_rule_read_levels(rule, cli->args[i], &cli->level_options, levels, error);
    ok = ok && cc_match_level_patterns(&cli->run, rule, levels, &report, error);
    cc_show_progress(nullptr);
    if (ok && cli->json)
        cc_cli_print_value(cli, &cc_level_pattern_report_schema, &report);
    else if (ok)
        cc_level_pattern_report_print(console, &report, levels);
    return ok ? (int32_t)report.verdict : CC_EXIT_ERROR;
}

static int32_t run_level(cc_cli *cli, GError **error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_console console = {text, cc_cli_has_color(cli)};
    cli->level_options.is_one_of_several = cli->arg_count > 1;
    int32_t exit_code = CC_EXIT_ERROR;
    if (rule_name && !prints_csv && !layer_index_text)
        exit_code = print_pattern_matches(cli, &console, error);
    else if ((prints_csv || layer_index_text ? print_csv : print_levels)(cli, &console, error))
        exit_code = CC_PASS;
    fputs(text->str, cli->out);
    return exit_code;
}

const cc_command cc_level_command = {
    .name = "level",
    .arguments = "LEVEL...",
    .summary = "Show how a level is read, to compare it with the editor",
    .min_args = 1,
    .max_args = INT32_MAX,
    .option_groups = CC_OPTIONS_RESULTS | CC_OPTIONS_BUDGET | CC_OPTIONS_RULE | CC_OPTIONS_LEVEL,
    .options = options,
    .keeps_saved_results = cc_always_keep_saved_results,
    .run = run_level,
};
