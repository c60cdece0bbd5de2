// Finds the mutation sites and the slots of expressions.
#include "suite/mutate/sites/expression_scan.h"

void cc_scan_add_slot(const cc_scan_context *context, cc_slot slot) {
    slot.function_id = context->function_id;
    slot.is_speculative |= context->is_speculative;
    if (!context->is_constant)
        cc_ast_add_slot(context->ast, slot);
}

static void add_token_site(const cc_scan_context *context, cc_token_role role, uint32_t index) {
    if (cc_has_token_replacement(context->ast->tokens[index].text, role))
        cc_ast_add_site(context->ast, (cc_site){CC_SITE_TOKEN, role, {index, index + 1}, context->scope});
}

static bool is_pointer(CXCursor cursor) {
    const CXType type = cc_clang_get_type(cursor);
    return type.kind == CXType_Pointer || type.kind == CXType_MemberPointer || type.kind == CXType_NullPtr ||
           cc_clang.getArrayElementType(type).kind != CXType_Invalid;
}

bool cc_is_literal(CXCursor cursor) {
    if (cursor.kind != CXCursor_ParenExpr && cursor.kind != CXCursor_UnexposedExpr)
        return cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_CXXBoolLiteralExpr;
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    return children->len == 1 && cc_is_literal(cc_get_cursor(children, 0));
}

// A call of an overloaded operator has the operator's token as its callee.
static uint32_t find_overloaded_operator(const cc_ast_sites *ast, const GArray *children) {
    for (uint32_t i = 0; i < children->len; i++) {
        const cc_token_range range = cc_ast_get_range(ast, cc_get_cursor(children, i));
        const char *text = ast->tokens[range.first].text;
        if (range.end == range.first + 1 &&
            (cc_has_token_replacement(text, CC_ROLE_BINARY) || cc_has_token_replacement(text, CC_ROLE_UNARY)))
            return range.first;
    }
    return CC_NO_INDEX;
}

// Returns the token of the operator that `cursor` applies, or CC_NO_INDEX, and sets its `role`.
static uint32_t find_operator(const cc_ast_sites *ast, CXCursor cursor, const GArray *children,
                              cc_token_role *role) {
    const cc_token_range range = cc_ast_get_range(ast, cursor);
    *role = CC_ROLE_BINARY;
    if ((cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_CompoundAssignOperator) &&
        children->len == 2)
        return cc_ast_get_range(ast, cc_get_cursor(children, 0)).end;
    if (cursor.kind == CXCursor_UnaryOperator && children->len == 1) {
        *role = CC_ROLE_UNARY;
        const bool is_prefix = cc_ast_get_range(ast, cc_get_cursor(children, 0)).first > range.first;
        return is_prefix ? range.first : range.end - 1;
    }
    const uint32_t index =
        cursor.kind == CXCursor_CallExpr ? find_overloaded_operator(ast, children) : CC_NO_INDEX;
    if (index == range.first || cc_ast_is_token(ast, index, "++ --"))
        *role = CC_ROLE_UNARY;
    return index;
}

static void scan_operator(const cc_scan_context *context, CXCursor cursor, const GArray *children) {
    const cc_ast_sites *ast = context->ast;
    cc_token_role role;
    const uint32_t index = find_operator(ast, cursor, children, &role);
    if (index == CC_NO_INDEX)
        return;
    // The mutants of stream I/O, and of a sum or difference with a pointer, would not compile.
    const bool is_excluded = cursor.kind == CXCursor_CallExpr
                                 ? cc_ast_is_token(ast, index, "<< >>")
                                 : role == CC_ROLE_BINARY && cc_ast_is_token(ast, index, "+ - += -=") &&
                                       is_pointer(cc_get_cursor(children, 1));
    if (!is_excluded)
        add_token_site(context, role, index);
}

static bool is_comparison_or_negation(const cc_ast_sites *ast, CXCursor cursor) {
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    if (cursor.kind == CXCursor_UnexposedExpr && children->len == 1) // an implicit conversion
        return is_comparison_or_negation(ast, cc_get_cursor(children, 0));
    // C++20 rewrites `a != b` to `!(a == b)`, where the `!` has the location of the `!=`.
    if (cc_ast_is_token(ast, cc_ast_get_range(ast, cursor).first, "!="))
        return true;
    cc_token_role role;
    return cc_ast_is_token(ast, find_operator(ast, cursor, children, &role), "< <= > >= == != ! not");
}

void cc_scan_negation(const cc_scan_context *context, CXCursor condition) {
    cc_ast_sites *ast = context->ast;
    if (!is_comparison_or_negation(ast, condition))
        cc_ast_add_site(ast, (cc_site){.kind = CC_SITE_CONDITION,
                                       .range = cc_ast_get_range(ast, condition),
                                       .scope = context->scope});
}

