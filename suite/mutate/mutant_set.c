// Generates the mutants in a worker: libclang cannot be unloaded, and would slow the fork for every mutant.
#include "suite/mutate/mutant_set.h"

#include "sim/process/isolated.h"
#include "suite/mutate/sites/schemata_build.h"

typedef struct worker_args {
    const cc_build *build;
    bool use_schemata;
} worker_args;

// The pointers in packed_mutant and worker_result point into the arena.
typedef struct packed_mutant {
    const char *path, *kind, *replacement, *scope;
    uint32_t start, end;
    const uint32_t *flag_indices;
    uint32_t flag_count;
} packed_mutant;

typedef struct worker_result {
    packed_mutant *mutants;
    uint32_t mutant_count;
    const char *schemata_library;
    uint32_t flag_count;
} worker_result;

static packed_mutant pack_mutant(const cc_mutant *mutant, cc_arena *arena) {
    const GArray *flags = mutant->flag_indices;
    return (packed_mutant){.path = cc_arena_copy_string(arena, mutant->source->path),
                           .kind = cc_arena_copy_string(arena, mutant->kind),
                           .replacement = cc_arena_copy_string(arena, mutant->replacement),
                           .scope = cc_arena_copy_string(arena, mutant->scope),
                           .start = mutant->start,
                           .end = mutant->end,
                           .flag_indices =
                               flags->len ? cc_arena_copy(arena, flags->data, flags->len * sizeof(uint32_t))
                                          : nullptr,
                           .flag_count = flags->len};
}

static bool generate_in_worker(const void *arguments, void *output, cc_arena *arena, GError **error) {
    const worker_args *args = arguments;
    worker_result *result = output;
    g_autoptr(cc_generated_mutants) generated = cc_generate_mutants(args->build, error);
    if (!generated)
        return false;
    g_autofree char *library =
        args->use_schemata ? cc_schemata_build(generated, &result->flag_count) : nullptr;
    result->schemata_library = cc_arena_copy_string(arena, library);
    result->mutant_count = generated->mutants->len;
    result->mutants = cc_arena_allocate(arena, result->mutant_count * sizeof *result->mutants);
    for (uint32_t i = 0; i < result->mutant_count; i++)
        result->mutants[i] = pack_mutant(generated->mutants->pdata[i], arena);
    return true;
}

static bool add_packed_mutant(cc_mutant_set *set, const cc_rule_spec *spec, const packed_mutant *packed,
                              GError **error) {
    const cc_source *source = cc_sources_get(set->sources, packed->path, spec, error);
    if (!source)
        return false;
    if (packed->end > source->size)
        return cc_fail(error, "%s changed while its mutants were being generated; run the command again",
                       packed->path);
    cc_mutant *mutant =
        cc_mutant_new(source, packed->start, packed->end, g_intern_string(packed->kind), packed->replacement);
    mutant->scope = g_strdup(packed->scope);
    mutant->id = set->mutants->len;
    g_array_append_vals(mutant->flag_indices, packed->flag_indices, packed->flag_count);
    g_ptr_array_add(set->mutants, mutant);
    return true;
}

cc_mutant_set *cc_mutant_set_new(const cc_build *build, bool use_schemata, GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    worker_result result;
    const cc_isolated_call call = {.job = generate_in_worker,
                                   .arguments = &(worker_args){build, use_schemata},
                                   .result = &result,
                                   .result_size = sizeof result,
                                   .arena = arena};
    if (!arena || !cc_run_isolated(&call, error))
        return nullptr;
    g_autoptr(cc_mutant_set) set = g_new(cc_mutant_set, 1);
    *set = (cc_mutant_set){.sources = cc_sources_new(),
                           .mutants = g_ptr_array_new_with_free_func((GDestroyNotify)cc_mutant_free),
                           .schemata_library = g_strdup(result.schemata_library),
                           .flag_count = result.flag_count};
    for (uint32_t i = 0; i < result.mutant_count; i++)
        if (!add_packed_mutant(set, build->spec, &result.mutants[i], error))
            return nullptr;
    return g_steal_pointer(&set);
}

void cc_mutant_set_free(cc_mutant_set *set) {
    if (!set)
        return;
    g_ptr_array_unref(set->mutants);
    g_hash_table_unref(set->sources);
    g_free(set->schemata_library);
    g_free(set);
}
