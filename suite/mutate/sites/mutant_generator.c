// Converts the sites of the preprocessed sources to mutants of the source files.
#include "suite/mutate/sites/mutant_generator.h"

#include "sim/support/subprocess.h"
#include "suite/mutate/sites/ast_scan.h"
#include "suite/mutate/sites/directives.h"

#include <string.h>

typedef struct mutant_generator {
    cc_generated_mutants *generated;
    GHashTable *by_name;  // name -> cc_mutant
    GHashTable *by_token; // the address of a token in its source text -> the mutants that replace it
    const cc_site *site;
    const cc_token *token;
} mutant_generator;

// Returns the mutant that replaces the bytes from `start` to `end` with `replacement`. The mutant already
// exists if the same text is expanded or included more than once. Returns nullptr if a mutant of the same
// name replaces other bytes.
static cc_mutant *intern_mutant(mutant_generator *self, cc_source_location start, uint32_t end,
                                const char *kind, const char *replacement, bool *is_new) {
    cc_mutant *mutant = cc_mutant_new(start.source, start.offset, end, kind, replacement);
    cc_mutant *existing = g_hash_table_lookup(self->by_name, mutant->name);
    *is_new = !existing;
    if (existing) {
        cc_mutant_free(mutant);
        return existing->end == end ? existing : nullptr;
    }
    g_hash_table_insert(self->by_name, mutant->name, mutant);
    g_ptr_array_add(self->generated->mutants, mutant);
    mutant->scope = g_strdup(self->site->scope);
    return mutant;
}

static void add_token_mutant(void *context, const char *kind, const char *replacement) {
    mutant_generator *self = context;
    const cc_source_location spelling = self->token->spelling;
    bool is_new = false;
    cc_mutant *mutant = intern_mutant(self, spelling, spelling.offset + (uint32_t)strlen(self->token->text),
                                      kind, replacement, &is_new);
    if (!is_new)
        return;
    char *key = spelling.source->text + spelling.offset;
    if (!g_hash_table_contains(self->by_token, key))
        g_hash_table_insert(self->by_token, key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(self->by_token, key), mutant);
}

// Sets `end` to the end of the source bytes that expand to `range`. Returns false if those bytes also produce
// other tokens, or contain a directive.
static bool find_source_end(const cc_token *tokens, cc_token_range range, uint32_t *end) {
    const cc_source_location start = tokens[range.first].expansion;
    const cc_token *last = &tokens[range.end - 1];
    const cc_token *next = &tokens[range.end];
    const cc_source_location before = tokens[range.first - 1].expansion;
    if (!cc_token_is_outside_macro(next) || next->expansion.source != start.source ||
        next->expansion.offset <= start.offset ||
        (before.source == start.source && before.offset == start.offset))
        return false;
    const char *text = start.source->text;
    *end = cc_token_is_outside_macro(last) && last->expansion.source == start.source
               ? last->expansion.offset + (uint32_t)strlen(last->text)
               : next->expansion.offset;
    for (uint32_t offset = start.offset; offset < *end; offset++)
        if (text[offset] == '\n' && text[offset + strspn(text + offset, "\r\n\t ")] == '#')
            return false;
    return *end > start.offset;
}

static void add_range_mutant(mutant_generator *self, const cc_token *tokens, GArray *edits) {
    const cc_site *site = self->site;
    const cc_source_location start = tokens[site->range.first].expansion;
    uint32_t end = 0;
    if (!find_source_end(tokens, site->range, &end))
        return;
    const bool is_negation = site->kind == CC_SITE_CONDITION;
    g_autofree char *replacement =
        is_negation ? g_strdup_printf("!(%.*s)", (int)(end - start.offset), start.source->text + start.offset)
                    : g_strdup("");
    bool is_new = false;
    const cc_edit edit = {
        intern_mutant(self, start, end, is_negation ? "negate" : "delete", replacement, &is_new), site->kind,
        site->range};
    if (edit.mutant)
        g_array_append_val(edits, edit);
}

static void add_mutants(mutant_generator *self, const cc_ast_sites *ast, GArray *edits) {
    const cc_token *tokens = ast->preprocessed->tokens;
    for (uint32_t i = 0; i < ast->sites->len; i++) {
        self->site = &g_array_index(ast->sites, cc_site, i);
        self->token = &tokens[self->site->range.first];
        if (self->site->kind != CC_SITE_TOKEN)
            add_range_mutant(self, tokens, edits);
        else if (self->token->spelling.source && self->token->spelling.source->is_game_code)
            cc_list_token_replacements(self->token->text, self->site->role, add_token_mutant, self);
    }
}

