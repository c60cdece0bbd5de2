// Prepares mutants to run, and distinguishes their findings from those of the original rule.
#include "suite/mutate/mutation_context.h"

#include "search/replay/confirm.h"
#include "sim/loader/loader.h"
#include "sim/process/workers.h"
#include "suite/check/all_replayers.h"

char *cc_mutation_get_suggestion_path(const cc_mutation_context *context, const cc_mutant_result *result,
                                      const char *suffix) {
    return g_strdup_printf("%s/%u%s", context->suggestion_directory, result->index, suffix);
}

cc_rule *cc_mutation_compile_mutant(const cc_mutation_context *context, const cc_mutant *mutant,
                                    bool optimize, GError **error) {
    static const char *const unoptimized_flags[] = {CC_INIT_LOCALS_FLAG, "-O0", nullptr};
    cc_build build = context->build;
    g_autoptr(GTree) overrides =
        mutant ? cc_mutant_get_overrides(mutant, build.spec, error) : cc_source_overrides_new();
    build.overrides = overrides;
    if (!optimize && !context->requires_optimization)
        build.variant.flags = unoptimized_flags;
    g_autofree char *library = overrides ? cc_build_library(&build, error) : nullptr;
    const cc_rule_options options = {.variant = build.variant,
                                     .overrides = overrides,
                                     .off = context->off,
                                     .directions = &context->original.rule->directions};
    return library ? cc_rule_open_library(build.spec->argument, library, &options, error) : nullptr;
}

bool cc_mutation_check_compiler(const cc_mutation_context *context, const cc_mutant *mutant, GError **error) {
    if (!mutant->source || cc_is_stop_requested())
        return true;
    g_autofree char *comment = g_strdup_printf("\n/* %u */", mutant->id); // bypasses the build cache
    const uint32_t end = (uint32_t)mutant->source->size;
    const cc_mutant comment_only = {
        .source = mutant->source, .start = end, .end = end, .replacement = comment};
    g_autoptr(cc_rule) rule = cc_mutation_compile_mutant(context, &comment_only, false, error);
    return rule != nullptr;
}

bool cc_mutation_activate_mutant(const cc_mutation_context *context, const cc_mutant *mutant,
                                 cc_test_target *target, GError **error) {
    if (cc_mutant_is_in_schemata(mutant)) {
        cc_schemata_select_mutant(&context->schemata, mutant);
        *target =
            (cc_test_target){.rule = context->schemata.rule, .generators = context->schemata_generators};
    } else {
        // Most automatic mutants are killed by their first test, in less time than optimization takes.
        *target =
            (cc_test_target){.rule = cc_mutation_compile_mutant(context, mutant, !mutant->source, error)};
    }
    return target->rule != nullptr;
}

cc_generator_set *cc_test_target_get_generators(cc_test_target *target, GError **error) {
    if (!target->generators)
        target->generators = cc_generator_set_open(target->rule, error);
    return target->generators;
}

bool cc_mutation_is_new_finding(const cc_mutation_context *context, const cc_finding *finding) {
    g_autofree char *text = cc_finding_format(finding);
    g_autoptr(cc_finding) copy = cc_finding_parse(text, "mutant", nullptr);
    bool is_reproduced = false;
    return copy &&
           cc_finding_reproduce(&context->worker_run, context->original.rule, copy, &is_reproduced,
                                nullptr) &&
           !is_reproduced;
}
