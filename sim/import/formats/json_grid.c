// Evaluates grid paths, and lists the grid paths in a document.
#include "sim/import/formats/json_grid.h"

#include "sim/import/formats/document.h"
#include "sim/import/formats/json_cells.h"

#include <string.h>

typedef struct path_match {
    const json_t *value, *parent;
    char *name; // the keys and indices that the wildcards matched, joined by '/'; nullptr without wildcards
} path_match;

static void clear_match(void *match) {
    g_free(((path_match *)match)->name);
}

// Splits a path at '.', '/' and '[', except inside brackets. A leading "$" and quotes around a key are
// dropped.
static GPtrArray *split_path(const char *path) {
    GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
    for (const char *c = path + (*path == '$' && strchr(".[", path[1])); *c;) {
        const bool is_bracketed = *c == '[';
        c += is_bracketed;
        const size_t length = strcspn(c, is_bracketed ? "]" : "./[");
        g_autoptr(GString) step = g_string_new_len(c, (gssize)length);
        g_string_replace(step, "\"", "", 0);
        g_string_replace(step, "'", "", 0);
        if (length)
            g_ptr_array_add(steps, g_strdup(g_strstrip(step->str)));
        c += length + (c[length] && c[length] != '[');
    }
    return steps;
}

static const json_t *select_child(const json_t *node, const char *step) {
    int32_t index = 0;
    if (!json_is_array(node))
        return json_object_get(node, step);
    if (cc_token_parse_int(step, 0, INT32_MAX, &index))
        return json_array_get(node, (size_t)index);
    g_auto(GStrv) sides = g_strsplit(step, "=", 2);
    for (size_t i = 0; sides[0] && sides[1] && i < json_array_size(node); i++) {
        const json_t *member = json_object_get(json_array_get(node, i), g_strstrip(sides[0]));
        if (cc_token_equals(json_string_value(member), g_strstrip(sides[1])) ||
            (json_is_integer(member) && cc_token_parse_int(sides[1], INT32_MIN, INT32_MAX, &index) &&
             index == json_integer_value(member)))
            return json_array_get(node, i);
    }
    return nullptr;
}

static void add_wildcard_match(GArray *matches, const path_match *parent, const json_t *value,
                               const char *key) {
    const char *name = cc_json_get_string(value, "name");
    const path_match match = {value, parent->value,
                              g_strconcat(parent->name ? parent->name : "", parent->name ? "/" : "",
                                          name && json_is_array(parent->value) ? name : key, nullptr)};
    g_array_append_val(matches, match);
}

static void apply_step(const path_match *parent, const char *step, GArray *matches) {
    if (!g_str_equal(step, "*")) {
        const json_t *child = select_child(parent->value, step);
        if (child)
            g_array_append_vals(matches, &(path_match){child, parent->value, g_strdup(parent->name)}, 1);
        return;
    }
    size_t index = 0;
    const char *key = nullptr;
    const json_t *child = nullptr;
    json_array_foreach (parent->value, index, child) {
        g_autofree char *number = g_strdup_printf("%zu", index);
        add_wildcard_match(matches, parent, child, number);
    }
    json_object_foreach ((json_t *)parent->value, key, child)
        add_wildcard_match(matches, parent, child, key);
}

static GArray *create_matches(void) {
    GArray *matches = g_array_new(false, false, sizeof(path_match));
    g_array_set_clear_func(matches, clear_match);
    return matches;
}

static GArray *evaluate_path(const json_t *root, const char *path) {
    g_autoptr(GPtrArray) steps = split_path(path);
    GArray *matches = g_array_append_vals(create_matches(), &(path_match){.value = root}, 1);
    for (uint32_t i = 0; i < steps->len; i++) {
        g_autoptr(GArray) parents = matches;
        matches = create_matches();
        for (uint32_t k = 0; k < parents->len; k++)
            apply_step(&g_array_index(parents, path_match, k), steps->pdata[i], matches);
    }
    return matches;
}

bool cc_json_has_grid(const json_t *root, const char *grid_path) {
    g_autoptr(GArray) matches = evaluate_path(root, grid_path);
    return matches->len > 0;
}

