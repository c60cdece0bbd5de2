// Writes the mutant schemata. A flag selects between complete copies of an expression, so a mutant behaves
// exactly like the same edit of the source, including precedence and order of evaluation.
#include "suite/mutate/sites/schemata_writer.h"

#include <string.h>

// Consecutive elements of the sorted array of edits.
typedef struct edit_range {
    const cc_edit *first, *end;
} edit_range;

typedef struct token_action {
    edit_range edits; // the edits of the slot that starts at the token
    bool is_dropped;  // the token is the `const` of a table that the schemata assign to
    bool marks_table; // the token is the `=` of such a table
} token_action;

typedef struct schemata_writer {
    const cc_ast_sites *ast;
    GString *text;
    GArray *spans;
    uint32_t *flag_count;
    token_action *actions;   // the action for each token
    GPtrArray *initializers; // the actions of mutated static initializers, in the order of their assignments
} schemata_writer;

static const cc_static_variable *get_static_variable(const cc_ast_sites *ast, uint32_t index) {
    return &g_array_index(ast->static_variables, cc_static_variable, index);
}

static const cc_slot *get_edit_slot(const cc_ast_sites *ast, const cc_edit *edit) {
    return cc_ast_find_slot(ast, edit->range.first);
}

// Returns the set of the tokens that occur where the compiler may need a constant. A `const` variable that is
// named there must keep its constant initializer.
static GHashTable *list_constant_identifiers(const cc_ast_sites *ast) {
    const uint32_t token_count = ast->preprocessed->token_count;
    g_autofree bool *is_declarator = g_new0(bool, token_count + 1);
    for (uint32_t i = 0; i < ast->static_variables->len; i++)
        is_declarator[get_static_variable(ast, i)->specifiers.end] = true;
    GHashTable *identifiers = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < token_count; i++) {
        const cc_slot *slot = cc_ast_find_slot(ast, i);
        if (!is_declarator[i] && (!slot || slot->lvalue))
            g_hash_table_add(identifiers, (char *)ast->tokens[i].text);
    }
    return identifiers;
}

static bool is_switchable(const cc_ast_sites *ast, const cc_edit *edit, GHashTable *constant_identifiers) {
    const cc_slot *slot = get_edit_slot(ast, edit);
    if (!slot)
        return false;
    if (slot->kind == CC_SLOT_SKIP)
        return edit->kind == CC_SITE_STATEMENT;
    if (edit->range.end > slot->range.end)
        return false;
    return !slot->lvalue || !get_static_variable(ast, slot->variable_index)->is_const ||
           !g_hash_table_contains(constant_identifiers, slot->lvalue);
}

void cc_schemata_exclude_unswitchable(const cc_generated_mutants *generated, uint32_t source_index,
                                      bool *in_schemata) {
    const cc_ast_sites *ast = generated->asts->pdata[source_index];
    const GArray *edits = generated->edits->pdata[source_index];
    g_autoptr(GHashTable) constant_identifiers = list_constant_identifiers(ast);
    for (uint32_t i = 0; i < edits->len; i++) {
        const cc_edit *edit = &g_array_index(edits, cc_edit, i);
        if (generated->affects_preprocessor[edit->mutant->id] ||
            !is_switchable(ast, edit, constant_identifiers))
            in_schemata[edit->mutant->id] = false;
    }
}

static void write_string(schemata_writer *self, const char *string) {
    g_string_append(self->text, string);
}

// Copies the preprocessed text from offset `start` up to `end`.
static void write_original(schemata_writer *self, uint32_t start, uint32_t end) {
    g_string_append_len(self->text, self->ast->preprocessed->text->str + start, end - start);
}

// Sets the line number to that of token `index`. Copies of a multi-line `slot` would otherwise shift the line
// numbers in reports of out-of-bounds indices.
static void write_line_marker(schemata_writer *self, const cc_slot *slot, uint32_t index) {
    const cc_token *tokens = self->ast->tokens;
    const uint32_t start = tokens[slot->range.first].offset;
    const cc_source_location location = tokens[index].expansion;
    if (!location.source || !memchr(self->ast->preprocessed->text->str + start, '\n',
                                    tokens[slot->range.end - 1].end_offset - start))
        return;
    g_autofree char *path = g_strescape(location.source->path, nullptr);
    g_string_append_printf(self->text, "\n# %u \"%s\"\n",
                           cc_source_get_line(location.source, location.offset, nullptr), path);
}

