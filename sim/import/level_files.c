// Finds level files, and dispatches each to the reader of its format.
#include "sim/import/level_files.h"

#include "sim/import/formats/document.h"
#include "sim/import/formats/formats.h"
#include "sim/import/formats/json_grid.h"
#include "sim/import/legend.h"

#include <glob.h>
#include <string.h>

#define DOCUMENT_EXTENSIONS "tmx tmj ldtk json xml"
#define PART_EXTENSIONS "tsx tsj tx tj ldtkl ogmo tiled-project"

typedef enum file_type : uint8_t {
    FILE_TEXT_MAP,
    FILE_DOCUMENT,
    FILE_CHARPAD,
    FILE_CSV,
    FILE_RAW,
    FILE_PNG
} file_type;

static bool has_extension(const char *path, const char *extensions) {
    g_auto(GStrv) list = cc_split_tokens(extensions, "");
    const char *dot = strrchr(path, '.');
    return dot && cc_token_find((const char *const *)list, dot + 1) >= 0;
}

static bool is_binary(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)bytes[i] < ' ' && !g_ascii_isspace(bytes[i]))
            return true;
    return false;
}

// The extension takes precedence over the contents, because a text map's glyphs can resemble any format.
static file_type detect_file_type(const char *path, const char *bytes, size_t size, const cc_legend *legend) {
    const char *text = bytes + cc_get_bom_length(bytes);
    text += strspn(text, " \t\r\n");
    const size_t number_length = strspn(text, "0123456789,-\t ");
    if (has_extension(path, "bin raw prg dat"))
        return FILE_RAW;
    if (has_extension(path, "png") || g_str_has_prefix(bytes, "\x89PNG"))
        return FILE_PNG;
    if (has_extension(path, "ctm") || (g_str_has_prefix(bytes, "CTM") && is_binary(bytes, size)))
        return FILE_CHARPAD;
    if (has_extension(path, DOCUMENT_EXTENSIONS " " PART_EXTENSIONS) || g_str_has_prefix(text, "<?xml") ||
        g_str_has_prefix(text, "<map ") || (*text == '{' && text[1 + strspn(text + 1, " \t\r\n")] == '"') ||
        (*text == '[' && legend->last_entries[CC_KEY_GRID] && !has_extension(path, "map")))
        return FILE_DOCUMENT;
    if (has_extension(path, "csv tsv") ||
        (strcspn(text, ",\t") < number_length && strchr("\r\n", text[number_length])))
        return FILE_CSV;
    const bool is_utf16 = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
    if (legend->width ? is_binary(bytes, size) || !strpbrk(bytes, "\r\n")
                      : !is_utf16 && memchr(bytes, 0, size))
        return FILE_RAW;
    return FILE_TEXT_MAP;
}

// Returns the format of the editor's document `root`, or CC_FORMAT_JSON_GRID for any other document. For an
// editor's auxiliary file, sets `*description` to its file type and the file to pass instead.
static cc_level_format detect_document_format(const json_t *root, const char **description) {
    const char *type = cc_json_get_string(root, "type");
    const json_t *layers = json_object_get(root, "layers");
    *description = nullptr;
    if (cc_token_equals(type, "tileset") || cc_token_equals(type, "template") ||
        json_object_get(root, "tilecount"))
        *description = "a Tiled tileset or template; name the map that uses it";
    else if (json_object_get(root, "layerInstances"))
        *description = "one level of an LDtk project; name the project, and the level with --level";
    else if (json_object_get(root, "levelPaths"))
        *description = "an Ogmo project; name its levels";
    else if (json_object_get(root, "defs") || json_object_get(root, "jsonVersion"))
        return CC_FORMAT_LDTK;
    else if (json_object_get(root, "ogmoVersion") || json_object_get(json_array_get(layers, 0), "_eid"))
        return CC_FORMAT_OGMO;
    else if ((cc_token_equals(type, "map") || layers) &&
             (json_object_get(root, "tilewidth") || json_object_get(root, "orientation")))
        return CC_FORMAT_TILED;
    return CC_FORMAT_JSON_GRID;
}

static bool fail_unknown_document(const char *path, const json_t *root, GError **error) {
    g_autoptr(GString) grids = g_string_new(nullptr);
    cc_append_json_grid_paths(grids, root);
    return cc_fail_at(
        error, path, 1, "this is not a Tiled map, an LDtk project or an Ogmo 3 level%s%s",
        grids->len ? ". To read one of its grids, add one of these lines under [legend] in clipcheck.ini, or "
                     "pass it with --legend:"
                   : "",
        grids->str);
}

