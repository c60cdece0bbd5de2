// The error message for a rule that used an undefined function or variable.
#include "sim/rule/stub_report.h"

#include "sim/rule/compiler.h"
#include "sim/rule/stub_text.h"

#include <string.h>

constexpr uint32_t MAX_LISTED_USERS = 3;

typedef struct missing_symbol {
    char **mangled_names; // a constructor or a destructor has several mangled names
    char *name, *stub;
    char *header; // the declaring header, or nullptr if declared in a source file
    cc_language language;
    GPtrArray *users;
    bool is_defined; // can be true for a virtual function whose vtable is missing
} missing_symbol;

typedef struct source_scan {
    char **undefined;   // mangled names of the undefined symbols
    GPtrArray *symbols; // array of missing_symbol
    const char *source;
    CXCursor user; // the function or the global that is being visited
} source_scan;

static void free_missing_symbol(void *pointer) {
    missing_symbol *symbol = pointer;
    g_strfreev(symbol->mangled_names);
    g_free(symbol->name);
    g_free(symbol->stub);
    g_free(symbol->header);
    g_ptr_array_unref(symbol->users);
    g_free(symbol);
}

static bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

// Members of templates cannot be mangled, and a function's locals are not symbols.
static bool has_symbol(CXCursor declaration) {
    if (!is_function(declaration) && declaration.kind != CXCursor_VarDecl)
        return false;
    for (CXCursor scope = cc_clang.getCursorSemanticParent(declaration); cc_clang.isDeclaration(scope.kind);
         scope = cc_clang.getCursorSemanticParent(scope))
        if (is_function(scope) || scope.kind == CXCursor_FunctionTemplate ||
            scope.kind == CXCursor_ClassTemplate || scope.kind == CXCursor_ClassTemplatePartialSpecialization)
            return false;
    return true;
}

static char **get_mangled_names(CXCursor declaration) {
    GPtrArray *names = cc_strings_new();
    if (declaration.kind == CXCursor_Constructor || declaration.kind == CXCursor_Destructor) {
        CXStringSet *set = cc_clang.Cursor_getCXXManglings(declaration);
        for (unsigned i = 0; set && i < set->Count; i++)
            cc_strings_append(names, cc_clang.getCString(set->Strings[i]));
        g_clear_pointer(&set, cc_clang.disposeStringSet);
    } else {
        g_ptr_array_add(names, cc_clang_consume_string(cc_clang.Cursor_getMangling(declaration)));
    }
    return (char **)g_ptr_array_free(names, false);
}

// A vtable is emitted with its class's first virtual function. `_ZTV4Door` belongs to `_ZN4Door4drawEv`.
static bool is_vtable_of(const char *vtable, const char *method) {
    if (!g_str_has_prefix(vtable, "_ZTV") || !g_str_has_prefix(method, "_ZN"))
        return false;
    const bool is_nested = vtable[4] == 'N';
    const char *class_name = vtable + 4 + is_nested;
    return strncmp(method + 3 + (method[3] == 'K'), class_name, strlen(class_name) - is_nested) == 0;
}

// Returns true if `mangled_names` contains `undefined`, or names a virtual function of the vtable
// `undefined`.
static bool supplies_symbol(char **mangled_names, bool is_virtual, const char *undefined) {
    const char *name = g_str_has_prefix(undefined, "__emutls_v.") ? strchr(undefined, '.') + 1 : undefined;
    return g_strv_contains((const char *const *)mangled_names, name) ||
           (is_virtual && *mangled_names && is_vtable_of(name, *mangled_names));
}

static char *get_location(CXCursor cursor, uint32_t *line) {
    CXFile file = nullptr;
    cc_clang.getExpansionLocation(cc_clang.getCursorLocation(cursor), &file, line, nullptr, nullptr);
    return file ? cc_clang_consume_string(cc_clang.getFileName(file)) : g_strdup("");
}

