// The mutation operators: the replacements that automatic mutants make for single tokens.
#pragma once

#include "sim/support/error.h"

/// The syntactic role of a token in its expression.
typedef enum cc_token_role : uint8_t {
    CC_ROLE_BINARY,  // a binary operator
    CC_ROLE_UNARY,   // a prefix or postfix operator
    CC_ROLE_INTEGER, // an integer literal
    CC_ROLE_NUMBER,  // a floating-point or character literal
    CC_ROLE_BOOLEAN, // `true` or `false`
} cc_token_role;

/// Receives the `kind` of a mutation, which is a string constant, and the token's new text.
typedef void (*cc_replacement_callback)(void *context, const char *kind, const char *replacement);

/// Calls `callback` for each mutation of `token` in `role`.
void cc_list_token_replacements(const char *token, cc_token_role role, cc_replacement_callback callback,
                                void *context);

/// Returns whether a mutation operator applies to `token` in `role`.
bool cc_has_token_replacement(const char *token, cc_token_role role);
