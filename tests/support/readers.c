// Passes arbitrary bytes to one of clipcheck's parsers, and checks that a round trip preserves any accepted
// input.
#include "tests/support/readers.h"

#include "reports/model/finding.h"
#include "sim/import/level_reader.h"
#include "sim/level/script.h"
#include "sim/level/text_map.h"
#include "sim/machine/symbols.h"
#include "sim/rule/contract.h"
#include "sim/rule/spec.h"
#include "suite/check/project.h"

#include <string.h>

enum { MAX_COMPARED_PX = 1 << 22, MAX_COMPARED_FRAMES = 10000 };

static void assert_round_trip(const cc_level *level) {
    if ((int64_t)cc_level_get_width_px(level) * cc_level_get_height_px(level) > MAX_COMPARED_PX)
        return;
    g_autofree char *text = cc_text_map_format(level);
    g_autoptr(GError) error = nullptr;
    g_autoptr(cc_level) reparsed = cc_text_map_parse(text, "reparsed", 1, nullptr, &error);
    g_assert_no_error(error);
    g_assert(reparsed->cols == level->cols && reparsed->rows == level->rows &&
             reparsed->tile_w == level->tile_w && reparsed->tile_h == level->tile_h &&
             reparsed->layer_count == level->layer_count);
    g_assert(reparsed->has_start == level->has_start && reparsed->start_x == level->start_x &&
             reparsed->start_y == level->start_y &&
             memcmp(reparsed->edges, level->edges, sizeof level->edges) == 0);
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        g_assert(memcmp(level->tiles[level->cells[i]].pixels, reparsed->tiles[reparsed->cells[i]].pixels,
                        (size_t)level->tile_w * (size_t)level->tile_h) == 0);
}

static bool try_level(const char *path, const char *bytes, size_t size, const cc_ini *legend,
                      GError **error) {
    g_autoptr(GPtrArray) levels = cc_levels_new();
    const bool is_written = cc_file_write_unsynced(path, bytes, (gssize)size, nullptr);
    g_assert(is_written);
    const bool ok = cc_levels_read(path, &(cc_level_options){.project = legend}, levels, error);
    for (uint32_t i = 0; i < levels->len; i++)
        assert_round_trip(levels->pdata[i]);
    return ok;
}

// The format is detected from the contents. A file that fails without a legend is retried with legends that
// reach more of the importer.
static bool read_level(const char *path, const char *bytes, size_t size, GError **error) {
    static const char *const settings[] = {"", "width = 4", "grid = maps[*].data"};
    bool ok = try_level(path, bytes, size, nullptr, error);
    for (size_t i = 0; !ok && i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *text = g_strconcat(
            "[legend]\ninclude = *\nother = solid\n2 = /\n3 = one-way\n4 = ground a ladder\nbits 8 = ^\n",
            settings[i], nullptr);
        g_autoptr(cc_ini) legend = cc_ini_parse(text, path, nullptr);
        g_clear_error(error);
        ok = try_level(path, bytes, size, legend, error);
    }
    return ok;
}

static bool read_script(const char *path, const char *text, GError **error) {
    g_auto(GStrv) buttons = cc_split_tokens("up down left right fire", "");
    g_auto(GStrv) counters = cc_split_tokens("apples", "");
    const cc_names names = {buttons, counters};
    g_autoptr(cc_script) script = cc_script_parse(text, path, 1, &names, error);
    if (!script || script->frame_count > MAX_COMPARED_FRAMES)
        return script != nullptr;
    g_autofree char *written = cc_script_format(script, script->frame_count, &names);
    g_autoptr(cc_script) reparsed = cc_script_parse(written, "reparsed", 1, &names, nullptr);
    g_assert(reparsed && reparsed->frame_count == script->frame_count &&
             reparsed->expectation_count == script->expectation_count);
    for (uint32_t i = 0; i < script->frame_count; i++)
        g_assert(reparsed->buttons[i] == script->buttons[i]);
    return true;
}