// Returns the entry of `scan->symbols` for `declaration`, adding one if necessary. Returns nullptr if
// `declaration` is not a missing symbol.
static missing_symbol *find_missing_symbol(source_scan *scan, CXCursor declaration) {
    g_auto(GStrv) mangled_names = has_symbol(declaration) ? get_mangled_names(declaration) : nullptr;
    const bool is_virtual =
        cc_clang.CXXMethod_isVirtual(declaration) && !cc_clang.CXXMethod_isPureVirtual(declaration);
    bool is_missing = false;
    for (char **name = scan->undefined; mangled_names && *name && !is_missing; name++)
        is_missing = supplies_symbol(mangled_names, is_virtual, *name);
    if (!is_missing)
        return nullptr;
    for (uint32_t i = 0; i < scan->symbols->len; i++)
        if (g_str_equal(*((missing_symbol *)scan->symbols->pdata[i])->mangled_names, *mangled_names))
            return scan->symbols->pdata[i];
    const cc_language language = cc_get_source_language(scan->source);
    g_autofree char *file = get_location(declaration, nullptr);
    const bool is_in_header =
        *file && !g_str_has_suffix(file, ".c") && cc_get_source_language(file) == CC_LANGUAGE_C;
    const missing_symbol symbol = {.mangled_names = g_steal_pointer(&mangled_names),
                                   .name = cc_get_qualified_name(declaration),
                                   .stub = cc_format_stub(declaration, language),
                                   .header = is_in_header ? g_steal_pointer(&file) : nullptr,
                                   .language = language,
                                   .users = cc_strings_new()};
    g_ptr_array_add(scan->symbols, g_memdup2(&symbol, sizeof symbol));
    return scan->symbols->pdata[scan->symbols->len - 1];
}

static void add_user(missing_symbol *symbol, CXCursor user, CXCursor reference) {
    g_autofree char *name = cc_get_qualified_name(user);
    g_autofree char *prefix = g_strconcat(name, " (", nullptr);
    for (uint32_t i = 0; i < symbol->users->len; i++)
        if (g_str_has_prefix(symbol->users->pdata[i], prefix))
            return;
    uint32_t line = 0;
    g_autofree char *file = get_location(reference, &line);
    g_ptr_array_add(symbol->users, g_strdup_printf("%s%s:%u)", prefix, file, line));
}

static enum CXChildVisitResult visit_cursor(CXCursor cursor, CXCursor, CXClientData data) {
    source_scan scan = *(source_scan *)data;
    if (cc_clang.Location_isInSystemHeader(cc_clang.getCursorLocation(cursor)) &&
        cc_clang.isDeclaration(cursor.kind))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_CallExpr) {
        missing_symbol *symbol = find_missing_symbol(&scan, cc_clang.getCursorReferenced(cursor));
        if (symbol)
            add_user(symbol, scan.user, cursor);
    } else if (cc_clang.isDeclaration(cursor.kind)) {
        missing_symbol *symbol = find_missing_symbol(&scan, cursor);
        if (symbol && cc_clang.CXXMethod_isVirtual(cursor))
            symbol->is_defined |= cc_clang.isCursorDefinition(cursor) != 0;
        if (is_function(cursor) || cursor.kind == CXCursor_FunctionTemplate || has_symbol(cursor))
            scan.user = cursor;
    }
    cc_clang.visitChildren(cursor, visit_cursor, &scan);
    return CXChildVisit_Continue;
}

static bool scan_sources(const char *rule_argument, source_scan *scan, GError **error) {
    g_autoptr(cc_rule_spec) spec = cc_rule_spec_read(rule_argument, error);
    cc_build build = {.spec = spec};
    if (!spec || !cc_build_resolve_standards(&build, error) || !cc_clang_open(error))
        return false;
    for (uint32_t i = 0; i < spec->sources->len; i++) {
        scan->source = spec->sources->pdata[i];
        g_autoptr(GPtrArray) flags = cc_strings_new();
        cc_compiler_append_flags(&build, cc_get_source_language(scan->source), flags);
        CXTranslationUnit unit = cc_clang_parse_file(scan->source, cc_strings_get_argv(flags));
        if (!unit)
            return cc_fail(error, "libclang cannot parse %s", scan->source);
        scan->user = cc_clang.getTranslationUnitCursor(unit);
        cc_clang.visitChildren(scan->user, visit_cursor, scan);
        cc_clang.disposeTranslationUnit(unit);
    }
    return true;
}

