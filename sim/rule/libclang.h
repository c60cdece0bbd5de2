// Loads libclang on demand. Linking it would slow the start of every command.
#pragma once

#include "sim/support/error.h"

#include <clang-c/Index.h>

// clang-format off
#define CC_CLANG_FUNCTIONS(X)                                                                                \
    X(CXXMethod_isConst) X(CXXMethod_isPureVirtual) X(CXXMethod_isVirtual) X(Cursor_Evaluate)                \
    X(Cursor_getArgument) X(Cursor_getCXXManglings) X(Cursor_getMangling) X(Cursor_getNumArguments)          \
    X(Cursor_getStorageClass) X(Cursor_getVarDeclInitializer) X(Cursor_isAnonymous) X(Cursor_isNull)         \
    X(Cursor_isVariadic) X(EvalResult_dispose) X(EvalResult_getKind) X(Location_isInSystemHeader)            \
    X(createIndex) X(disposeDiagnostic) X(disposeString) X(disposeStringSet) X(disposeTranslationUnit)       \
    X(getArrayElementType) X(getArraySize) X(getCString) X(getCanonicalCursor) X(getCanonicalType)           \
    X(getChildDiagnostics) X(getClangVersion) X(getCursorExceptionSpecificationType) X(getCursorExtent)      \
    X(getCursorLocation) X(getCursorReferenced) X(getCursorResultType) X(getCursorSemanticParent)            \
    X(getCursorSpelling) X(getCursorType) X(getDiagnostic) X(getDiagnosticInSet) X(getDiagnosticLocation)    \
    X(getDiagnosticSeverity) X(getDiagnosticSpelling) X(getExpansionLocation) X(getFileLocation)             \
    X(getFileName) X(getNonReferenceType) X(getNumDiagnostics) X(getNumDiagnosticsInSet)                     \
    X(getPresumedLocation) X(getRangeEnd) X(getRangeStart) X(getTranslationUnitCursor)                       \
    X(getTypeDeclaration) X(getTypeSpelling) X(getUnqualifiedType) X(isConstQualifiedType)                   \
    X(isCursorDefinition) X(isDeclaration) X(isExpression) X(isStatement) X(parseTranslationUnit)            \
    X(visitChildren)
// clang-format on

/// libclang's functions, without the `clang_` prefix. cc_clang_open sets them.
extern struct cc_clang {
#define CC_CLANG_MEMBER(name) typeof(clang_##name) *(name);
    CC_CLANG_FUNCTIONS(CC_CLANG_MEMBER)
} cc_clang;

/// Loads libclang, unless it is already loaded. Fails if its major version differs from the compiler's.
[[nodiscard]] bool cc_clang_open(GError **error);

/// Parses `text` with the compiler options `flags`, which must include `-x LANGUAGE`. Syntax errors are
/// diagnostics of the returned unit, which the caller disposes of. Returns nullptr if `flags` are rejected.
CXTranslationUnit cc_clang_parse(const GString *text, const char *const *flags);

/// Like cc_clang_parse, for the file at `path`.
CXTranslationUnit cc_clang_parse_file(const char *path, const char *const *flags);

/// Returns the first error of `unit` as "FILE:LINE: MESSAGE", or nullptr if it has none.
[[nodiscard]] char *cc_clang_format_first_error(CXTranslationUnit unit);

/// Returns the byte offset of `location` in the parsed text, or UINT32_MAX if it is in another file.
uint32_t cc_clang_get_offset(CXSourceLocation location);

/// Returns the children of `cursor` as a new array of CXCursor.
[[nodiscard]] GArray *cc_clang_get_children(CXCursor cursor);

/// Returns the type of `cursor`, with typedefs resolved.
CXType cc_clang_get_type(CXCursor cursor);

/// Returns a copy of `string`, and disposes of the original.
[[nodiscard]] char *cc_clang_consume_string(CXString string);
