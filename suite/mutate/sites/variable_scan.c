// Finds the mutation sites and the slots in the initializers of variables.
#include "suite/mutate/sites/variable_scan.h"

#include "sim/support/text.h"

// An initializer with more than MAX_INITIALIZER_SITES sites is image or level data, so only
// MAX_INITIALIZER_SITES evenly spaced sites are mutated.
constexpr uint32_t MAX_INITIALIZER_SITES = 256;

// A C++ constant that is initialized at run time is part of every snapshot, so an initializer with more than
// MAX_DYNAMIC_INITIALIZER_TOKENS tokens stays constant.
constexpr uint32_t MAX_DYNAMIC_INITIALIZER_TOKENS = 2048;

bool cc_has_specifier(const cc_ast_sites *ast, cc_token_range specifiers, const char *keywords) {
    for (uint32_t i = specifiers.first; i < specifiers.end; i++)
        if (cc_ast_is_token(ast, i, keywords) && cc_ast_has_same_brackets(ast, i, specifiers.first))
            return true;
    return false;
}

// Reduces the sites from `first_index` on to MAX_INITIALIZER_SITES.
static void sample_sites(GArray *sites, uint32_t first_index) {
    const uint64_t count = sites->len - first_index;
    if (count <= MAX_INITIALIZER_SITES)
        return;
    cc_site *added = &g_array_index(sites, cc_site, first_index);
    for (uint32_t i = 0; i < MAX_INITIALIZER_SITES; i++)
        added[i] = added[i * count / MAX_INITIALIZER_SITES];
    g_array_set_size(sites, first_index + MAX_INITIALIZER_SITES);
}

// Returns "[3]" or ".name" for element `index` of the array or struct `type`, and sets `element_type`.
// Returns nullptr if the element cannot be named.
static char *format_element(const cc_ast_sites *ast, CXType type, uint32_t index, CXType *element_type) {
    *element_type = cc_clang.getCanonicalType(cc_clang.getArrayElementType(type));
    if (element_type->kind != CXType_Invalid)
        return g_strdup_printf("[%u]", index);
    const CXCursor declaration = cc_clang.getTypeDeclaration(type);
    if (declaration.kind != CXCursor_StructDecl)
        return nullptr;
    g_autoptr(GArray) members = cc_clang_get_children(declaration);
    for (uint32_t i = 0; i < members->len; i++) {
        const CXCursor member = cc_get_cursor(members, i);
        const cc_token_range range = cc_ast_get_range(ast, member);
        const uint32_t name_token = cc_ast_get_name_token(ast, member);
        const bool is_field = member.kind == CXCursor_FieldDecl;
        const bool is_unnamed =
            is_field ? cc_ast_is_token(ast, name_token, ":") : cc_ast_is_token(ast, range.end, ";");
        if (is_unnamed || range.first == range.end)
            return nullptr;
        if (is_field && index-- == 0) {
            *element_type = cc_clang_get_type(member);
            return g_strconcat(".", ast->tokens[name_token].text, nullptr);
        }
    }
    return nullptr;
}

static char *format_designator(const cc_ast_sites *ast, cc_token_range range) {
    GString *designator = g_string_new(nullptr);
    for (uint32_t i = range.first; i < range.end && !cc_ast_is_token(ast, i, "="); i++)
        g_string_append_printf(designator, "%s ", ast->tokens[i].text);
    return g_string_free(designator, false);
}

static bool is_aggregate(CXType type) {
    return type.kind == CXType_Record || cc_clang.getArrayElementType(type).kind != CXType_Invalid;
}

static bool is_const_type(CXType type) {
    return type.kind != CXType_Invalid &&
           (cc_clang.isConstQualifiedType(type) || is_const_type(cc_clang.getArrayElementType(type)));
}

// Makes a copy of `slot` for each scalar of the initializer `cursor`. For a static variable, `lvalue` names
// the object that `cursor` initializes; if `lvalue` is nullptr, no slot is added.
static void scan_c_initializer(const cc_scan_context *context, CXCursor cursor, cc_slot slot,
                               const char *lvalue) {
    const cc_ast_sites *ast = context->ast;
    if (cursor.kind != CXCursor_InitListExpr) {
        slot.range = cc_ast_get_range(ast, cursor);
        slot.lvalue = lvalue ? g_string_chunk_insert(ast->preprocessed->strings, lvalue) : nullptr;
        if (lvalue || slot.kind != CC_SLOT_STATIC_INITIALIZER)
            cc_scan_add_slot(context, slot);
        cc_scan_sites(context, cursor);
        return;
    }
    g_autoptr(GArray) children = cc_clang_get_children(cursor);
    bool is_positional = true; // child i initializes element i
    for (uint32_t i = 0; i < children->len; i++) {
        CXCursor value = cc_get_cursor(children, i);
        const cc_token_range range = cc_ast_get_range(ast, value);
        g_autofree char *element = nullptr;
        if (cc_ast_is_token(ast, range.first, ". [")) {
            g_autoptr(GArray) parts = cc_clang_get_children(value);
            value = parts->len ? cc_get_cursor(parts, parts->len - 1) : value;
            element = format_designator(ast, range);
            is_positional = false;
        } else if (is_positional && lvalue) {
            CXType element_type;
            element = format_element(ast, cc_clang_get_type(cursor), i, &element_type);
            // If the braces of an aggregate element are elided, several children initialize it.
            is_positional = element && (!is_aggregate(element_type) || value.kind == CXCursor_InitListExpr ||
                                        *ast->tokens[range.first].text == '"');
            if (!is_positional)
                cc_replace_string(&element, nullptr);
        }
        g_autofree char *element_lvalue = lvalue && element ? g_strconcat(lvalue, element, nullptr) : nullptr;
        scan_c_initializer(context, value, slot, element_lvalue);
    }
}

