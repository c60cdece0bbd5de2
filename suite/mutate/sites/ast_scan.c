// Walks the declarations and statements of a C or C++ translation unit.
#include "suite/mutate/sites/ast_scan.h"

#include "sim/support/string_list.h"
#include "suite/mutate/sites/variable_scan.h"

static void scan_declaration(const cc_scan_context *context, CXCursor cursor, cc_token_range statement);
static void scan_statement(const cc_scan_context *context, CXCursor cursor);

static void add_iteration_counter(const cc_scan_context *context, uint32_t token) {
    context->ast->token_info[token].counts_iteration |= cc_ast_is_game_token(context->ast, token);
}

static void add_deletion_site(const cc_scan_context *context, cc_token_range range) {
    cc_ast_add_site(context->ast,
                    (cc_site){.kind = CC_SITE_STATEMENT, .range = range, .scope = context->scope});
}

static void add_skip_slot(const cc_scan_context *context, cc_token_range statement) {
    cc_scan_add_slot(context,
                     (cc_slot){.kind = CC_SLOT_SKIP, .range = {statement.first, statement.first + 1}});
}

static bool is_loop(CXCursor cursor) {
    return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_CXXForRangeStmt ||
           cursor.kind == CXCursor_WhileStmt || cursor.kind == CXCursor_DoStmt;
}

// Scans an expression in the parentheses of the if, switch or loop `statement`. libclang omits absent
// clauses, so the clause is identified from the adjacent tokens.
static void scan_control_expression(const cc_scan_context *context, CXCursor statement, CXCursor expression) {
    const cc_ast_sites *ast = context->ast;
    const uint32_t keyword = cc_ast_get_range(ast, statement).first;
    const cc_token_range range = cc_ast_get_range(ast, expression);
    const bool is_last = cc_ast_is_token(ast, range.end, ")");
    if (!is_last && !cc_ast_is_token(ast, range.end, ";"))
        return; // the implicit test of a variable that the condition declares
    const bool is_condition =
        statement.kind == CXCursor_ForStmt ? !is_last && cc_ast_is_token(ast, range.first - 1, ";") : is_last;
    if (!is_condition) {
        cc_scan_expression(context, expression, CC_SLOT_EFFECT, range);
    } else if (statement.kind == CXCursor_CXXForRangeStmt) {
        cc_scan_cxx_initializer(context, expression, keyword);
    } else if (statement.kind == CXCursor_SwitchStmt) {
        cc_scan_expression(context, expression, CC_SLOT_VALUE, range);
    } else if (!is_loop(statement) || !cc_is_literal(expression)) { // not while (1), or a macro's while (0)
        cc_scan_context inner = *context;
        inner.is_constant |= cc_ast_is_token(ast, keyword + 1, "constexpr");
        cc_scan_negation(&inner, expression);
        cc_scan_expression(&inner, expression, CC_SLOT_CONDITION, range);
    }
}

static void scan_control_statement(const cc_scan_context *context, CXCursor cursor, const GArray *children) {
    const uint32_t keyword = cc_ast_get_range(context->ast, cursor).first;
    for (uint32_t i = 0; i < children->len; i++) {
        const CXCursor child = cc_get_cursor(children, i);
        const uint32_t first = cc_ast_get_range(context->ast, child).first;
        const bool is_body = cc_ast_has_same_brackets(context->ast, first, keyword);
        if (is_body && is_loop(cursor))
            add_iteration_counter(context, first);
        if (!is_body && cc_clang.isExpression(child.kind))
            scan_control_expression(context, cursor, child);
        else
            scan_statement(context, child);
    }
}