static bool read_finding(const char *path, const char *text, GError **error) {
    g_autoptr(cc_finding) finding = cc_finding_parse(text, path, error);
    if (!finding)
        return false;
    g_autofree char *written = cc_finding_format(finding);
    g_autoptr(cc_finding) reparsed = cc_finding_parse(written, "reparsed", nullptr);
    g_assert(reparsed && reparsed->alarm.property == finding->alarm.property &&
             reparsed->alarm.frames == finding->alarm.frames);
    g_free(cc_value_format_json(&cc_finding_schema, finding, CC_JSON_STORED));
    const char *level = finding->level.text;
    const char *script = finding->case_kind == CC_CASE_SCRIPT ? finding->input.text : nullptr;
    return (!level || try_level(path, level, strlen(level), nullptr, error)) &&
           (!script || read_script(path, script, error));
}

// Parses `text` as a project, a rule, a contract and a legend.
static bool read_ini(const char *directory, const char *text, GError **error) {
    static const char grid[] = "0,1,2,3\n4,5,6,-1\n";
    g_autofree char *path = g_build_filename(directory, "input.ini", nullptr);
    g_assert(cc_file_write_unsynced(path, text, -1, nullptr));
    g_autoptr(cc_rule_spec) spec = cc_rule_spec_read(path, nullptr);
    g_autoptr(cc_ini) ini = cc_ini_parse(text, path, nullptr);
    cc_contract_apply_ini(&(cc_contract){0}, ini, nullptr);
    g_autofree char *grid_path = g_build_filename(directory, "grid.csv", nullptr);
    try_level(grid_path, grid, strlen(grid), ini, nullptr);
    g_autoptr(cc_project) project = cc_project_read(path, spec ? nullptr : error);
    return spec || project;
}

static bool read_symbols(const char *path, const char *text, GError **error) {
    g_autoptr(cc_symbols) symbols = cc_symbols_new();
    if (!cc_symbols_parse(symbols, text, path, error))
        return false;
    int64_t value = 0;
    cc_symbols_find(symbols, "step", &value, nullptr);
    g_assert(*cc_symbols_describe_address(symbols, (uint16_t)(value + 3)).text == '$');
    return true;
}

// Returns true if the input could refer to a file outside its directory.
static bool may_escape(const char *reader, const char *bytes, size_t size) {
    const bool is_ini = g_str_equal(reader, "ini");
    for (size_t i = 0; (is_ini || g_str_equal(reader, "level")) && i < size; i++) {
        const bool is_slash = bytes[i] == '/' || bytes[i] == '\\';
        const bool in_document = i && strchr("\"'", bytes[i - 1]) && bytes[i + 1] != '>';
        if ((is_slash && (is_ini || in_document)) ||
            (bytes[i] == '.' && bytes[i + 1] == '.' && (is_ini || (i && strchr("\"'", bytes[i - 1])))))
            return true;
    }
    return false;
}

static bool read_text(const char *reader, const char *directory, const char *path, const char *text,
                      GError **error) {
    if (g_str_equal(reader, "script"))
        return read_script(path, text, error);
    if (g_str_equal(reader, "finding"))
        return read_finding(path, text, error);
    if (g_str_equal(reader, "ini"))
        return read_ini(directory, text, error);
    g_assert_cmpstr(reader, ==, "symbols");
    return read_symbols(path, text, error);
}

bool try_reader(const char *reader, const char *directory, const char *data, size_t size) {
    g_autoptr(GString) bytes = g_string_new_len(data, (gssize)size);
    if (may_escape(reader, bytes->str, size))
        return false;
    g_autofree char *path = g_build_filename(directory, "input", nullptr);
    g_autoptr(GError) error = nullptr;
    bool ok = false;
    if (g_str_equal(reader, "level")) {
        ok = read_level(path, bytes->str, size, &error);
    } else {
        g_autofree char *text = cc_text_decode(bytes->str, size, path, &error);
        ok = text && read_text(reader, directory, path, text, &error);
    }
    g_assert(ok == !error);
    return ok;
}
