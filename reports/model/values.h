// The basic types of the model's structs: typed lists, optional values and string maps. A zero-initialized
// list is empty, and a zero-initialized optional value is absent.
#pragma once

#include "sim/process/property.h"

/// A growable array of `type`. `items` must be nullptr or allocated by g_malloc, so a caller can transfer
/// ownership of a buffer to the list.
#define CC_LIST(type)                                                                                        \
    struct {                                                                                                 \
        typeof(type) *items;                                                                                 \
        size_t count, capacity;                                                                              \
    }

/// Appends a value to the CC_LIST that `list` points to. May reallocate `items`.
#define cc_list_append(list, ...)                                                                            \
    do {                                                                                                     \
        auto appended_list = (list);                                                                         \
        const typeof(*appended_list->items) appended_item = __VA_ARGS__;                                     \
        appended_list->items = cc_list_grow(appended_list->items, appended_list->count,                      \
                                            &appended_list->capacity, sizeof appended_item);                 \
        appended_list->items[appended_list->count++] = appended_item;                                        \
    } while (false)

/// Initializes an empty CC_LIST with a shallow copy of the first `item_count` elements of `source`.
#define cc_list_assign(list, source, item_count)                                                             \
    ((list)->count = (item_count),                                                                           \
     (list)->items = g_memdup2(true ? (source) : (list)->items, (list)->count * sizeof *(list)->items))

/// Declares `item` as a pointer to each element of the CC_LIST that `list` points to, in order.
#define CC_FOR_EACH(item, list)                                                                              \
    for (typeof(*(list)->items) *(item) = (list)->items; (item) && (item) < (list)->items + (list)->count;   \
         (item)++)

/// Returns `items`, reallocated if needed to hold `count + 1` elements. Used by cc_list_append.
[[nodiscard]] void *cc_list_grow(void *items, size_t count, size_t *capacity, size_t item_size);

typedef CC_LIST(char *) cc_string_list;

/// Appends a copy of `text`.
void cc_string_list_add(cc_string_list *list, const char *text);

typedef struct cc_string_pair {
    char *key, *value;
} cc_string_pair;

/// A small map that keeps insertion order. It is serialized as a JSON object.
typedef CC_LIST(cc_string_pair) cc_string_map;

/// Returns the value of `key`, or nullptr.
const char *cc_string_map_get(const cc_string_map *map, const char *key);
/// Sets `key` to a copy of `value`. Does nothing if `value` is nullptr.
void cc_string_map_set(cc_string_map *map, const char *key, const char *value);
void cc_string_map_clear(cc_string_map *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_string_map, cc_string_map_clear)

// Optional values, whose JSON key is omitted unless `is_set`. `value` is 0 when `is_set` is false.
typedef struct cc_optional_int {
    bool is_set;
    int64_t value;
} cc_optional_int;

typedef struct cc_optional_bool {
    bool is_set;
    bool value;
} cc_optional_bool;

typedef struct cc_optional_double {
    bool is_set;
    double value;
} cc_optional_double;

typedef struct cc_optional_properties {
    bool is_set;
    cc_properties value;
} cc_optional_properties;

#define CC_OPTIONAL_INT(number) ((cc_optional_int){true, (int64_t)(number)})
#define CC_OPTIONAL_BOOL(flag) ((cc_optional_bool){true, (flag)})
#define CC_OPTIONAL_DOUBLE(number) ((cc_optional_double){true, (number)})
#define CC_OPTIONAL_PROPERTIES(set) ((cc_optional_properties){true, (set)})
