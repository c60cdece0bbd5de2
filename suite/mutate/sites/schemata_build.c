// Compiles the mutant schemata. A mutant that causes a compile error is excluded, to be compiled separately.
#include "suite/mutate/sites/schemata_build.h"

#include "sim/support/data_files.h"
#include "sim/support/string_list.h"
#include "suite/mutate/sites/schemata_writer.h"

#include <string.h>

// Every speculative slot is excluded after MAX_SPECULATIVE_ATTEMPTS failed builds. MAX_ATTEMPTS is the limit
// on builds.
constexpr uint32_t MAX_SPECULATIVE_ATTEMPTS = 4;
constexpr uint32_t MAX_ATTEMPTS = 6;

typedef struct schemata_builder {
    const cc_generated_mutants *generated;
    bool *in_schemata;        // whether each mutant is in the schemata, by mutant index
    uint32_t excluded_count;  // number of mutants excluded after failed builds
    GPtrArray *texts, *spans; // for each source: a GString, and an array of cc_mutant_span
    uint32_t flag_count;
} schemata_builder;

static void free_text(void *text) {
    g_string_free(text, true);
}

static void clear_flag_indices(const cc_generated_mutants *generated) {
    for (uint32_t i = 0; i < generated->mutants->len; i++)
        g_array_set_size(((cc_mutant *)generated->mutants->pdata[i])->flag_indices, 0);
}

// Returns the overrides that replace each source with its schemata.
static cc_source_overrides *write_schemata(schemata_builder *self) {
    const cc_generated_mutants *generated = self->generated;
    cc_source_overrides *overrides = cc_source_overrides_new();
    clear_flag_indices(generated);
    g_ptr_array_set_size(self->texts, 0);
    g_ptr_array_set_size(self->spans, 0);
    self->flag_count = 0;
    for (uint32_t i = 0; i < generated->asts->len; i++) {
        GArray *spans = g_array_new(false, false, sizeof(cc_mutant_span));
        GString *text = cc_schemata_write_source(generated, i, self->in_schemata, &self->flag_count, spans);
        g_ptr_array_add(self->spans, spans);
        g_ptr_array_add(self->texts, text);
        g_tree_insert(overrides,
                      g_canonicalize_filename(generated->preprocessed_spec.sources->pdata[i], nullptr),
                      g_strdup(text->str));
    }
    return overrides;
}

static void exclude_mutant(schemata_builder *self, uint32_t id) {
    self->excluded_count += self->in_schemata[id];
    self->in_schemata[id] = false;
}

// Returns the innermost of `spans` that contains the location of `diagnostic`, or nullptr.
static const cc_mutant_span *find_span(const GArray *spans, CXDiagnostic diagnostic) {
    const uint32_t offset = cc_clang_get_offset(cc_clang.getDiagnosticLocation(diagnostic));
    for (uint32_t i = 0; i < spans->len; i++) { // the spans of copies precede those of their slot
        const cc_mutant_span *span = &g_array_index(spans, cc_mutant_span, i);
        if (offset >= span->start && offset < span->end)
            return span;
    }
    return nullptr;
}

// Excludes the mutants that cause `error`.
static void exclude_by_error(schemata_builder *self, const GArray *spans, CXDiagnostic error) {
    const cc_mutant_span *cause = find_span(spans, error);
    const cc_slot *evaluated_slot = nullptr; // a slot whose flag was read during constant evaluation
    CXDiagnosticSet notes = cc_clang.getChildDiagnostics(error);
    for (uint32_t i = 0; !evaluated_slot && i < cc_clang.getNumDiagnosticsInSet(notes); i++) {
        const cc_mutant_span *span = find_span(spans, cc_clang.getDiagnosticInSet(notes, i));
        if (span && !span->is_copy && span->slot->is_speculative)
            evaluated_slot = span->slot;
        else if (span && span->is_copy && (!cause || !cause->is_copy))
            cause = span; // the copy instantiates a template that has the error
    }
    for (uint32_t i = 0; i < spans->len; i++) {
        const cc_mutant_span *span = &g_array_index(spans, cc_mutant_span, i);
        // Constant evaluation would next fail at another slot of the function, so all of the function's
        // speculative slots are excluded at once.
        const bool is_cause =
            evaluated_slot
                ? span->slot->is_speculative && span->slot->function_id == evaluated_slot->function_id
                : cause && (cause->is_copy ? span == cause : span->slot == cause->slot);
        if (is_cause)
            exclude_mutant(self, span->mutant_id);
    }
}

