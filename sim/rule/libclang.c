// Loads libclang on demand, and wraps the calls that need cleanup.
#include "sim/rule/libclang.h"

#include "sim/support/dynamic_library.h"
#include "sim/support/toolchain.h"

#include <string.h>

// The file name under which libclang parses in-memory source text.
static const char unit_name[] = "clipcheck-translation-unit";

struct cc_clang cc_clang;
static CXIndex clang_index;

char *cc_clang_consume_string(CXString string) {
    char *copy = g_strdup(cc_clang.getCString(string));
    cc_clang.disposeString(string);
    return copy;
}

bool cc_clang_open(GError **error) {
    if (clang_index)
        return true;
#define LIST_SYMBOL(name) {"clang_" #name, &cc_clang.name},
    static const cc_dynamic_symbol symbols[] = {CC_CLANG_FUNCTIONS(LIST_SYMBOL)};
    const char *custom_path = g_getenv("CLIPCHECK_LIBCLANG");
    const char *path = custom_path ? custom_path : CC_LIBCLANG;
    if (!cc_dynamic_library_load(path, CC_LIBCLANG_PACKAGE, symbols, G_N_ELEMENTS(symbols), error))
        return false;
    // Another version would parse a different dialect from the one that the compiler accepts.
    g_autofree char *version = cc_clang_consume_string(cc_clang.getClangVersion());
    if (!strstr(version, "version " CC_LLVM_VERSION "."))
        return cc_fail(error,
                       "%s is '%s', but the compiler is " CC_CLANG
                       "; set CLIPCHECK_LIBCLANG to the path of libclang " CC_LLVM_VERSION,
                       path, version);
    clang_index = cc_clang.createIndex(0, 0);
    return true;
}

static CXTranslationUnit parse_unit(const char *path, const char *const *flags, struct CXUnsavedFile *text) {
    return cc_clang.parseTranslationUnit(clang_index, path, flags, (int)g_strv_length((char **)flags), text,
                                         text ? 1 : 0, CXTranslationUnit_KeepGoing);
}

CXTranslationUnit cc_clang_parse(const GString *text, const char *const *flags) {
    return parse_unit(unit_name, flags, &(struct CXUnsavedFile){unit_name, text->str, text->len});
}

CXTranslationUnit cc_clang_parse_file(const char *path, const char *const *flags) {
    return parse_unit(path, flags, nullptr);
}

static char *format_diagnostic(CXDiagnostic diagnostic) {
    CXString file_name;
    unsigned line = 0;
    cc_clang.getPresumedLocation(cc_clang.getDiagnosticLocation(diagnostic), &file_name, &line, nullptr);
    g_autofree char *path = cc_clang_consume_string(file_name);
    g_autofree char *message = cc_clang_consume_string(cc_clang.getDiagnosticSpelling(diagnostic));
    return line ? g_strdup_printf("%s:%u: %s", path, line, message) : g_steal_pointer(&message);
}

char *cc_clang_format_first_error(CXTranslationUnit unit) {
    char *text = nullptr;
    for (uint32_t i = 0; !text && i < cc_clang.getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = cc_clang.getDiagnostic(unit, i);
        if (cc_clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            text = format_diagnostic(diagnostic);
        cc_clang.disposeDiagnostic(diagnostic);
    }
    return text;
}

uint32_t cc_clang_get_offset(CXSourceLocation location) {
    CXFile file = nullptr;
    unsigned offset = 0;
    cc_clang.getFileLocation(location, &file, nullptr, nullptr, &offset);
    const CXString name = cc_clang.getFileName(file);
    const bool is_in_unit = file && g_str_equal(cc_clang.getCString(name), unit_name);
    cc_clang.disposeString(name);
    return is_in_unit ? offset : UINT32_MAX;
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor, CXClientData children) {
    g_array_append_val((GArray *)children, child);
    return CXChildVisit_Continue;
}

GArray *cc_clang_get_children(CXCursor cursor) {
    GArray *children = g_array_new(false, false, sizeof(CXCursor));
    cc_clang.visitChildren(cursor, collect_child, children);
    return children;
}

CXType cc_clang_get_type(CXCursor cursor) {
    return cc_clang.getCanonicalType(cc_clang.getCursorType(cursor));
}