static bool read_document(cc_source_file *file, const char *bytes, size_t size, const cc_legend *legend,
                          GError **error) {
    g_autoptr(json_t) root = cc_document_parse(bytes, size, file->path, error);
    if (!root)
        return false;
    const char *description = nullptr;
    const cc_level_format format = detect_document_format(root, &description);
    const cc_ini_entry *grid = legend->last_entries[CC_KEY_GRID];
    const cc_ini_entry *project = legend->last_entries[CC_KEY_TILED_PROJECT];
    // An explicit path overrides detection, since a game's own format can resemble an editor's.
    if (grid && (format == CC_FORMAT_JSON_GRID || cc_json_has_grid(root, grid->value)))
        return cc_read_json_grid(file, root, grid->value, legend->width, error);
    if (description)
        return cc_fail_at(error, file->path, 1, "this is %s", description);
    if (format == CC_FORMAT_JSON_GRID)
        return fail_unknown_document(file->path, root, error);
    if (format != CC_FORMAT_TILED)
        return (format == CC_FORMAT_LDTK ? cc_read_ldtk : cc_read_ogmo)(file, root, error);
    g_autofree char *project_path = project ? cc_path_resolve(project->file, project->value) : nullptr;
    return cc_read_tiled(file, root, project_path, error);
}

static bool read_source(cc_source_file *file, file_type type, const char *bytes, size_t size,
                        const cc_legend *legend, GError **error) {
    if (type == FILE_DOCUMENT)
        return read_document(file, bytes, size, legend, error);
    if (type == FILE_RAW)
        return cc_read_raw(file, (const uint8_t *)bytes, size, legend->width, legend->header_size, error);
    if (type != FILE_CSV)
        return (type == FILE_PNG ? cc_read_png : cc_read_charpad)(file, (const uint8_t *)bytes, size, error);
    g_autofree char *text = cc_text_decode(bytes, size, file->path, error);
    return text && cc_read_csv(file, text, legend->width, error);
}

// Parses `file` and calls `visit`. The caller sets its `path`, `name` and `is_one_of_several`.
static bool visit_file(cc_level_file file, const cc_level_options *options, cc_level_file_visitor *visit,
                       void *context, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(file.path, &size, error);
    g_auto(cc_legend) legend = {};
    if (!bytes ||
        !cc_legend_init(&legend, options->project, options->command_line, file.path, nullptr, error))
        return false;
    if (legend.skip)
        return true;
    const file_type type = detect_file_type(file.path, bytes, size, &legend);
    if (type == FILE_TEXT_MAP) {
        g_autofree char *text = cc_text_decode(bytes, size, file.path, error);
        file.text = text;
        return file.text && visit(context, &file, error);
    }
    g_autoptr(cc_source_file) source = file.source = cc_source_file_new(file.path);
    if (!read_source(source, type, bytes, size, &legend, error))
        return false;
    g_clear_pointer(&bytes, g_free);
    for (uint32_t i = 0; legend.tile_w && i < source->levels->len; i++) {
        cc_source_level *level = source->levels->pdata[i];
        if (!level->has_layer_grids)
            cc_source_set_cell_size(level, legend.tile_w, legend.tile_h);
    }
    return visit(context, &file, error);
}

bool cc_level_path_is_companion(const char *path, const cc_level_options *options) {
    if (has_extension(path,
                      PART_EXTENSIONS " world tiled-session gif jpg jpeg bmp aseprite joy finding ini md"))
        return true;
    if (!has_extension(path, "png json xml"))
        return false;
    g_auto(cc_legend) legend = {};
    if (!cc_legend_init(&legend, options->project, options->command_line, path, nullptr, nullptr))
        return false; // reading it as a level reports the error
    if (has_extension(path, "png"))
        return !legend.last_entries[CC_KEY_COLOR];
    g_autoptr(json_t) root = cc_document_read(path, "file", nullptr);
    const cc_ini_entry *grid = legend.last_entries[CC_KEY_GRID];
    const char *description = nullptr;
    if (!root || detect_document_format(root, &description) != CC_FORMAT_JSON_GRID)
        return false;
    // A file with a grid at a different path is also a level, so that reading it reports the incorrect `grid`
    // path.
    g_autoptr(GString) other_grids = g_string_new(nullptr);
    if (grid && !description)
        cc_append_json_grid_paths(other_grids, root);
    return !grid || !(other_grids->len || cc_json_has_grid(root, grid->value));
}

