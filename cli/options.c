// Parses the options that several commands share.
#include "cli/cli.h"

#include "reports/views/output_directory.h"
#include "sim/loader/loader.h"
#include "sim/process/deadline.h"
#include "sim/process/workers.h"
#include "sim/rule/breaks.h"
#include "suite/check/all_replayers.h"

constexpr int32_t MAX_SHARDS = 100'000;
constexpr uint64_t MAX_MEMORY_MB = 1 << 24;
constexpr int32_t MAX_PAIR_VALUE = 1 << 24;
constexpr double MAX_TIME_S = 1e9;

/// The unparsed values. Numbers are read as text because GOption would read 010 as octal.
static struct {
    gboolean json;
    char *out, *seed, *jobs, *time, *runs, *memory, *shard, *break_name, *off, *start, *level, *project;
    char *cpu, *compiler, *partitioner, *actors;
    char *min_reached, *width, **legend;
} raw_options;

#define TEXT_OPTION(name, variable, help, value)                                                             \
    {name, 0, 0, G_OPTION_ARG_FILENAME, &raw_options.variable, help, value}

static const struct {
    uint32_t group;
    GOptionEntry entry;
} common_options[] = {
    {CC_OPTIONS_RESULTS,
     TEXT_OPTION("out", out, "Write findings and the report here (clipcheck-out)", "DIR")},
    {CC_OPTIONS_RESULTS,
     {"json", 0, 0, G_OPTION_ARG_NONE, &raw_options.json, "Print one JSON object", nullptr}},
    {CC_OPTIONS_BUDGET, TEXT_OPTION("seed", seed, "Seed the sampled searches (1)", "N")},
    {CC_OPTIONS_BUDGET, TEXT_OPTION("jobs", jobs, "Use this many workers (all cores)", "N")},
    {CC_OPTIONS_BUDGET, TEXT_OPTION("time", time, "Stop after this long", "SECONDS")},
    {CC_OPTIONS_BUDGET, TEXT_OPTION("runs", runs, "Stop after this many units of work", "N")},
    {CC_OPTIONS_BUDGET, TEXT_OPTION("memory", memory, "Use at most this much memory", "MB")},
    {CC_OPTIONS_COVERAGE,
     TEXT_OPTION("min-reached", min_reached, "Exit 3 if sampling reaches less of a level (50)", "PERCENT")},
    {CC_OPTIONS_SHARD, TEXT_OPTION("shard", shard, "Run part I of N, counting from 1", "I/N")},
    {CC_OPTIONS_RULE, TEXT_OPTION("break", break_name, "Run one of the rule's named breaks", "NAME")},
    {CC_OPTIONS_RULE, TEXT_OPTION("off", off, "Do not check these properties", "NAME,...")},
    {CC_OPTIONS_CPU, TEXT_OPTION("cpu", cpu, "Also run the C rule compiled for this CPU", "6502|z80")},
    {CC_OPTIONS_CPU,
     TEXT_OPTION("compiler", compiler, "Compile for it with this, not cc65 or SDCC", "COMMAND")},
    {CC_OPTIONS_ACTORS, TEXT_OPTION("partitioner", partitioner,
                                    "Check this partitioner with actors that run the script", "RULE")},
    {CC_OPTIONS_ACTORS, TEXT_OPTION("actors", actors, "Use this many actors (16)", "N")},
    {CC_OPTIONS_LEVEL, TEXT_OPTION("start", start, "Start with the foot at this position, in pixels", "X,Y")},
    {CC_OPTIONS_LEVEL, TEXT_OPTION("level", level, "Use this level of a file that has several", "NAME")},
    {CC_OPTIONS_LEVEL, TEXT_OPTION("width", width, "Split a raw map into rows of this many cells", "N")},
    {CC_OPTIONS_LEVEL,
     {"legend", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &raw_options.legend, "Add a line to the legend",
      "KEY=VALUE"}},
    {CC_OPTIONS_LEVEL,
     TEXT_OPTION("project", project, "Use this project file (" CC_PROJECT_FILE ")", "FILE")},
};

static bool read_number(const char *name, const char *text, uint64_t min, uint64_t max, uint64_t *value,
                        GError **error) {
    guint64 number = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, min, max, &number, nullptr))
        return cc_fail(error, "--%s must be an integer from %ju to %ju, not '%s'", name, (uintmax_t)min,
                       (uintmax_t)max, text);
    *value = number;
    return true;
}

static bool read_pair(const char *text, const char *separator, int32_t *first, int32_t *second) {
    g_auto(GStrv) tokens = cc_split_tokens(text, separator);
    return g_strv_length(tokens) == 2 &&
           cc_token_parse_int(tokens[0], -MAX_PAIR_VALUE, MAX_PAIR_VALUE, first) &&
           cc_token_parse_int(tokens[1], -MAX_PAIR_VALUE, MAX_PAIR_VALUE, second);
}