static bool read_grid(cc_source_file *file, const path_match *match, int64_t width, GError **error) {
    const json_t *first = json_array_get(match->value, 0);
    if (!first)
        return cc_fail(error, "the value is not an array of cells or rows");
    if (!width && !json_is_array(first) &&
        !cc_document_read_integer(match->parent, "width", 0, CC_MAX_LEVEL_SIDE, &width, error))
        return false;
    // Strings are rows, unless they are shorter than a known row length.
    const bool has_rows =
        json_is_array(first) ||
        (json_is_string(first) && (!width || g_utf8_strlen(json_string_value(first), -1) == width));
    if (!has_rows && !width)
        return cc_fail(error,
                       "the array is flat; pass --width COLUMNS or add the legend line 'width = COLUMNS'");
    int64_t cell_px = 0;
    for (const char *const *key = (const char *const[]){"tilesize", "tileSize", "tile_size", nullptr}; *key;
         key++)
        if (json_is_integer(json_object_get(match->parent, *key)))
            cell_px = json_integer_value(json_object_get(match->parent, *key));
    cc_json_cells cells;
    if (!cc_decode_json_cells(file, match->value, has_rows ? 0 : width, nullptr, &cells, error))
        return false;
    cc_source_layer *layer = cc_source_add_grid(file, match->name, cells.values, cells.cols, cells.rows);
    layer->is_signed = cells.has_negative_id;
    layer->has_flip_flags = true;
    layer->own_tiles = cells.names;
    if (cell_px >= 1 && cell_px <= CC_MAX_TILE_SIDE)
        cc_source_set_cell_size(file->levels->pdata[file->levels->len - 1], (int32_t)cell_px,
                                (int32_t)cell_px);
    return true;
}

bool cc_read_json_grid(cc_source_file *file, const json_t *root, const char *grid_path, int32_t width,
                       GError **error) {
    file->format = CC_FORMAT_JSON_GRID;
    g_autoptr(GArray) matches = evaluate_path(root, grid_path);
    bool ok = matches->len || cc_fail(error, "the path selects nothing");
    for (uint32_t i = 0; ok && i < matches->len; i++)
        ok = read_grid(file, &g_array_index(matches, path_match, i), width, error);
    if (ok)
        return true;
    g_prefix_error(error, "%s: grid = %s: ", file->path, grid_path);
    g_autoptr(GString) paths = g_string_new(nullptr);
    cc_append_json_grid_paths(paths, root);
    if (error && paths->len && !file->levels->len)
        cc_replace_string(&(*error)->message,
                          g_strconcat((*error)->message, ". The file has:", paths->str, nullptr));
    return false;
}

// Appends a legend line if `array` has equally long rows, or is a long list of numbers.
static bool append_if_grid(GString *out, const json_t *array, const char *path) {
    constexpr size_t MIN_FLAT_CELLS = 9;
    const json_t *first = json_array_get(array, 0);
    const json_t *last = json_array_get(array, json_array_size(array) - 1);
    const size_t cols = json_is_string(first) ? json_string_length(first) : json_array_size(first);
    const json_t *cell = json_is_array(first) ? json_array_get(first, 0) : first;
    if (json_is_object(cell) || json_is_array(cell))
        return false;
    if (json_is_number(first) && json_array_size(array) >= MIN_FLAT_CELLS)
        g_string_append_printf(out, "\n  grid = %s ; %zu cells", path, json_array_size(array));
    else if (cols > 1 && first != last &&
             cols == (json_is_string(last) ? json_string_length(last) : json_array_size(last)))
        g_string_append_printf(out, "\n  grid = %s ; %zu x %zu cells", path, cols, json_array_size(array));
    else
        return false;
    return true;
}

static bool is_bare_key(const char *key) {
    return key && *key && !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_- ")];
}

// Searches `node`, whose path is `path`, until `*remaining` grids have been listed.
static void find_grids(GString *out, const json_t *node, GString *path, int32_t *remaining) {
    if (*remaining <= 0 || path->len > CC_MAX_NAME_BYTES)
        return;
    if (append_if_grid(out, node, path->len ? path->str : "$")) {
        --*remaining;
        return;
    }
    const size_t length = path->len;
    size_t index = 0;
    const char *key = nullptr;
    const json_t *child = nullptr;
    json_array_foreach (node, index, child) {
        const char *name = cc_json_get_string(child, "name");
        if (is_bare_key(name))
            g_string_append_printf(path, "[name=%s]", name);
        else
            g_string_append_printf(path, "[%zu]", index);
        find_grids(out, child, path, remaining);
        g_string_truncate(path, length);
    }
    json_object_foreach ((json_t *)node, key, child) {
        g_autofree char *escaped = g_strescape(key, nullptr);
        g_string_append_printf(path, !is_bare_key(key) ? "[\"%s\"]" : length ? ".%s" : "%s", escaped);
        find_grids(out, child, path, remaining);
        g_string_truncate(path, length);
    }
}

void cc_append_json_grid_paths(GString *out, const json_t *root) {
    g_autoptr(GString) path = g_string_new(nullptr);
    find_grids(out, root, path, &(int32_t){16});
}