static void add_token_edits(const mutant_generator *self, const cc_preprocessed_source *preprocessed,
                            GArray *edits) {
    for (uint32_t i = 0; i < preprocessed->token_count; i++) {
        const cc_source_location spelling = preprocessed->tokens[i].spelling;
        const GPtrArray *mutants =
            spelling.source ? g_hash_table_lookup(self->by_token, spelling.source->text + spelling.offset)
                            : nullptr;
        for (uint32_t k = 0; mutants && k < mutants->len; k++)
            g_array_append_vals(edits, &(cc_edit){mutants->pdata[k], CC_SITE_TOKEN, {i, i + 1}}, 1);
    }
}

static int compare_mutant_location(const void *first, const void *second) {
    const cc_mutant *a = *(const cc_mutant *const *)first;
    const cc_mutant *b = *(const cc_mutant *const *)second;
    return a->source != b->source ? strcmp(a->source->display_path, b->source->display_path)
           : a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                  : strcmp(a->kind, b->kind);
}

static void find_mutants(cc_generated_mutants *generated) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_token =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref);
    mutant_generator self = {.generated = generated, .by_name = by_name, .by_token = by_token};
    for (uint32_t i = 0; i < generated->asts->len; i++) {
        g_ptr_array_add(generated->edits, g_array_new(false, false, sizeof(cc_edit)));
        add_mutants(&self, generated->asts->pdata[i], generated->edits->pdata[i]);
    }
    for (uint32_t i = 0; i < generated->asts->len; i++)
        add_token_edits(&self, ((const cc_ast_sites *)generated->asts->pdata[i])->preprocessed,
                        generated->edits->pdata[i]);
    g_ptr_array_sort(generated->mutants, compare_mutant_location);
    for (uint32_t i = 0; i < generated->mutants->len; i++)
        ((cc_mutant *)generated->mutants->pdata[i])->id = i;
    generated->affects_preprocessor = cc_classify_macro_mutants(generated->sources, generated->mutants);
}

// Returns `flags` without the preprocessor flags, which would be applied a second time to preprocessed text.
static GPtrArray *remove_preprocessor_flags(const GPtrArray *flags) {
    static const char *const names[] = {"-include", "--include", "-imacros", "--imacros", "-D"};
    GPtrArray *kept = g_ptr_array_new();
    for (uint32_t i = 0; i < flags->len; i++) {
        size_t name = 0;
        while (name < G_N_ELEMENTS(names) && !g_str_has_prefix(flags->pdata[i], names[name]))
            name++;
        if (name == G_N_ELEMENTS(names))
            g_ptr_array_add(kept, flags->pdata[i]);
        else if (g_str_equal(flags->pdata[i], names[name]))
            i++;
    }
    return kept;
}

static bool scan_sources(cc_generated_mutants *generated, const cc_build *build, GError **error) {
    g_autoptr(cc_temp_directory) temp_directory = cc_temp_directory_new(error);
    if (!temp_directory)
        return false;
    for (uint32_t i = 0; i < build->spec->sources->len; i++) {
        const char *path = build->spec->sources->pdata[i];
        cc_preprocessed_source *preprocessed =
            cc_preprocess_source(build, path, generated->sources, temp_directory, error);
        if (!preprocessed)
            return false;
        cc_ast_sites *ast = cc_ast_sites_new(preprocessed);
        g_ptr_array_add(generated->asts, ast);
        if (!cc_scan_ast(ast, path, &generated->preprocessed_build, error))
            return false;
    }
    return true;
}

cc_generated_mutants *cc_generate_mutants(const cc_build *build, GError **error) {
    g_autoptr(cc_generated_mutants) generated = g_new(cc_generated_mutants, 1);
    *generated =
        (cc_generated_mutants){.preprocessed_spec = *build->spec,
                               .preprocessed_build = *build,
                               .sources = cc_sources_new(),
                               .mutants = g_ptr_array_new_with_free_func((GDestroyNotify)cc_mutant_free),
                               .asts = g_ptr_array_new_with_free_func((GDestroyNotify)cc_ast_sites_free),
                               .edits = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    generated->preprocessed_spec.flags = remove_preprocessor_flags(build->spec->flags);
    generated->preprocessed_build.spec = &generated->preprocessed_spec;
    if (!cc_clang_open(error) || !scan_sources(generated, build, error))
        return nullptr;
    find_mutants(generated);
    return g_steal_pointer(&generated);
}

void cc_generated_mutants_free(cc_generated_mutants *generated) {
    g_ptr_array_unref(generated->preprocessed_spec.flags);
    g_ptr_array_unref(generated->edits);
    g_ptr_array_unref(generated->asts);
    g_ptr_array_unref(generated->mutants);
    g_hash_table_unref(generated->sources);
    g_free(generated->affects_preprocessor);
    g_free(generated);
}