static void exclude_mutants_with_errors(schemata_builder *self, const cc_build *build,
                                        uint32_t source_index) {
    const char *path = build->spec->sources->pdata[source_index];
    const GArray *spans = self->spans->pdata[source_index];
    g_autoptr(GPtrArray) flags = cc_strings_new();
    cc_compiler_append_flags(build, cc_get_source_language(path), flags);
    cc_strings_append(flags, "-ferror-limit=0");
    CXTranslationUnit unit = cc_clang_parse(self->texts->pdata[source_index], cc_strings_get_argv(flags));
    for (uint32_t i = 0; unit && i < cc_clang.getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = cc_clang.getDiagnostic(unit, i);
        if (cc_clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            exclude_by_error(self, spans, diagnostic);
        cc_clang.disposeDiagnostic(diagnostic);
    }
    cc_clang.disposeTranslationUnit(unit);
}

static void exclude_speculative_mutants(schemata_builder *self) {
    for (uint32_t i = 0; i < self->spans->len; i++) {
        const GArray *spans = self->spans->pdata[i];
        for (uint32_t k = 0; k < spans->len; k++)
            if (g_array_index(spans, cc_mutant_span, k).slot->is_speculative)
                exclude_mutant(self, g_array_index(spans, cc_mutant_span, k).mutant_id);
    }
}

// Excludes the mutants that are likely to have caused `build` to fail. Returns whether any mutant was
// excluded.
static bool exclude_failing_mutants(schemata_builder *self, const cc_build *build, uint32_t attempt) {
    const uint32_t previous_count = self->excluded_count;
    for (uint32_t i = 0; i < self->texts->len; i++)
        exclude_mutants_with_errors(self, build, i);
    // An error outside every slot is most likely the use of a value that is no longer constant.
    if (self->excluded_count == previous_count || attempt >= MAX_SPECULATIVE_ATTEMPTS)
        exclude_speculative_mutants(self);
    return self->excluded_count > previous_count;
}

static char *compile_with_retries(schemata_builder *self) {
    g_autofree char *header = cc_get_data_path("suite/mutate/data/mutant_flags.h");
    cc_build build = self->generated->preprocessed_build;
    build.variant.flags = (const char *const[]){CC_INIT_LOCALS_FLAG, "-O0",  "-DCC_MUTANT_SCHEMATA",
                                                "-include",          header, nullptr};
    for (uint32_t attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        g_autoptr(GTree) overrides = write_schemata(self);
        if (!self->flag_count)
            break;
        build.overrides = overrides;

        char *library = cc_build_library(&build, nullptr);
        if (library)
            return library;
        if (!exclude_failing_mutants(self, &build, attempt))
            break;
    }
    clear_flag_indices(self->generated);
    return nullptr;
}

char *cc_schemata_build(const cc_generated_mutants *generated, uint32_t *flag_count) {
    const uint32_t mutant_count = generated->mutants->len;
    g_autofree bool *in_schemata = memset(g_new(bool, mutant_count + 1), true, mutant_count);
    for (uint32_t i = 0; i < generated->asts->len; i++)
        cc_schemata_exclude_unswitchable(generated, i, in_schemata);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
    g_autoptr(GPtrArray) spans = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    schemata_builder self = {
        .generated = generated, .in_schemata = in_schemata, .texts = texts, .spans = spans};
    char *library = compile_with_retries(&self);
    *flag_count = self.flag_count;
    return library;
}
