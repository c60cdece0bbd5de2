// Controls the flags of the loaded mutant schemata.
#include "suite/mutate/schemata.h"

#include "sim/loader/loader.h"
#include "suite/mutate/data/mutant_flags.h"
#include "suite/mutate/sites/schemata_writer.h"

#include <dlfcn.h>
#include <string.h>

constexpr uint32_t MIN_ITERATION_LIMIT = 1024;
constexpr uint32_t ITERATION_LIMIT_FACTOR = 128;

// The callbacks of the control block have no context. A process runs one mutant, or records one test.
static struct cc_mutant_control *active_control;
static cc_mutant_coverage *active_coverage;

static void *get_symbol(const cc_schemata *schemata, const char *name) {
    void *address = dlsym(schemata->rule->instance.handle, name);
    g_assert(address);
    return address;
}

static struct cc_mutant_control *get_control_block(const cc_schemata *schemata) {
    return get_symbol(schemata, "cc_mutant_control");
}

bool cc_schemata_open(cc_schemata *schemata, const cc_rule *original, const cc_mutant_set *set,
                      GError **error) {
    schemata->rule = cc_rule_open_library(
        original->spec->argument, set->schemata_library,
        &(cc_rule_options){.off = original->off, .directions = &original->directions}, error);
    if (!schemata->rule)
        return false;
    schemata->flag_count = set->flag_count;
    schemata->flags = g_new0(uint8_t, schemata->flag_count);
    *get_control_block(schemata) = (struct cc_mutant_control){
        .flags = schemata->flags, .iteration_count = &cc_loop_iteration_count, .iteration_limit = UINT32_MAX};
    return true;
}

void cc_schemata_clear(cc_schemata *schemata) {
    cc_rule_free(schemata->rule);
    g_free(schemata->flags);
    *schemata = (cc_schemata){};
}

static int double_iteration_limit(void) {
    active_control->iteration_limit =
        (uint32_t)MIN((uint64_t)active_control->iteration_limit * 2, UINT32_MAX);
    active_coverage->iteration_count = MAX(active_coverage->iteration_count, active_control->iteration_limit);
    return 0;
}

static int report_hang(void) {
    cc_fault_abort(CC_HANG, "its-loops-ran-on-far-longer-than-the-unbroken-rule-s-do",
                   "one step had over %u times the loop iterations of the original rule",
                   ITERATION_LIMIT_FACTOR);
}

// Also assigns the selected initial values of static variables, which every reset of the rule then restores.
static void install_control_block(const cc_schemata *schemata, struct cc_mutant_control control) {
    cc_rule *rule = schemata->rule;
    active_control = get_control_block(schemata);
    *active_control = control;
    active_control->iteration_count = &cc_loop_iteration_count;
    for (uint32_t i = 0; i < rule->spec->sources->len; i++) {
        g_autofree char *name = g_strdup_printf(CC_STATIC_SETTER_FORMAT, i);
        ((void (*)(void))get_symbol(schemata, name))();
    }
    cc_instance_save_initial_globals(&rule->instance);
}

void cc_schemata_record_coverage(const cc_schemata *schemata, cc_mutant_coverage *coverage) {
    active_coverage = coverage;
    coverage->iteration_count = MIN_ITERATION_LIMIT;
    memset(coverage->flags, CC_FLAG_UNCOVERED, schemata->flag_count);
    install_control_block(schemata, (struct cc_mutant_control){.flags = coverage->flags,
                                                               .iteration_limit = MIN_ITERATION_LIMIT,
                                                               .on_iteration_limit = double_iteration_limit});
}

bool cc_coverage_includes_mutant(const cc_mutant_coverage *coverage, const cc_mutant *mutant) {
    for (uint32_t i = 0; i < mutant->flag_indices->len; i++)
        if (coverage->flags[g_array_index(mutant->flag_indices, uint32_t, i)] != CC_FLAG_UNCOVERED)
            return true;
    return false;
}

void cc_schemata_select_mutant(const cc_schemata *schemata, const cc_mutant *mutant) {
    g_assert(schemata->rule && cc_mutant_is_in_schemata(mutant));
    for (uint32_t i = 0; i < mutant->flag_indices->len; i++) {
        const uint32_t index = g_array_index(mutant->flag_indices, uint32_t, i);
        g_assert(index < schemata->flag_count);
        schemata->flags[index] = CC_FLAG_ON;
    }
    install_control_block(schemata, (struct cc_mutant_control){.flags = schemata->flags,
                                                               .mutant_id = mutant->id,
                                                               .iteration_limit = UINT32_MAX,
                                                               .on_iteration_limit = report_hang});
}

void cc_schemata_limit_iterations(const cc_schemata *schemata, const cc_mutant_coverage *coverage) {
    get_control_block(schemata)->iteration_limit =
        (uint32_t)MIN((uint64_t)coverage->iteration_count * ITERATION_LIMIT_FACTOR, UINT32_MAX);
}