// Writes the tokens of `slot` with `edits` applied.
static void write_edited_tokens(schemata_writer *self, const cc_slot *slot, edit_range edits) {
    const cc_token *tokens = self->ast->tokens;
    write_line_marker(self, slot, slot->range.first);
    uint32_t offset = tokens[slot->range.first].offset;
    for (const cc_edit *edit = edits.first; edit < edits.end; edit++) {
        const uint32_t start = tokens[edit->range.first].offset;
        write_original(self, offset, start);
        offset = tokens[edit->range.end - 1].end_offset;
        if (edit->kind == CC_SITE_CONDITION) {
            write_string(self, " !(");
            write_original(self, start, offset);
            write_string(self, ")");
        } else {
            g_string_append_printf(self->text, " %s ",
                                   edit->kind == CC_SITE_TOKEN ? edit->mutant->replacement : "(void)0");
        }
    }
    write_original(self, offset, tokens[slot->range.end - 1].end_offset);
}

// Writes an expression that compiles only if `edits` leave the type of `slot` unchanged. The conditional
// operator would otherwise convert the copies to a common type.
static void write_type_check(schemata_writer *self, const cc_slot *slot, edit_range edits) {
    const bool is_cxx = self->ast->preprocessed->is_cxx;
    const char *type_prefix = is_cxx ? "__remove_cvref(__decltype(" : "__typeof__(((void)0, ";
    g_string_append_printf(self->text, "(void)sizeof(char[%s(%s",
                           is_cxx ? "__is_same" : "__builtin_types_compatible_p", type_prefix);
    write_edited_tokens(self, slot, (edit_range){});
    g_string_append_printf(self->text, ")), %s", type_prefix);
    write_edited_tokens(self, slot, edits);
    write_string(self, "))) ? 1 : -1])");
}

// Writes one alternative of an expression `slot`: the original if `edits` is empty.
static void write_expression_copy(schemata_writer *self, const cc_slot *slot, edit_range edits) {
    write_string(self, "(");
    if (slot->requires_same_type && edits.first) {
        write_type_check(self, slot, edits);
        write_string(self, ", ");
    }
    if (slot->kind == CC_SLOT_CONDITION)
        write_string(self, self->ast->preprocessed->is_cxx ? "(bool)(" : "!!(");
    else
        write_string(self, slot->kind == CC_SLOT_EFFECT ? "(void)(" : "(");
    write_edited_tokens(self, slot, edits);
    write_string(self, "))");
}

// Allocates a flag for the mutants of `edits`, and writes the condition that tests the flag.
static void write_flag_test(schemata_writer *self, edit_range edits) {
    const uint32_t index = (*self->flag_count)++;
    for (const cc_edit *edit = edits.first; edit < edits.end; edit++)
        g_array_append_val(edit->mutant->flag_indices, index);
    g_string_append_printf(self->text, "CC_MUTANT_IS_ON(%u)", index);
}

// Attributes the text from offset `start` on to the mutants of `edits`.
static void add_mutant_spans(schemata_writer *self, size_t start, edit_range edits, bool is_copy) {
    for (const cc_edit *edit = edits.first; edit < edits.end; edit++) {
        const cc_mutant_span span = {(uint32_t)start, (uint32_t)self->text->len, edit->mutant->id,
                                     get_edit_slot(self->ast, edit), is_copy};
        g_array_append_val(self->spans, span);
    }
}

// Writes a copy of `slot` for each mutant of `all_edits`, in a chain that selects one by its id.
static void write_mutated_copies(schemata_writer *self, const cc_slot *slot, edit_range all_edits) {
    const bool is_statement = slot->kind == CC_SLOT_RETURN;
    for (edit_range edits = {all_edits.first, all_edits.first}; edits.first < all_edits.end;
         edits.first = edits.end) {
        while (edits.end < all_edits.end && edits.end->mutant == edits.first->mutant)
            edits.end++;
        const bool is_last = edits.end == all_edits.end;
        if (!is_last)
            g_string_append_printf(
                self->text, is_statement ? "if (CC_MUTANT_IS_SELECTED(%u)) " : "CC_MUTANT_IS_SELECTED(%u) ? ",
                edits.first->mutant->id);
        const size_t start = self->text->len;
        if (is_statement)
            write_edited_tokens(self, slot, edits);
        else
            write_expression_copy(self, slot, edits);
        add_mutant_spans(self, start, edits, true);
        if (!is_last)
            write_string(self, is_statement ? "; else " : " : ");
    }
}

