// Classifies the symbols that a compiled rule imports from other libraries.
#pragma once

/// Returns true if every import of `library` is a function for mathematics, strings, memory or printing. Such
/// a rule cannot have the kernel write to its memory, or install a signal handler. `handle` is from dlopen.
bool cc_has_only_pure_imports(const char *library, void *handle);
