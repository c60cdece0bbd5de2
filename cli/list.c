// clipcheck list: describes rules, their named breaks, and the properties.
#include "cli/cli.h"

#include "reports/views/rule_listing_view.h"
#include "sim/rule/breaks.h"
#include "suite/mutate/mutant.h"

static gboolean should_print_names, should_print_json;

static const GOptionEntry options[] = {
    {"names", 0, 0, G_OPTION_ARG_NONE, &should_print_names, "Print only the rules' names", nullptr},
    {"json", 0, 0, G_OPTION_ARG_NONE, &should_print_json, "Print one JSON object", nullptr},
    {},
};

static cc_listing_entry make_entry(const char *name, const char *summary) {
    return (cc_listing_entry){g_strdup(name), g_strdup(summary ? summary : "")};
}

static bool add_rule(cc_rule_listing *listing, const char *argument, GError **error) {
    g_autoptr(cc_rule_spec) spec = cc_rule_spec_read(argument, error);
    if (!spec)
        return false;
    const cc_ini_entry *summary = cc_ini_find(spec->ini, "rule", "summary");
    cc_list_append(&listing->rules,
                   (cc_listed_rule){.entry = make_entry(spec->name, summary ? summary->value : nullptr)});
    cc_listed_rule *rule = &listing->rules.items[listing->rules.count - 1];
    g_auto(GStrv) break_names = cc_list_breaks(spec);
    for (char **name = break_names; *name; name++) {
        cc_mutant *mutant = cc_mutant_read_break(spec, *name, error);
        if (!mutant)
            return false;
        cc_list_append(&rule->breaks, make_entry(*name, mutant->note));
        cc_mutant_free(mutant);
    }
    return true;
}

static void print_text(const cc_cli *cli, const cc_rule_listing *listing) {
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_console console = {text, cc_cli_has_color(cli)};
    (should_print_names ? cc_rule_listing_write_names : cc_rule_listing_write)(&console, listing);
    fputs(text->str, cli->out);
}

static int32_t run_list(cc_cli *cli, GError **error) {
    g_auto(GStrv) shipped_rules = cc_list_shipped_rules();
    char *const *rules = cli->arg_count ? cli->args : shipped_rules;
    const int32_t rule_count = cli->arg_count ? cli->arg_count : (int32_t)g_strv_length(shipped_rules);
    if (!rule_count) {
        cc_fail(error,
                "no shipped rule was found; keep share/clipcheck with the program, or set CLIPCHECK_KIT");
        return CC_EXIT_ERROR;
    }
    g_auto(cc_rule_listing) listing = {};
    for (int32_t i = 0; i < rule_count; i++)
        if (!add_rule(&listing, rules[i], error))
            return CC_EXIT_ERROR;
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        cc_list_append(&listing.properties,
                       make_entry(cc_property_get_name(property), cc_property_get_summary(property)));
    if (should_print_json)
        cc_cli_print_value(cli, &cc_rule_listing_schema, &listing);
    else
        print_text(cli, &listing);
    return EXIT_SUCCESS;
}

const cc_command cc_list_command = {
    .name = "list",
    .arguments = "[RULE...]",
    .summary = "List the shipped rules, their named breaks and the properties",
    .max_args = INT32_MAX,
    .options = options,
    .run = run_list,
};