// Writes the choice between the original `slot` and its mutated copies.
static void write_slot(schemata_writer *self, const cc_slot *slot, edit_range edits) {
    const size_t start = self->text->len;
    if (slot->kind == CC_SLOT_SKIP) {
        write_string(self, " if (");
        write_flag_test(self, edits);
        write_string(self, ") ; else ");
        write_edited_tokens(self, slot, (edit_range){});
    } else if (slot->kind == CC_SLOT_RETURN) {
        // The original is written first, so that a return type is deduced from the original.
        write_string(self, " if (!");
        write_flag_test(self, edits);
        write_string(self, ") ");
        write_edited_tokens(self, slot, (edit_range){});
        write_string(self, "; else ");
        write_mutated_copies(self, slot, edits);
    } else {
        write_string(self, "(");
        write_flag_test(self, edits);
        write_string(self, " ? (");
        write_mutated_copies(self, slot, edits);
        write_string(self, ") : ");
        write_expression_copy(self, slot, (edit_range){});
        write_string(self, ")");
    }
    add_mutant_spans(self, start, edits, false);
    write_line_marker(self, slot, slot->range.end - 1);
}

static uint32_t get_initializer_variable(const cc_ast_sites *ast, const token_action *initializer) {
    return get_edit_slot(ast, initializer->edits.first)->variable_index;
}

static uint32_t get_assignment_token(const cc_ast_sites *ast, const token_action *initializer) {
    return get_static_variable(ast, get_initializer_variable(ast, initializer))->assignment_token;
}

// Writes the assignments of the static initializers from `index` on that belong before `token`. Returns the
// index of the first initializer that does not belong before `token`.
static uint32_t write_assignments(schemata_writer *self, uint32_t index, uint32_t token) {
    for (; index < self->initializers->len &&
           get_assignment_token(self->ast, self->initializers->pdata[index]) == token;
         index++) {
        const edit_range edits = ((const token_action *)self->initializers->pdata[index])->edits;
        const cc_slot *slot = get_edit_slot(self->ast, edits.first);
        const size_t start = self->text->len;
        write_string(self, " if (");
        write_flag_test(self, edits);
        g_string_append_printf(self->text, ") %s = ", slot->lvalue);
        write_mutated_copies(self, slot, edits);
        write_string(self, ";");
        add_mutant_spans(self, start, edits, false);
    }
    return index;
}

// Writes token `index`, or the slot that starts there, with the text before it. Returns the next token.
static uint32_t write_next_token(schemata_writer *self, uint32_t index) {
    const cc_token *token = &self->ast->tokens[index];
    const token_action *action = &self->actions[index];
    const cc_slot *slot = action->edits.first ? get_edit_slot(self->ast, action->edits.first) : nullptr;
    if (self->ast->token_info[index].counts_iteration)
        write_string(self, " if (CC_MUTANT_COUNT_ITERATION) ; else ");
    if (action->marks_table)
        write_string(self, " CC_MUTANT_TABLE ");
    write_original(self, index ? token[-1].end_offset : 0, token->offset);
    if (slot && slot->kind != CC_SLOT_STATIC_INITIALIZER) {
        write_slot(self, slot, action->edits);
        return slot->range.end;
    }
    if (!action->is_dropped)
        write_original(self, token->offset, token->end_offset);
    return index + 1;
}

