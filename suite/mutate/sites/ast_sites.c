// Stores the sites and slots of one preprocessed source, and maps AST nodes to its tokens.
#include "suite/mutate/sites/ast_sites.h"

#include <string.h>

bool cc_ast_is_token(const cc_ast_sites *ast, uint32_t index, const char *texts) {
    if (index >= ast->preprocessed->token_count)
        return false;
    const char *token = ast->tokens[index].text;
    for (const char *text = texts; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        if (strncmp(token, text, length) == 0 && !token[length])
            return true;
        text += length;
    }
    return false;
}

bool cc_ast_is_game_token(const cc_ast_sites *ast, uint32_t index) {
    const cc_source *source = ast->tokens[index].expansion.source;
    return source && source->is_game_code;
}

cc_ast_sites *cc_ast_sites_new(cc_preprocessed_source *preprocessed) {
    cc_ast_sites *ast = g_new(cc_ast_sites, 1);
    *ast = (cc_ast_sites){.preprocessed = preprocessed,
                          .tokens = preprocessed->tokens,
                          .token_info = g_new(cc_token_info, preprocessed->token_count + 1),
                          .sites = g_array_new(false, false, sizeof(cc_site)),
                          .slots = g_array_new(false, false, sizeof(cc_slot)),
                          .static_variables = g_array_new(false, false, sizeof(cc_static_variable))};
    uint32_t open_bracket = CC_NO_INDEX;
    for (uint32_t i = 0; i <= preprocessed->token_count; i++) {
        if (open_bracket != CC_NO_INDEX && cc_ast_is_token(ast, i, ") ] }"))
            open_bracket = ast->token_info[open_bracket].open_bracket;
        ast->token_info[i] = (cc_token_info){.open_bracket = open_bracket, .slot_index = CC_NO_INDEX};
        if (cc_ast_is_token(ast, i, "( [ {"))
            open_bracket = i;
    }
    return ast;
}

void cc_ast_sites_free(cc_ast_sites *ast) {
    cc_preprocessed_source_free(ast->preprocessed);
    g_free(ast->token_info);
    g_array_unref(ast->sites);
    g_array_unref(ast->slots);
    g_array_unref(ast->static_variables);
    g_free(ast);
}

static bool is_in_assertion(const cc_token *token) {
    const char *macro_call = token->expansion.source->text + token->expansion.offset;
    return g_ascii_strncasecmp(macro_call, "assert", 6) == 0 && !g_ascii_isalnum(macro_call[6]);
}

void cc_ast_add_site(cc_ast_sites *ast, cc_site site) {
    const uint32_t first = site.range.first;
    const uint8_t kind_bit = (uint8_t)(1U << site.kind);
    if (first >= site.range.end || !cc_ast_is_game_token(ast, first) ||
        is_in_assertion(&ast->tokens[first]) || ast->token_info[first].site_kinds & kind_bit)
        return;
    ast->token_info[first].site_kinds |= kind_bit;
    g_array_append_val(ast->sites, site);
}

void cc_ast_add_slot(cc_ast_sites *ast, cc_slot slot) {
    if (slot.range.first >= slot.range.end)
        return;
    for (uint32_t i = slot.range.first; i < slot.range.end; i++)
        if (ast->token_info[i].slot_index != CC_NO_INDEX)
            return;
    for (uint32_t i = slot.range.first; i < slot.range.end; i++)
        ast->token_info[i].slot_index = ast->slots->len;
    g_array_append_val(ast->slots, slot);
}

const cc_slot *cc_ast_find_slot(const cc_ast_sites *ast, uint32_t index) {
    const uint32_t slot_index = ast->token_info[index].slot_index;
    return slot_index == CC_NO_INDEX ? nullptr : &g_array_index(ast->slots, cc_slot, slot_index);
}

static uint32_t find_token(const cc_ast_sites *ast, CXSourceLocation location) {
    return cc_preprocessed_source_find_token(ast->preprocessed, cc_clang_get_offset(location));
}

cc_token_range cc_ast_get_range(const cc_ast_sites *ast, CXCursor cursor) {
    const CXSourceRange extent = cc_clang.getCursorExtent(cursor);
    const uint32_t first = find_token(ast, cc_clang.getRangeStart(extent));
    return (cc_token_range){first, MAX(first, find_token(ast, cc_clang.getRangeEnd(extent)))};
}

uint32_t cc_ast_get_name_token(const cc_ast_sites *ast, CXCursor declaration) {
    return find_token(ast, cc_clang.getCursorLocation(declaration));
}