static const missing_symbol *find_supplier(const GPtrArray *symbols, const char *undefined) {
    for (uint32_t i = 0; i < symbols->len; i++) {
        const missing_symbol *symbol = symbols->pdata[i];
        if (supplies_symbol(symbol->mangled_names, true, undefined))
            return symbol;
    }
    return nullptr;
}

static void append_symbol_list(GString *report, const source_scan *scan) {
    for (uint32_t i = 0; i < scan->symbols->len; i++) {
        const missing_symbol *symbol = scan->symbols->pdata[i];
        g_string_append_printf(report, "  %s", symbol->name);
        for (uint32_t k = 0; k < MIN(symbol->users->len, MAX_LISTED_USERS); k++)
            g_string_append_printf(report, "%s%s", k ? ", " : ", used by ",
                                   (const char *)symbol->users->pdata[k]);
        if (symbol->users->len > MAX_LISTED_USERS)
            g_string_append_printf(report, " and %u more", symbol->users->len - MAX_LISTED_USERS);
        g_string_append_c(report, '\n');
    }
    for (char **name = scan->undefined; *name; name++)
        if (!find_supplier(scan->symbols, *name) &&
            !g_str_has_prefix(*name, "_ZTI")) // emitted with the vtable
            g_string_append_printf(report, "  %s\n", *name);
}

static void append_stubs(GString *report, const GPtrArray *symbols, cc_language language) {
    g_autoptr(GString) stubs = g_string_new(nullptr);
    g_autoptr(GPtrArray) headers = cc_strings_new();
    for (uint32_t i = 0; i < symbols->len; i++) {
        const missing_symbol *symbol = symbols->pdata[i];
        if (symbol->language != language)
            continue;
        g_string_append_printf(stubs, "\n    %s", symbol->stub);
        if (symbol->header &&
            !g_ptr_array_find_with_equal_func(headers, symbol->header, g_str_equal, nullptr))
            cc_strings_append(headers, symbol->header);
    }
    if (!stubs->len)
        return;
    g_autofree char *header_list = g_strjoinv(", ", (char **)headers->pdata);
    g_string_append_printf(report, "\nStubs in %s%s%s:\n%s\n", language == CC_LANGUAGE_CXX ? "C++" : "C",
                           headers->len ? ", for a file that includes " : "", header_list, stubs->str);
}

char *cc_format_stub_report(const char *rule_argument, char **names, const char *used) {
    g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func(free_missing_symbol);
    source_scan scan = {.undefined = names, .symbols = symbols};
    g_autoptr(GError) failure = nullptr;
    scan_sources(rule_argument, &scan, &failure);
    for (uint32_t i = symbols->len; i-- > 0;)
        if (((const missing_symbol *)symbols->pdata[i])->is_defined)
            g_ptr_array_remove_index(symbols, i);

    const missing_symbol *supplier = find_supplier(symbols, used);
    GString *report = g_string_new(nullptr);
    g_string_printf(
        report, "%s used %s%s, which no source defines. Its code refers to these undefined symbols:\n",
        rule_argument, g_str_has_prefix(used, "_ZTV") ? "a virtual function table that needs " : "",
        supplier ? supplier->name : used);
    append_symbol_list(report, &scan);
    g_string_append(report, "List the files that define them under 'sources'. For those that do not affect "
                            "movement, paste stubs at the end of the adapter.\n");
    for (cc_language language = 0; language < CC_LANGUAGE_COUNT; language++)
        append_stubs(report, symbols, language);
    if (failure)
        g_string_append_printf(report, "The stubs cannot be generated: %s", failure->message);
    return g_strchomp(g_string_free(report, false));
}
