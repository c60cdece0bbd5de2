// The result of scanning one preprocessed source: the sites that can be mutated, and the slots in which the
// mutant schemata can select a mutant at run time. Also declares the token queries that the scan uses.
#pragma once

#include "sim/rule/libclang.h"
#include "suite/mutate/sites/operators.h"
#include "suite/mutate/sites/preprocess.h"

constexpr uint32_t CC_NO_INDEX = UINT32_MAX;

/// The tokens from `first` up to, but not including, `end`.
typedef struct cc_token_range {
    uint32_t first, end;
} cc_token_range;

typedef enum cc_site_kind : uint8_t {
    CC_SITE_TOKEN,     // a token to replace
    CC_SITE_CONDITION, // a condition to negate
    CC_SITE_STATEMENT, // a statement to delete
} cc_site_kind;

typedef struct cc_site {
    cc_site_kind kind;
    cc_token_role role; // role of the token, if `kind` is CC_SITE_TOKEN
    cc_token_range range;
    const char *scope; // the name of the enclosing function or variable, or nullptr
} cc_site;

typedef enum cc_slot_kind : uint8_t {
    CC_SLOT_EFFECT,             // an expression whose value is discarded
    CC_SLOT_CONDITION,          // an expression that is converted to bool
    CC_SLOT_VALUE,              // an expression whose value is used
    CC_SLOT_RETURN,             // a return statement with a value, without its semicolon
    CC_SLOT_SKIP,               // the first token of a statement that can be skipped, but not duplicated
    CC_SLOT_STATIC_INITIALIZER, // one initial value of a static variable in C; a mutant assigns it instead
} cc_slot_kind;

/// Tokens that the schemata can replace with a choice between mutated copies. Slots do not overlap.
typedef struct cc_slot {
    cc_slot_kind kind;
    cc_token_range range;
    uint32_t function_id; // shared by the slots of one function
    /// The compiler may need the slot's value as a constant, and then rejects a run-time choice.
    bool is_speculative;
    bool requires_same_type; // the type of the value is deduced, or selects an overload
    const char *lvalue;      // the target of a static initializer, such as "heights[2].left"
    uint32_t variable_index; // index into `static_variables`, if `lvalue` is set
} cc_slot;

/// The declaration of a static variable.
typedef struct cc_static_variable {
    const char *name;
    cc_token_range specifiers; // the tokens before the variable's name
    uint32_t equals_token;     // index of the token before the initializer, or 0
    uint32_t assignment_token; // index of the token before which the elements can be assigned
    bool is_const, is_local;
} cc_static_variable;

typedef struct cc_token_info {
    uint32_t open_bracket; // index of the innermost (, [ or { around the token, or CC_NO_INDEX
    uint32_t slot_index;   // index of the slot that contains the token, or CC_NO_INDEX
    uint8_t site_kinds;    // a bit for each cc_site_kind that starts at the token
    bool counts_iteration; // the token starts a loop body or a goto
} cc_token_info;

typedef struct cc_ast_sites {
    cc_preprocessed_source *preprocessed;
    const cc_token *tokens;
    cc_token_info *token_info; // one entry for each element of `tokens`
    GArray *sites, *slots, *static_variables;
} cc_ast_sites;

/// Returns an empty result, which owns `preprocessed`.
[[nodiscard]] cc_ast_sites *cc_ast_sites_new(cc_preprocessed_source *preprocessed);
void cc_ast_sites_free(cc_ast_sites *ast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_ast_sites, cc_ast_sites_free)

/// Adds `site`, unless it is outside game code, in an assertion, or a duplicate.
void cc_ast_add_site(cc_ast_sites *ast, cc_site site);

/// Adds `slot`, unless it is empty or overlaps another slot.
void cc_ast_add_slot(cc_ast_sites *ast, cc_slot slot);

/// Returns the slot that contains token `index`, or nullptr.
const cc_slot *cc_ast_find_slot(const cc_ast_sites *ast, uint32_t index);

/// Returns the tokens of `cursor`. The range is empty in a system header, and for an implicit node.
cc_token_range cc_ast_get_range(const cc_ast_sites *ast, CXCursor cursor);

/// Returns the index of the token that names `declaration`.
uint32_t cc_ast_get_name_token(const cc_ast_sites *ast, CXCursor declaration);

/// Returns whether token `index` exists and is one of `texts`, which are separated by spaces.
bool cc_ast_is_token(const cc_ast_sites *ast, uint32_t index, const char *texts);

/// Returns whether token `index` is in game code.
bool cc_ast_is_game_token(const cc_ast_sites *ast, uint32_t index);

/// Returns whether the two tokens are directly inside the same pair of brackets.
static inline bool cc_ast_has_same_brackets(const cc_ast_sites *ast, uint32_t first, uint32_t second) {
    return ast->token_info[first].open_bracket == ast->token_info[second].open_bracket;
}

static inline CXCursor cc_get_cursor(const GArray *cursors, uint32_t index) {
    return g_array_index(cursors, CXCursor, index);
}
