// Growable lists of owned strings, such as command lines and cache recipes.
#pragma once

#include <glib.h>

/// Returns an array that frees its strings and is always nullptr-terminated.
static inline GPtrArray *cc_strings_new(void) {
    return g_ptr_array_new_null_terminated(1, g_free, true);
}

/// Appends copies of the strings of a nullptr-terminated vector to `strings`. The vector may itself be
/// nullptr.
static inline void cc_strings_append_all(GPtrArray *strings, const char *const *vector) {
    for (; vector && *vector; vector++)
        g_ptr_array_add(strings, g_strdup(*vector));
}

/// Appends copies of the variadic arguments to `strings`, up to the first argument that is nullptr.
#define cc_strings_append(strings, ...)                                                                      \
    cc_strings_append_all(strings, (const char *const[]){__VA_ARGS__, nullptr})

static inline void cc_strings_append_array(GPtrArray *strings, const GPtrArray *source) {
    for (guint i = 0; i < source->len; i++)
        g_ptr_array_add(strings, g_strdup(source->pdata[i]));
}

/// Returns `strings` as an argument vector. `strings` must have been created by cc_strings_new.
static inline const char *const *cc_strings_get_argv(const GPtrArray *strings) {
    return (const char *const *)strings->pdata;
}

static inline int cc_compare_string_elements(const void *a, const void *b) {
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

static inline void cc_strings_sort(GPtrArray *strings) {
    g_ptr_array_sort(strings, cc_compare_string_elements);
}

/// A GCompareDataFunc for the string keys of a GTree.
static inline int cc_compare_string_keys(const void *a, const void *b, void *) {
    return g_strcmp0(a, b);
}
