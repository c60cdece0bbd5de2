// Finds the mutation sites and the slots in the initializers of variables.
#pragma once

#include "suite/mutate/sites/expression_scan.h"

/// Scans the declaration of `variable`. `statement` is the declaration statement that contains it, or an
/// empty range outside a function and in a condition.
void cc_scan_variable(const cc_scan_context *context, CXCursor variable, cc_token_range statement);

/// Scans the default initializer of a C++ data member or parameter, if `declaration` has one.
void cc_scan_default_initializer(const cc_scan_context *context, CXCursor declaration);

/// Returns whether one of the `keywords`, which are separated by spaces, is among the tokens of `specifiers`.
bool cc_has_specifier(const cc_ast_sites *ast, cc_token_range specifiers, const char *keywords);