// Returns true if `text` consists mostly of rows of glyphs or of ids. It need not be a valid level.
static bool resembles_grid(const char *text) {
    g_auto(cc_lines) lines = cc_lines_open(text, "", 1);
    uint32_t line_count = 0;
    uint32_t row_count = 0;
    for (const char *line; (line = cc_lines_next(&lines)); line_count++) {
        size_t glyph_count = 0;
        for (const char *c = line; *c; c++)
            glyph_count += strchr(".#W=@", *c) != nullptr;
        const bool is_glyph_row = !strpbrk(line, " \t") && 2 * glyph_count > strlen(line) && glyph_count > 1;
        const bool is_id_row = strpbrk(line, ",\t") && !line[strspn(line, "0123456789-,\t ")];
        row_count += is_glyph_row || is_id_row;
    }
    return row_count >= 2 && 2 * row_count >= line_count;
}

// Returns true if the directory entry `path` is a level file. A file with an unknown extension is classified
// by its contents, so that no level is skipped.
static bool is_level_file(const char *path, const cc_level_options *options) {
    if (cc_level_path_is_companion(path, options) || g_str_has_suffix(path, "~") ||
        has_extension(path, "bak orig old tmp"))
        return false;
    if (has_extension(path, "map ctm csv bin raw png " DOCUMENT_EXTENSIONS))
        return true;
    g_auto(cc_legend) legend = {};
    if (!cc_legend_init(&legend, options->project, options->command_line, path, nullptr, nullptr) ||
        has_extension(path, "prg dat"))
        return legend.width > 0;
    size_t size = 0;
    g_autofree char *bytes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? cc_file_read(path, &size, nullptr) : nullptr;
    if (!bytes || is_binary(bytes, size))
        return bytes && g_str_has_prefix(bytes, "CTM");
    if (detect_file_type(path, bytes, size, &legend) != FILE_DOCUMENT)
        return resembles_grid(bytes + cc_get_bom_length(bytes));
    g_autoptr(json_t) root = cc_document_parse(bytes, size, path, nullptr);
    const char *description = nullptr;
    return root && detect_document_format(root, &description) != CC_FORMAT_JSON_GRID;
}

static void add_directory(const char *directory, const cc_level_options *options, GPtrArray *paths) {
    g_auto(GStrv) names = cc_directory_list(directory, "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, nullptr);
        g_autofree char *results_path = g_build_filename(path, "results.json", nullptr);
        if (**name == '.' || g_str_equal(*name, "clipcheck-out") ||
            g_file_test(results_path, G_FILE_TEST_EXISTS))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_directory(path, options, paths);
        else if (is_level_file(path, options))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

void cc_collect_level_paths(const char *path, const cc_level_options *options, GPtrArray *paths) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        add_directory(path, options, paths);
    else if (!cc_level_path_is_companion(path, options))
        g_ptr_array_add(paths, g_strdup(path));
}

static void add_glob_matches(const char *pattern, const cc_level_options *options, GPtrArray *paths) {
    glob_t matches = {};
    const bool has_matches = glob(pattern, 0, nullptr, &matches) == 0;
    for (size_t i = 0; has_matches && i < matches.gl_pathc; i++)
        cc_collect_level_paths(matches.gl_pathv[i], options, paths);
    globfree(&matches);
}

bool cc_visit_level_files(const char *argument, const cc_level_options *options, cc_level_file_visitor *visit,
                          void *context, GError **error) {
    const bool exists = g_file_test(argument, G_FILE_TEST_EXISTS);
    const char *separator = exists ? nullptr : strrchr(argument, '#');
    g_autofree char *path = separator ? g_strndup(argument, (size_t)(separator - argument)) : nullptr;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return visit_file((cc_level_file){.path = path, .name = separator + 1}, options, visit, context,
                          error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(argument, G_FILE_TEST_IS_DIR))
        add_directory(argument, options, paths);
    else if (!exists && strpbrk(argument, "*?["))
        add_glob_matches(argument, options, paths);
    else
        g_ptr_array_add(paths, g_strdup(argument));
    for (uint32_t i = 0; i < paths->len; i++)
        if (!visit_file((cc_level_file){paths->pdata[i], options->name, .is_one_of_several = paths->len > 1},
                        options, visit, context, error))
            return false;
    return paths->len ||
           cc_fail(error,
                   "%s: no level file is there (.map, .tmx, .tmj, .ldtk, .json, .ctm, .csv, .bin; a .png "
                   "needs a 'color' line in the legend, and other JSON a 'grid' line)",
                   argument);
}
