// Chooses a rule's backend, builds what that backend needs, and loads it.
#include "sim/loader/loader.h"

#include "sim/machine/machine.h"
#include "sim/rule/breaks.h"
#include "sim/rule/host.h"
#include "sim/rule/probe.h"

#include <string.h>

// Prefixes the message of `error` with the RULE argument, unless it already has that prefix. Returns nullptr.
static cc_rule *fail_with_argument(const cc_rule *rule, GError **error) {
    if (error && !g_str_has_prefix((*error)->message, rule->spec->argument))
        g_prefix_error(error, "%s: ", rule->spec->argument);
    return nullptr;
}

static gboolean copy_override(void *path, void *text, void *overrides) {
    g_tree_insert(overrides, g_strdup(path), g_strdup(text));
    return false;
}

static char *build_library(const cc_rule_spec *spec, const cc_rule_options *options, bool is_traced,
                           GError **error) {
    g_autoptr(GTree) overrides = cc_source_overrides_new();
    if (options->overrides)
        g_tree_foreach(options->overrides, copy_override, overrides);
    if (options->break_name && !cc_break_apply(spec, options->break_name, overrides, error))
        return nullptr;
    return cc_build_library(
        &(cc_build){.spec = spec, .variant = options->variant, .traced = is_traced, .overrides = overrides},
        error);
}

// Takes ownership of `spec`.
static cc_rule *open_native_rule(cc_rule_spec *spec, const char *library, const cc_rule_options *options,
                                 GError **error) {
    g_autoptr(cc_rule) rule = cc_rule_new(spec, options);
    if (!cc_host_open_library(rule, library, error) || !cc_rule_read_descriptor(rule, error))
        return fail_with_argument(rule, error);
    return g_steal_pointer(&rule);
}

// Takes ownership of `spec`. Only the compiled library shows whether the adapter declares a map without
// calling cc_read; such a rule is built a second time, with load tracing.
static cc_rule *build_and_open_native_rule(cc_rule_spec *spec, const cc_rule_options *options,
                                           GError **error) {
    g_autofree char *library = build_library(spec, options, false, error);
    if (!library) {
        cc_rule_spec_free(spec);
        return nullptr;
    }
    g_autoptr(cc_rule) rule = open_native_rule(spec, library, options, error);
    if (!rule || !rule->instance.map.is_traced)
        return g_steal_pointer(&rule);
    g_autofree char *traced_library = build_library(spec, options, true, error);
    return traced_library ? open_native_rule(g_steal_pointer(&rule->spec), traced_library, options, error)
                          : nullptr;
}

// Opens the source rule that the `matches` key of a binary's .ini names.
static cc_rule *open_reference_rule(const cc_ini_entry *entry, const cc_rule_options *options,
                                    GError **error) {
    g_autofree char *argument =
        strpbrk(entry->value, "./") ? cc_path_resolve(entry->file, entry->value) : g_strdup(entry->value);
    g_autoptr(cc_rule_spec) spec = cc_rule_spec_read(argument, error);
    const bool is_binary = spec && spec->is_machine;
    g_autoptr(cc_rule) rule = spec && !is_binary
                                  ? build_and_open_native_rule(g_steal_pointer(&spec),
                                                               &(cc_rule_options){.off = options->off}, error)
                                  : nullptr;
    if (rule && rule->mover)
        return g_steal_pointer(&rule);
    if (rule || is_binary)
        cc_ini_fail(entry, error, "'matches' must name a mover that is built from source, but %s is a %s",
                    entry->value, is_binary ? "binary" : "partitioner");
    else
        g_prefix_error(error, "%s:%d: ", entry->file, entry->line);
    return nullptr;
}

// Takes ownership of `spec`.
static cc_rule *open_binary_rule(cc_rule_spec *spec, const cc_rule_options *options, GError **error) {
    g_autoptr(cc_rule) rule = cc_rule_new(spec, &(cc_rule_options){.off = options->off});
    if (options->break_name || options->compiler) {
        cc_fail(error, "%s requires source code, but %s is a binary",
                options->break_name ? "--break" : "--compiler", spec->argument);
        return nullptr;
    }
    const cc_ini_entry *matches = cc_ini_find(spec->ini, "machine", "matches");
    cc_rule *reference_rule = matches ? open_reference_rule(matches, options, error) : nullptr;
    if ((matches && !reference_rule) || !cc_machine_open_binary(rule, reference_rule, options->cpu, error))
        return nullptr;
    return cc_rule_read_descriptor(rule, error) ? g_steal_pointer(&rule) : fail_with_argument(rule, error);
}

// If `library` is nullptr, a source rule is built first.
static cc_rule *open_backend(const char *argument, const char *library, const cc_rule_options *options,
                             GError **error) {
    cc_rule_spec *spec = cc_rule_spec_read(argument, error);
    if (!spec)
        return nullptr;
    if (spec->is_machine)
        return open_binary_rule(spec, options, error);
    g_autoptr(cc_rule) rule = library ? open_native_rule(spec, library, options, error)
                                      : build_and_open_native_rule(spec, options, error);
    if (rule && options->compiler && !options->cpu) {
        cc_fail(error, "--compiler requires --cpu 6502 or --cpu z80");
        return nullptr;
    }
    if (rule && options->cpu && !cc_machine_attach(rule, options, error))
        return nullptr;
    return g_steal_pointer(&rule);
}

static cc_rule *open_rule(const char *argument, const char *library, const cc_rule_options *options,
                          GError **error) {
    cc_rule *rule = open_backend(argument, library, options, error);
    if (rule && options->directions)
        cc_rule_set_directions(rule, options->directions);
    else if (rule)
        cc_rule_identify_directions(rule);
    return rule;
}

cc_rule *cc_rule_open(const char *argument, const cc_rule_options *options, GError **error) {
    return open_rule(argument, nullptr, options, error);
}

cc_rule *cc_rule_open_library(const char *argument, const char *library, const cc_rule_options *options,
                              GError **error) {
    g_assert(library);
    return open_rule(argument, library, options, error);
}

char *cc_rule_build(const cc_rule *base_rule, const cc_rule_options *options, GError **error) {
    return cc_rule_has_capability(base_rule, CC_CAPABILITY_SOURCE)
               ? build_library(base_rule->spec, options, base_rule->instance.map.is_traced, error)
               : g_strdup(base_rule->spec->ini->file);
}