static bool read_budget(cc_budget *budget, GError **error) {
    *budget = cc_budget_get_default();
    uint64_t jobs = MIN(budget->jobs, CC_MAX_JOBS);
    if (!read_number("seed", raw_options.seed, 0, UINT32_MAX, &budget->seed, error) ||
        !read_number("jobs", raw_options.jobs, 1, CC_MAX_JOBS, &jobs, error) ||
        !read_number("runs", raw_options.runs, 1, INT64_MAX, &budget->runs, error) ||
        !read_number("memory", raw_options.memory, 1, MAX_MEMORY_MB, &budget->memory_mb, error))
        return false;
    budget->jobs = (uint32_t)jobs;
    budget->memory_mb = cc_clamp_memory_mb(budget->memory_mb);
    char *end = nullptr;
    if (raw_options.time)
        budget->time_s = g_ascii_strtod(raw_options.time, &end);
    if (raw_options.time && (*end || !(budget->time_s > 0 && budget->time_s <= MAX_TIME_S)))
        return cc_fail(error, "--time must be a number of seconds above 0, not '%s'", raw_options.time);
    if (raw_options.time)
        cc_deadline_start(budget->time_s);
    int32_t shard = 1;
    int32_t shards = 1;
    if (raw_options.shard && (!read_pair(raw_options.shard, "/", &shard, &shards) || shard < 1 ||
                              shard > shards || shards > MAX_SHARDS))
        return cc_fail(error, "--shard must be I/N with I from 1 to N, not '%s'", raw_options.shard);
    budget->shard = (uint32_t)shard - 1;
    budget->shards = (uint32_t)shards;
    return true;
}

/// Parses --legend and --width as the lines of an INI file with no sections.
static bool read_legend_options(cc_cli *cli, GError **error) {
    uint64_t width = 0;
    if (!read_number("width", raw_options.width, 1, CC_MAX_LEVEL_SIDE, &width, error))
        return false;
    g_autoptr(GString) text = g_string_new(nullptr);
    for (char **line = raw_options.legend; line && *line; line++)
        g_string_append_printf(text, "%s\n", *line);
    if (width)
        g_string_append_printf(text, "width = %ju\n", (uintmax_t)width);
    g_autofree char *valid_text = g_utf8_make_valid(text->str, -1);
    cli->level_options.command_line = cli->legend = cc_ini_parse(valid_text, "--legend", error);
    return cli->legend != nullptr;
}

static bool read_level_options(cc_cli *cli, GError **error) {
    cc_level_options *options = &cli->level_options;
    options->name = raw_options.level;
    options->has_start = raw_options.start != nullptr;
    if (raw_options.start && !read_pair(raw_options.start, ",", &options->start_x, &options->start_y))
        return cc_fail(error, "--start must be X,Y in integer pixels, not '%s'", raw_options.start);
    if (!read_legend_options(cli, error))
        return false;
    if (!raw_options.project && !g_file_test(CC_PROJECT_FILE, G_FILE_TEST_IS_REGULAR))
        return true;
    cli->project = cc_project_read_legend(raw_options.project ? raw_options.project : CC_PROJECT_FILE, error);
    options->project = cli->project ? cli->project->ini : nullptr;
    return cli->project != nullptr;
}

static void append_option(GString *out, const char *name, const char *value) {
    if (value)
        g_string_append_printf(out, " --%s %s", name, value);
}

static void append_command_option(GString *out, const GOptionEntry *option) {
    if (option->arg == G_OPTION_ARG_NONE) {
        if (*(const gboolean *)option->arg_data)
            g_string_append_printf(out, " --%s", option->long_name);
    } else if (option->arg == G_OPTION_ARG_FILENAME_ARRAY) {
        for (char *const *value = *(char **const *)option->arg_data; value && *value; value++)
            append_option(out, option->long_name, *value);
    } else {
        append_option(out, option->long_name, *(char *const *)option->arg_data);
    }
}

/// Shards can be merged only if they partition the same workload, so the shard records each argument that
/// determines the workload.
static void set_shard(const cc_cli *cli, const cc_command *command) {
    g_autoptr(GString) name = g_string_new(command->name);
    for (int32_t i = 0; i < cli->arg_count; i++)
        g_string_append_printf(name, " %s", cli->args[i]);
    append_option(name, "break", raw_options.break_name);
    append_option(name, "off", raw_options.off);
    append_option(name, "cpu", raw_options.cpu);
    append_option(name, "compiler", raw_options.compiler);
    for (const GOptionEntry *option = command->options; option && option->long_name; option++)
        append_command_option(name, option);
    const cc_budget *budget = &cli->run.budget;
    if (budget->shards > 1) {
        cc_shard *shard = cli->run.results->shard = g_new(cc_shard, 1);
        *shard = (cc_shard){g_strdup(name->str), (int32_t)budget->shard + 1, (int32_t)budget->shards};
    }
}

static bool read_actors(cc_cli *cli, GError **error) {
    uint64_t actors = CC_DEFAULT_ACTORS;
    if (raw_options.actors && !raw_options.partitioner)
        return cc_fail(error, "--actors needs --partitioner, as in --partitioner grid");
    if (raw_options.partitioner && cli->arg_count != 3)
        return cc_fail(error, "--partitioner needs the arguments RULE LEVEL SCRIPT");
    const bool ok = read_number("actors", raw_options.actors, 1, CC_MAX_PROXIES, &actors, error);
    cli->partitioner = raw_options.partitioner;
    cli->actors = (uint32_t)actors;
    return ok;
}