static void scan_expression_statement(const cc_scan_context *context, CXCursor cursor) {
    const cc_ast_sites *ast = context->ast;
    const cc_token_range range = cc_ast_get_range(ast, cursor);
    // Other expressions are children of statements too: a case label, or the operand of co_return.
    if (!cc_ast_is_token(ast, range.end, ";") ||
        !cc_ast_is_token(ast, range.first - 1, "; { } ) ] : else do")) {
        cc_scan_sites(context, cursor);
        return;
    }
    if (!cc_ast_is_token(ast, range.first, "(") || !cc_ast_is_token(ast, range.first + 1, "void"))
        add_deletion_site(context, range);
    if (cc_scan_expression(context, cursor, CC_SLOT_EFFECT, range))
        add_skip_slot(context, range);
}

static void scan_statement(const cc_scan_context *context, CXCursor cursor) {
    const cc_token_range range = cc_ast_get_range(context->ast, cursor);
    if (range.first == range.end || cursor.kind == CXCursor_AsmStmt ||
        cursor.kind == CXCursor_IndirectGotoStmt)
        return;
    if (cc_clang.isExpression(cursor.kind)) {
        scan_expression_statement(context, cursor);
        return;
    }
    if (cc_clang.isDeclaration(cursor.kind)) {
        scan_declaration(context, cursor, (cc_token_range){});
        return;
    }
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    if (cursor.kind == CXCursor_GotoStmt)
        add_iteration_counter(context, range.first);
    if (cursor.kind == CXCursor_ReturnStmt && children->len) {
        cc_scan_expression(context, cc_get_cursor(children, 0), CC_SLOT_RETURN, range);
    } else if (cursor.kind == CXCursor_ReturnStmt || cursor.kind == CXCursor_BreakStmt ||
               cursor.kind == CXCursor_ContinueStmt || cursor.kind == CXCursor_GotoStmt) {
        add_deletion_site(context, range);
        add_skip_slot(context, range);
    } else if (is_loop(cursor) || cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_SwitchStmt) {
        scan_control_statement(context, cursor, children);
    } else if (cursor.kind == CXCursor_DeclStmt) {
        for (uint32_t i = 0; i < children->len; i++)
            scan_declaration(context, cc_get_cursor(children, i), range);
    } else {
        for (uint32_t i = 0; i < children->len; i++)
            scan_statement(context, cc_get_cursor(children, i));
    }
}

// Returns the colon that starts the member initializers of a constructor, or CC_NO_INDEX.
static uint32_t find_initializer_colon(const cc_ast_sites *ast, uint32_t name_token, uint32_t end) {
    for (uint32_t i = name_token; i < end; i++)
        if (cc_ast_is_token(ast, i, ":") && cc_ast_has_same_brackets(ast, i, name_token))
            return i;
    return CC_NO_INDEX;
}

static void scan_function(const cc_scan_context *context, CXCursor cursor) {
    const cc_ast_sites *ast = context->ast;
    const cc_token_range range = cc_ast_get_range(ast, cursor);
    const uint32_t name_token = cc_ast_get_name_token(ast, cursor);
    const cc_token_range specifiers = {range.first, name_token};
    const bool is_lambda = cursor.kind == CXCursor_LambdaExpr; // implicitly constexpr
    const uint32_t colon = is_lambda ? CC_NO_INDEX : find_initializer_colon(ast, name_token, range.end);
    cc_scan_context inner = *context;
    inner.function_id = name_token;
    inner.is_in_function = true;
    inner.is_constant = cc_has_specifier(ast, specifiers, "consteval");
    inner.is_speculative = is_lambda || cc_has_specifier(ast, specifiers, "constexpr");
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    for (uint32_t i = 0; i < children->len; i++) {
        const CXCursor child = cc_get_cursor(children, i);
        if (child.kind == CXCursor_ParmDecl)
            cc_scan_default_initializer(&inner, child);
        else if (cc_clang.isStatement(child.kind))
            scan_statement(&inner, child);
        else if (cc_clang.isExpression(child.kind) && cc_ast_get_range(ast, child).first > colon)
            cc_scan_cxx_initializer(&inner, child, colon);
    }
}

static bool is_class(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate ||
           cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_Constructor ||
           cursor.kind == CXCursor_Destructor || cursor.kind == CXCursor_ConversionFunction;
}