// Drops the `const` from every declaration of a table that the schemata assign to.
static void make_tables_writable(schemata_writer *self) {
    const cc_ast_sites *ast = self->ast;
    g_autoptr(GHashTable) global_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree bool *is_assigned = g_new0(bool, ast->static_variables->len);
    for (uint32_t i = 0; i < self->initializers->len; i++) {
        const uint32_t index = get_initializer_variable(ast, self->initializers->pdata[i]);
        is_assigned[index] = true;
        if (!get_static_variable(ast, index)->is_local)
            g_hash_table_add(global_names, (char *)get_static_variable(ast, index)->name);
    }
    for (uint32_t i = 0; i < ast->static_variables->len; i++) {
        const cc_static_variable *variable = get_static_variable(ast, i);
        const bool is_redeclaration =
            !variable->is_local && g_hash_table_contains(global_names, variable->name);
        if (!variable->is_const || (!is_assigned[i] && !is_redeclaration))
            continue;
        for (uint32_t token = variable->specifiers.first; token < variable->specifiers.end; token++)
            self->actions[token].is_dropped = cc_ast_is_token(ast, token, "const");
        self->actions[variable->equals_token].marks_table = variable->equals_token != 0;
    }
}

// Orders edits by slot, then by mutant, and then by position.
static int compare_edits(const void *first, const void *second, void *ast) {
    const cc_edit *a = first;
    const cc_edit *b = second;
    const uint32_t a_slot = get_edit_slot(ast, a)->range.first;
    const uint32_t b_slot = get_edit_slot(ast, b)->range.first;
    return a_slot != b_slot         ? (int)(a_slot - b_slot)
           : a->mutant != b->mutant ? (int)(a->mutant->id - b->mutant->id)
                                    : (int)(a->range.first - b->range.first);
}

static int compare_assignment_order(const void *first, const void *second, void *ast) {
    return (int)(get_assignment_token(ast, *(const token_action *const *)first) -
                 get_assignment_token(ast, *(const token_action *const *)second));
}

// Returns the sorted edits of the mutants that are `in_schemata`.
static GArray *select_edits(const cc_ast_sites *ast, const GArray *edits, const bool *in_schemata) {
    GArray *selected = g_array_new(false, false, sizeof(cc_edit));
    for (uint32_t i = 0; i < edits->len; i++)
        if (in_schemata[g_array_index(edits, cc_edit, i).mutant->id])
            g_array_append_val(selected, g_array_index(edits, cc_edit, i));
    g_array_sort_with_data(selected, compare_edits, (void *)ast);
    return selected;
}

static void plan_token_actions(schemata_writer *self, const GArray *edits) {
    for (uint32_t i = 0; i < edits->len; i++) {
        const cc_edit *edit = &g_array_index(edits, cc_edit, i);
        const cc_slot *slot = get_edit_slot(self->ast, edit);
        g_assert(slot);
        token_action *action = &self->actions[slot->range.first];
        if (!action->edits.first && slot->kind == CC_SLOT_STATIC_INITIALIZER)
            g_ptr_array_add(self->initializers, action);
        action->edits = (edit_range){action->edits.first ? action->edits.first : edit, edit + 1};
    }
    g_ptr_array_sort_with_data(self->initializers, compare_assignment_order, (void *)self->ast);
    make_tables_writable(self);
}

GString *cc_schemata_write_source(const cc_generated_mutants *generated, uint32_t source_index,
                                  const bool *in_schemata, uint32_t *flag_count, GArray *spans) {
    const cc_ast_sites *ast = generated->asts->pdata[source_index];
    const uint32_t token_count = ast->preprocessed->token_count;
    g_autoptr(GArray) edits = select_edits(ast, generated->edits->pdata[source_index], in_schemata);
    g_autofree token_action *actions = g_new0(token_action, token_count + 1);
    g_autoptr(GPtrArray) initializers = g_ptr_array_new();
    schemata_writer self = {.ast = ast,
                            .text = g_string_new(nullptr),
                            .spans = spans,
                            .flag_count = flag_count,
                            .actions = actions,
                            .initializers = initializers};
    plan_token_actions(&self, edits);
    uint32_t initializer_index = 0;
    for (uint32_t token = 0; token < token_count; token = write_next_token(&self, token))
        initializer_index = write_assignments(&self, initializer_index, token);
    write_next_token(&self, token_count); // the text after the last token
    g_string_append_printf(self.text, "\nCC_MUTANT_SETTER void " CC_STATIC_SETTER_FORMAT "(void) {",
                           source_index);
    initializer_index = write_assignments(&self, initializer_index, token_count);
    g_assert(initializer_index == initializers->len);
    write_string(&self, "}\n");
    return self.text;
}