static bool read_min_reached(cc_optional_double *percent, GError **error) {
    percent->is_set = raw_options.min_reached != nullptr;
    return !percent->is_set || cc_token_parse_percent(raw_options.min_reached, &percent->value) ||
           cc_fail(error, "--min-reached must be a percentage from 0 to 100, not '%s'",
                   raw_options.min_reached);
}

static bool parse_options(cc_cli *cli, const cc_command *command, char **argv, GError **error) {
    g_autofree char *program = g_strconcat("clipcheck ", command->name, nullptr);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(common_options); i++)
        if (command->option_groups & common_options[i].group)
            g_option_context_add_main_entries(context, (const GOptionEntry[]){common_options[i].entry, {}},
                                              nullptr);
    int argc = (int)g_strv_length(argv);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    const int32_t first_argument = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    cli->args = argv + first_argument;
    cli->arg_count = argc - first_argument;
    if (cli->arg_count < command->min_args || cli->arg_count > command->max_args)
        return cc_fail(error, "usage: %s %s; see '%s --help'", program, command->arguments, program);
    if (raw_options.out && !*raw_options.out)
        return cc_fail(error, "--out must name a directory, but is empty");

    cli->json = raw_options.json;
    cli->has_output_option = raw_options.out != nullptr;
    cli->run.replayers = &cc_all_replayers;
    cli->run.show_progress = cc_is_terminal(stderr) ? cc_show_progress : nullptr;
    cli->rule_options.break_name = raw_options.break_name;
    cli->rule_options.cpu = raw_options.cpu;
    cli->rule_options.compiler = raw_options.compiler;
    cli->run.results = cc_results_new(raw_options.out ? raw_options.out : CC_DEFAULT_OUTPUT_DIRECTORY);
    if (!read_budget(&cli->run.budget, error) || !read_actors(cli, error) ||
        !read_min_reached(&cli->min_reached_percent, error))
        return false;
    set_shard(cli, command);
    return cc_properties_parse(raw_options.off, &cli->rule_options.off, error) &&
           (!(command->option_groups & CC_OPTIONS_LEVEL) || read_level_options(cli, error));
}

/// Returns the value of --out in `argv`, which may be an invalid command line, or the default directory if
/// the option is absent.
static const char *find_output_directory(char *const *argv) {
    const char *directory = CC_DEFAULT_OUTPUT_DIRECTORY;
    for (char *const *argument = argv; *argument && !g_str_equal(*argument, "--"); argument++) {
        if (g_str_has_prefix(*argument, "--out="))
            directory = *argument + strlen("--out=");
        else if (g_str_equal(*argument, "--out"))
            directory = argument[1] ? *++argument : "";
    }
    return directory;
}

bool cc_cli_parse(cc_cli *cli, const cc_command *command, char **argv, GError **error) {
    const char *named_directory = find_output_directory(argv); // parsing removes the options from `argv`
    const bool is_valid = parse_options(cli, command, argv, error);
    const char *directory = cli->run.results ? cli->run.results->output_directory : named_directory;
    if (!(command->option_groups & CC_OPTIONS_RESULTS) || !*directory)
        return is_valid;
    cc_output_directory_select(directory);
    if (command->keeps_saved_results && command->keeps_saved_results())
        return is_valid;
    // An invalid command line counts as a failed run, so the verdict of an earlier run must be removed.
    cli->is_run_started = cc_output_directory_begin_run(directory, is_valid ? error : nullptr);
    return is_valid && cli->is_run_started;
}

void cc_cli_clear(cc_cli *cli) {
    cc_show_progress(nullptr);
    cc_results_free(cli->run.results);
    cc_project_free(cli->project);
    cc_ini_free(cli->legend);
}

/// Opens the rule `argument`. Ignores `options.break_name` if only the rule `other` defines that break.
static cc_rule *open_rule_of_pair(const char *argument, const char *other, cc_rule_options options,
                                  GError **error) {
    if (other && !cc_rule_has_break(argument, options.break_name) &&
        cc_rule_has_break(other, options.break_name))
        options.break_name = nullptr;
    return cc_rule_open(argument, &options, error);
}

cc_rule *cc_cli_open_rule(const cc_cli *cli, GError **error) {
    return open_rule_of_pair(cli->args[0], cli->partitioner, cli->rule_options, error);
}

cc_rule *cc_cli_open_partitioner(const cc_cli *cli, GError **error) {
    cc_rule_options options = cli->rule_options;
    options.cpu = options.compiler = nullptr; // --cpu and --compiler apply only to the mover
    return open_rule_of_pair(cli->partitioner, cli->args[0], options, error);
}

cc_level *cc_cli_read_level(const cc_cli *cli, const cc_rule *rule, const char *path, GError **error) {
    return cc_rule_read_level(rule, path, &cli->level_options, error);
}
