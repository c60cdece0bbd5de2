// Finds the mutation sites and the slots of expressions.
#pragma once

#include "suite/mutate/sites/ast_sites.h"

/// A lambda whose body has yet to be scanned.
typedef struct cc_pending_lambda {
    CXCursor cursor;
    const char *scope;
} cc_pending_lambda;

/// The context of the AST node that is being scanned. A nested context is a modified copy.
typedef struct cc_scan_context {
    cc_ast_sites *ast;
    GArray *pending_lambdas; // array of cc_pending_lambda
    const char *scope;       // name of the enclosing function or variable; see cc_site
    uint32_t function_id;    // id shared by the slots of one function; see cc_slot
    bool is_in_function;
    bool is_constant;        // the compiler evaluates the node, so it has sites but no slots
    bool is_speculative;     // the compiler may need the node's value as a constant; see cc_slot
    const char *static_name; // name of the last recorded C++ static variable, which the node initializes
} cc_scan_context;

/// Adds `slot` with the attributes of `context`, unless `context->is_constant` is set.
void cc_scan_add_slot(const cc_scan_context *context, cc_slot slot);

/// Adds the sites of `cursor` and its descendants. The body of a lambda is added to the pending lambdas.
void cc_scan_sites(const cc_scan_context *context, CXCursor cursor);

/// Adds the site that negates `condition`, unless an operator mutant already negates it.
void cc_scan_negation(const cc_scan_context *context, CXCursor condition);

/// Adds the sites of `cursor`, and makes `range` a slot of `kind`. If `cursor` contains a lambda, which must
/// not be duplicated, the operands of `cursor` become slots instead. Returns whether `cursor` contains a
/// lambda.
bool cc_scan_expression(const cc_scan_context *context, CXCursor cursor, cc_slot_kind kind,
                        cc_token_range range);

/// Adds the sites of the C++ `initializer` of the entity at `name_token`, and a slot for each operand of it.
void cc_scan_cxx_initializer(const cc_scan_context *context, CXCursor initializer, uint32_t name_token);

/// Returns whether `cursor` is an integer or Boolean literal, perhaps in parentheses.
bool cc_is_literal(CXCursor cursor);