// Records a static variable. Returns whether, in C, a mutant can assign its initial value at run time.
static bool add_static_variable(const cc_scan_context *context, CXCursor cursor, cc_token_range initializer,
                                cc_token_range statement) {
    cc_ast_sites *ast = context->ast;
    const cc_token_range range = cc_ast_get_range(ast, cursor);
    const uint32_t name_token = cc_ast_get_name_token(ast, cursor);
    const cc_static_variable variable = {
        .name = ast->tokens[name_token].text,
        .specifiers = {range.first, name_token},
        .equals_token = initializer.first < initializer.end ? initializer.first - 1 : 0,
        .assignment_token = context->is_in_function ? statement.end : ast->preprocessed->token_count,
        .is_const = is_const_type(cc_clang_get_type(cursor)),
        .is_local = context->is_in_function};
    g_array_append_val(ast->static_variables, variable);
    // Removing a `const` that several declarators share would change all those declarators.
    const bool shares_const = variable.is_const && (cc_ast_is_token(ast, name_token - 1, ",") ||
                                                    cc_ast_is_token(ast, range.end, ","));
    // A static local is assigned on every call, which would reset a mutable variable. The adapter's variables
    // are read before any assignment.
    return cc_ast_is_game_token(ast, name_token) && (variable.is_const || !variable.is_local) &&
           !shares_const;
}

// A `const` integer with a constant initializer is itself a constant expression in C++.
static bool is_integer_constant(CXCursor variable) {
    CXEvalResult result = cc_clang.Cursor_Evaluate(variable);
    const bool is_integer = result && cc_clang.EvalResult_getKind(result) == CXEval_Int;
    cc_clang.EvalResult_dispose(result);
    return is_integer;
}

// A slot turns the initialization of a static variable into a static constructor, which runs after the mutant
// is selected. That is limited to constants, because another source's constructor could read a mutable global
// first.
static void scan_cxx_variable(cc_scan_context context, CXCursor variable, bool is_static) {
    cc_ast_sites *ast = context.ast;
    const CXCursor initializer = cc_clang.Cursor_getVarDeclInitializer(variable);
    const cc_token_range range = cc_ast_get_range(ast, initializer);
    const uint32_t name_token = cc_ast_get_name_token(ast, variable);
    const bool is_const = is_const_type(cc_clang_get_type(variable));
    context.is_speculative |= is_const;
    context.is_constant |= is_const && is_integer_constant(variable);
    if (is_static) {
        add_static_variable(&context, variable, range, (cc_token_range){});
        context.static_name = ast->tokens[name_token].text;
        context.is_constant |= (!is_const && !context.is_in_function) ||
                               !cc_ast_is_game_token(ast, name_token) ||
                               range.end - range.first > MAX_DYNAMIC_INITIALIZER_TOKENS;
    }
    cc_scan_cxx_initializer(&context, initializer, name_token);
}

void cc_scan_variable(const cc_scan_context *context, CXCursor variable, cc_token_range statement) {
    cc_ast_sites *ast = context->ast;
    const CXCursor initializer = cc_clang.Cursor_getVarDeclInitializer(variable);
    const uint32_t name_token = cc_ast_get_name_token(ast, variable);
    const cc_token_range specifiers = {
        statement.end ? statement.first : cc_ast_get_range(ast, variable).first, name_token};
    const bool is_static =
        !context->is_in_function || cc_clang.Cursor_getStorageClass(variable) == CX_SC_Static;
    const uint32_t first_site = ast->sites->len;
    cc_scan_context inner = *context;
    inner.is_constant |= cc_has_specifier(ast, specifiers, "constexpr constinit");
    if (ast->preprocessed->is_cxx) {
        scan_cxx_variable(inner, variable, is_static || cc_has_specifier(ast, specifiers, "thread_local"));
    } else if (is_static) {
        const bool is_assignable =
            add_static_variable(context, variable, cc_ast_get_range(ast, initializer), statement);
        const cc_slot slot = {.kind = CC_SLOT_STATIC_INITIALIZER,
                              .is_speculative = true,
                              .variable_index = ast->static_variables->len - 1};
        scan_c_initializer(&inner, initializer, slot, is_assignable ? ast->tokens[name_token].text : nullptr);
    } else {
        const bool is_deduced = cc_has_specifier(ast, specifiers, "auto __auto_type");
        scan_c_initializer(&inner, initializer,
                           (cc_slot){.kind = CC_SLOT_VALUE, .requires_same_type = is_deduced}, nullptr);
    }
    sample_sites(ast->sites, first_site);
}

void cc_scan_default_initializer(const cc_scan_context *context, CXCursor declaration) {
    cc_ast_sites *ast = context->ast;
    g_autoptr(GArray) children = cc_clang_get_children(declaration);
    if (!ast->preprocessed->is_cxx || !children->len)
        return;
    const CXCursor initializer = cc_get_cursor(children, children->len - 1);
    const cc_token_range range = cc_ast_get_range(ast, initializer);
    const uint32_t name_token = cc_ast_get_name_token(ast, declaration);
    // The last child may also be a template argument, an array size or the width of a bit-field.
    if (!cc_clang.isExpression(initializer.kind) || range.end <= name_token ||
        !cc_ast_has_same_brackets(ast, range.first, name_token) || cc_ast_is_token(ast, range.first - 1, ":"))
        return;
    cc_scan_context inner = *context;
    inner.is_speculative = true; // a constexpr constructor or call evaluates `initializer`
    inner.function_id = name_token;
    const uint32_t first_site = ast->sites->len;
    cc_scan_cxx_initializer(&inner, initializer, name_token);
    sample_sites(ast->sites, first_site);
}
