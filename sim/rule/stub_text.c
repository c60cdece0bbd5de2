// Writes a stub definition for a declaration in C or C++.
#include "sim/rule/stub_text.h"

#include <string.h>

constexpr int32_t STUB_ARRAY_LENGTH = 256;

char *cc_get_qualified_name(CXCursor declaration) {
    GString *name = g_string_new(nullptr);
    for (CXCursor scope = declaration; cc_clang.isDeclaration(scope.kind);
         scope = cc_clang.getCursorSemanticParent(scope)) {
        g_autofree char *part = cc_clang_consume_string(cc_clang.getCursorSpelling(scope));
        if (*part && name->len)
            g_string_prepend(name, "::");
        g_string_prepend(name, part);
    }
    return g_string_free(name, false);
}

// Returns a spelling of `type` that a name can follow. In C++ it is fully qualified, so it is valid in any
// scope.
static char *format_type(CXType type, cc_language language) {
    const CXType resolved = language == CC_LANGUAGE_CXX ? cc_clang.getCanonicalType(type) : type;
    g_autofree char *spelling = cc_clang_consume_string(cc_clang.getTypeSpelling(resolved));
    return strpbrk(spelling, "([") ? g_strdup_printf("__typeof__(%s)", spelling) : g_steal_pointer(&spelling);
}

static void append_variable(GString *stub, CXCursor variable, const char *name, cc_language language) {
    const CXType type = cc_clang.getCursorType(variable);
    const bool has_unknown_length = type.kind == CXType_IncompleteArray;
    g_autofree char *spelling =
        format_type(has_unknown_length ? cc_clang.getArrayElementType(type) : type, language);
    g_string_append_printf(stub, "%s %s", spelling, name);
    if (has_unknown_length)
        g_string_append_printf(stub, "[%d /* the real length */]", STUB_ARRAY_LENGTH);
    g_string_append(stub, language == CC_LANGUAGE_CXX ? "{};" : ";");
}

// A C function with no prototype takes the parameters of its caller.
static void append_parameters(GString *stub, CXCursor function, cc_language language) {
    const int32_t count = cc_clang.Cursor_getNumArguments(function);
    const bool has_prototype = cc_clang_get_type(function).kind == CXType_FunctionProto;
    g_string_append_c(stub, '(');
    for (int32_t i = 0; i < count; i++) {
        const CXCursor parameter = cc_clang.Cursor_getArgument(function, (unsigned)i);
        g_autofree char *type = format_type(cc_clang.getCursorType(parameter), language);
        g_autofree char *name = cc_clang_consume_string(cc_clang.getCursorSpelling(parameter));
        g_autofree char *generated_name = g_strdup_printf("argument%d", i + 1);
        g_string_append_printf(stub, "%s%s%s%s", i ? ", " : "", type, g_str_has_suffix(type, "*") ? "" : " ",
                               *name ? name : generated_name);
    }
    if (has_prototype && cc_clang.Cursor_isVariadic(function))
        g_string_append(stub, count ? ", ..." : "...");
    else if (has_prototype && !count && language == CC_LANGUAGE_C)
        g_string_append(stub, "void");
    g_string_append_c(stub, ')');
}

static void append_body(GString *stub, CXType result, cc_language language) {
    const enum CXTypeKind kind = cc_clang.getCanonicalType(result).kind;
    g_autofree char *type = format_type(cc_clang.getNonReferenceType(result), language);
    if (kind == CXType_Void)
        g_string_append(stub, " {}");
    else if (kind == CXType_LValueReference)
        g_string_append_printf(stub, " { static %s value{}; return value; }", type);
    else if (language == CC_LANGUAGE_CXX)
        g_string_append(stub, " { return {}; }");
    else if (kind == CXType_Record)
        g_string_append_printf(stub, " { return (%s){0}; }", type);
    else
        g_string_append(stub, " { return 0; }");
}

static void append_function(GString *stub, CXCursor function, const char *name, cc_language language) {
    const CXType result = cc_clang.getCursorResultType(function);
    if (function.kind == CXCursor_FunctionDecl || function.kind == CXCursor_CXXMethod) {
        g_autofree char *type = format_type(result, language);
        g_string_append_printf(stub, "%s%s", type, g_str_has_suffix(type, "*") ? "" : " ");
    }
    g_string_append(stub, name);
    append_parameters(stub, function, language);
    if (cc_clang.CXXMethod_isConst(function))
        g_string_append(stub, " const");
    const int exceptions = cc_clang.getCursorExceptionSpecificationType(function);
    if (exceptions == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
        exceptions == CXCursor_ExceptionSpecificationKind_DynamicNone)
        g_string_append(stub, " noexcept");
    append_body(stub, result, language);
}

char *cc_format_stub(CXCursor declaration, cc_language language) {
    GString *stub = g_string_new(nullptr);
    g_autofree char *name = cc_get_qualified_name(declaration);
    (declaration.kind == CXCursor_VarDecl ? append_variable : append_function)(stub, declaration, name,
                                                                               language);
    return g_string_free(stub, false);
}
