// Typed lists and string maps.
#include "reports/model/values.h"

#include "sim/support/text.h"

void *cc_list_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = MAX(2 * count, 4);
    return g_realloc_n(items, *capacity, item_size);
}

void cc_string_list_add(cc_string_list *list, const char *text) {
    cc_list_append(list, g_strdup(text));
}

static cc_string_pair *find_pair(const cc_string_map *map, const char *key) {
    CC_FOR_EACH (pair, map)
        if (g_str_equal(pair->key, key))
            return pair;
    return nullptr;
}

const char *cc_string_map_get(const cc_string_map *map, const char *key) {
    const cc_string_pair *pair = find_pair(map, key);
    return pair ? pair->value : nullptr;
}

void cc_string_map_set(cc_string_map *map, const char *key, const char *value) {
    if (!value)
        return;
    cc_string_pair *pair = find_pair(map, key);
    if (pair)
        cc_replace_string(&pair->value, g_strdup(value));
    else
        cc_list_append(map, (cc_string_pair){g_strdup(key), g_strdup(value)});
}

void cc_string_map_clear(cc_string_map *map) {
    CC_FOR_EACH (pair, map) {
        g_free(pair->key);
        g_free(pair->value);
    }
    g_free(map->items);
    *map = (cc_string_map){};
}