// Returns "name", or "Class::name" for a C++ member; nullptr for an enumeration without a tag.
static const char *format_scope(const cc_ast_sites *ast, CXCursor declaration) {
    if (cc_ast_is_token(ast, cc_ast_get_name_token(ast, declaration), "enum"))
        return nullptr;
    const CXCursor parent = cc_clang.getCursorSemanticParent(declaration);
    const bool is_member =
        ast->preprocessed->is_cxx && is_class(parent) && !cc_clang.Cursor_isAnonymous(parent);
    g_autofree char *name = cc_clang_consume_string(cc_clang.getCursorSpelling(declaration));
    g_autofree char *class_name =
        is_member ? cc_clang_consume_string(cc_clang.getCursorSpelling(parent)) : nullptr;
    g_autofree char *scope = is_member ? g_strconcat(class_name, "::", name, nullptr) : g_strdup(name);
    return g_string_chunk_insert_const(ast->preprocessed->strings, scope);
}

static void scan_declaration(const cc_scan_context *context, CXCursor cursor, cc_token_range statement) {
    const cc_token_range range = cc_ast_get_range(context->ast, cursor);
    if (range.first == range.end && cursor.kind != CXCursor_TranslationUnit)
        return;
    cc_scan_context inner = *context;
    if (!context->is_in_function)
        inner.scope = format_scope(context->ast, cursor);
    // libclang has no cursor kind for a structured binding, which is a variable with an initializer.
    if (cursor.kind == CXCursor_VarDecl ||
        cc_clang.isExpression(cc_clang.Cursor_getVarDeclInitializer(cursor).kind)) {
        cc_scan_variable(&inner, cursor, statement);
    } else if (cursor.kind == CXCursor_FieldDecl) {
        cc_scan_default_initializer(&inner, cursor);
    } else if (cursor.kind == CXCursor_EnumDecl) {
        cc_scan_sites(&inner, cursor);
    } else if (is_function(cursor)) {
        scan_function(&inner, cursor);
    } else if (is_class(cursor) || cursor.kind == CXCursor_TranslationUnit ||
               cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
               cursor.kind == CXCursor_FriendDecl) {
        g_autoptr(GArray) members = cc_clang_get_children(cursor);
        for (uint32_t i = 0; i < members->len; i++)
            scan_declaration(context, cc_get_cursor(members, i), (cc_token_range){});
    }
}

static void scan_translation_unit(cc_ast_sites *ast, CXTranslationUnit unit) {
    g_autoptr(GArray) lambdas = g_array_new(false, false, sizeof(cc_pending_lambda));
    cc_scan_context context = {.ast = ast, .pending_lambdas = lambdas};
    scan_declaration(&context, cc_clang.getTranslationUnitCursor(unit), (cc_token_range){});
    for (uint32_t i = 0; i < lambdas->len; i++) { // a nested lambda extends the array
        const cc_pending_lambda lambda = g_array_index(lambdas, cc_pending_lambda, i);
        context.scope = lambda.scope;
        scan_function(&context, lambda.cursor);
    }
}

bool cc_scan_ast(cc_ast_sites *ast, const char *path, const cc_build *build, GError **error) {
    g_autoptr(GPtrArray) flags = cc_strings_new();
    cc_compiler_append_flags(build, cc_get_source_language(path), flags);
    cc_strings_append(flags, "-x", ast->preprocessed->is_cxx ? "c++-cpp-output" : "cpp-output");
    CXTranslationUnit unit = cc_clang_parse(ast->preprocessed->text, cc_strings_get_argv(flags));
    g_autofree char *parse_error =
        unit ? cc_clang_format_first_error(unit) : g_strdup("it rejects the rule's flags");
    if (!parse_error)
        scan_translation_unit(ast, unit);
    cc_clang.disposeTranslationUnit(unit);
    return !parse_error ||
           cc_fail(
               error,
               "libclang cannot parse %s, so its mutants would be incomplete: %s\nChange that code or the "
               "rule's flags, or use --named",
               path, parse_error);
}