void cc_scan_sites(const cc_scan_context *context, CXCursor cursor) {
    const cc_token_range range = cc_ast_get_range(context->ast, cursor);
    if (range.first == range.end || cursor.kind == CXCursor_UnaryExpr) // sizeof, alignof or noexcept
        return;
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
        add_token_site(context, CC_ROLE_INTEGER, range.first);
        break;
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
        add_token_site(context, CC_ROLE_NUMBER, range.first);
        break;
    case CXCursor_CXXBoolLiteralExpr: // in C, whether `true` is a keyword depends on the standard
        if (context->ast->preprocessed->is_cxx)
            add_token_site(context, CC_ROLE_BOOLEAN, range.first);
        break;
    case CXCursor_ConditionalOperator:
        if (children->len == 3)
            cc_scan_negation(context, cc_get_cursor(children, 0));
        break;
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXReinterpretCastExpr: // a literal that is converted to a pointer is an address
        if (children->len && is_pointer(cursor) && cc_is_literal(cc_get_cursor(children, children->len - 1)))
            return;
        break;
    case CXCursor_LambdaExpr:
        g_array_append_vals(context->pending_lambdas, &(cc_pending_lambda){cursor, context->scope}, 1);
        for (uint32_t i = 0; i < children->len; i++) // the initializers of captures
            if (cc_clang.isExpression(cc_get_cursor(children, i).kind))
                cc_scan_sites(context, cc_get_cursor(children, i));
        return;
    default:
        scan_operator(context, cursor, children);
    }
    for (uint32_t i = 0; i < children->len; i++)
        cc_scan_sites(context, cc_get_cursor(children, i));
}

static enum CXChildVisitResult stop_at_lambda(CXCursor cursor, CXCursor, CXClientData is_found) {
    *(bool *)is_found |= cursor.kind == CXCursor_LambdaExpr;
    return *(bool *)is_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool contains_lambda(CXCursor cursor) {
    bool is_found = cursor.kind == CXCursor_LambdaExpr;
    cc_clang.visitChildren(cursor, stop_at_lambda, &is_found);
    return is_found;
}

// Returns whether `range` is a complete operand after `name_token`: an argument, an element of a braced list
// or the right side of `=`. The AST also has nodes for `name(a, b)`, `{a, b}`, `.field = a` and `a...`.
static bool is_operand(const cc_ast_sites *ast, cc_token_range range, uint32_t name_token) {
    return range.first > name_token && cc_ast_is_token(ast, range.first - 1, "= ( { , :") &&
           cc_ast_is_token(ast, range.end, ") } , ;") && !cc_ast_is_token(ast, range.first, "{ . [") &&
           !cc_ast_is_token(ast, range.end - 1, "...") &&
           (cc_ast_is_token(ast, range.first - 1, "=") ||
            !cc_ast_has_same_brackets(ast, range.first, name_token));
}

// Makes a slot of each of the outermost operands of `cursor` that contain no lambda.
static void add_operand_slots(const cc_scan_context *context, CXCursor cursor, uint32_t name_token) {
    const cc_token_range range = cc_ast_get_range(context->ast, cursor);
    if (range.first == range.end || !cc_clang.isExpression(cursor.kind) || cursor.kind == CXCursor_LambdaExpr)
        return;
    if (is_operand(context->ast, range, name_token) && !contains_lambda(cursor)) {
        cc_scan_add_slot(context, (cc_slot){.kind = CC_SLOT_VALUE,
                                            .range = range,
                                            .requires_same_type = true,
                                            .lvalue = context->static_name,
                                            .variable_index = context->ast->static_variables->len - 1});
        return;
    }
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    for (uint32_t i = 0; i < children->len; i++)
        add_operand_slots(context, cc_get_cursor(children, i), name_token);
}

bool cc_scan_expression(const cc_scan_context *context, CXCursor cursor, cc_slot_kind kind,
                        cc_token_range range) {
    const bool has_lambda = context->ast->preprocessed->is_cxx && contains_lambda(cursor);
    if (has_lambda)
        add_operand_slots(context, cursor, range.first);
    else
        cc_scan_add_slot(context, (cc_slot){.kind = kind, .range = range});
    cc_scan_sites(context, cursor);
    return has_lambda;
}

void cc_scan_cxx_initializer(const cc_scan_context *context, CXCursor initializer, uint32_t name_token) {
    add_operand_slots(context, initializer, name_token);
    cc_scan_sites(context, initializer);
}
