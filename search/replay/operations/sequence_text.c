// Parses and formats operation sequences.
#include "search/replay/operations/sequence_text.h"

#include "oracles/filter_oracle.h"
#include "oracles/reference_model.h"

#include <math.h>

typedef struct sequence_parser {
    cc_lines lines;
    const cc_rule *rule;
    char **next_token; // next token of the current line
    GArray *operations;
    int32_t cell_w, cell_h;
    uint64_t step_count;
    cc_id_set present_ids;
} sequence_parser;

static const char *const examples[] = {"insert 0 8 8 16 16", "move 0 8 8 16 16", "remove 0",
                                       "query 8 8 16 16"};

bool cc_rule_require_partitioner(const cc_rule *rule, GError **error) {
    return rule->partitioner ||
           cc_fail(error, "%s is a mover, but operation sequences and actors require a partitioner",
                   rule->spec->name);
}

static const char *consume_token(sequence_parser *parser) {
    return *parser->next_token ? *parser->next_token++ : nullptr;
}

static bool consume_float(sequence_parser *parser, float *value) {
    const char *token = consume_token(parser);
    char *end = nullptr;
    *value = token ? (float)g_ascii_strtod(token, &end) : NAN;
    return isfinite(*value) && !*end;
}

static bool consume_count(sequence_parser *parser, uint32_t min, uint32_t max, uint32_t *value,
                          GError **error) {
    const char *name = parser->next_token[-1];
    const char *token = consume_token(parser);
    guint64 number = 0;
    if (!token || !g_ascii_string_to_unsigned(token, 10, min, max, &number, nullptr))
        return cc_lines_fail(&parser->lines, error, "expected an integer from %u to %u after %s", min, max,
                             name);
    *value = (uint32_t)number;
    return true;
}

static bool read_cell(sequence_parser *parser, GError **error) {
    const int32_t fixed_cell_px = parser->rule->proxy_limits.cell;
    const char *width = consume_token(parser);
    const char *height = *parser->next_token ? consume_token(parser) : width;
    if (parser->operations->len)
        return cc_lines_fail(&parser->lines, error, "the cell size must come before the first operation");
    if (!cc_token_parse_int(width, 1, CC_MAX_CELL_PX, &parser->cell_w) ||
        !cc_token_parse_int(height, 1, CC_MAX_CELL_PX, &parser->cell_h) || *parser->next_token)
        return cc_lines_fail(&parser->lines, error, "expected 'cell W H', in integer pixels from 1 to %d",
                             CC_MAX_CELL_PX);
    if (fixed_cell_px)
        parser->cell_w = parser->cell_h = fixed_cell_px;
    return true;
}

static bool read_ids(sequence_parser *parser, cc_operation *operation, GError **error) {
    const char *token = consume_token(parser);
    g_auto(GStrv) ends = g_strsplit(token ? token : "", "-", 2);
    const int32_t max_id = (int32_t)parser->rule->proxy_limits.proxies - 1;
    int32_t first = 0;
    int32_t last = 0;
    if (!cc_token_parse_int(ends[0], 0, max_id, &first) ||
        !cc_token_parse_int(ends[ends[1] != nullptr], first, max_id, &last))
        return cc_lines_fail(&parser->lines, error,
                             "expected an id from 0 to %d or a range such as 0-9, as in '%s'", max_id,
                             examples[operation->kind]);
    operation->id = (uint16_t)first;
    operation->count = (uint32_t)(last - first + 1);
    if (cc_id_set_contains(parser->present_ids, operation->id) == (operation->kind != CC_INSERT))
        return true;
    return cc_lines_fail(&parser->lines, error, "proxy %d %s", first,
                         operation->kind == CC_INSERT ? "is in the index already; move it, or remove it first"
                                                      : "is not in the index; insert it first");
}

static bool read_metric(sequence_parser *parser, cc_operation *operation, cc_metric metric, GError **error) {
    const cc_partitioner *partitioner = parser->rule->partitioner;
    const char *name = cc_metric_names[metric];
    if (metric == CC_METRIC_FOUND && cc_operation_has_id(operation->kind))
        return cc_lines_fail(&parser->lines, error, "only query, pairs and check can state found=");
    if (metric == CC_METRIC_LIVE && operation->kind != CC_CHECK)
        return cc_lines_fail(&parser->lines, error, "only check can state live=");
    if (metric == CC_METRIC_FOUND  ? operation->kind == CC_CHECK && !partitioner->pairs
        : metric == CC_METRIC_LIVE ? !partitioner->live
                                   : !partitioner->effort)
        return cc_lines_fail(&parser->lines, error, "%s does not count %s; remove it from this line",
                             parser->rule->spec->name, name);
    operation->expected_mask |= (uint8_t)(1u << metric);
    return consume_count(parser, 0, UINT32_MAX, &operation->expected[metric], error);
}

static bool read_clause(sequence_parser *parser, cc_operation *operation, GError **error) {
    const char *name = consume_token(parser);
    const cc_filter *filter = &parser->rule->partitioner->filter;
    const int32_t metric = cc_token_find(cc_metric_names, name);
    if (metric >= 0)
        return read_metric(parser, operation, (cc_metric)metric, error);
    if (operation->kind <= CC_MOVE && cc_token_equals(name, "by"))
        return (consume_float(parser, &operation->dx) && consume_float(parser, &operation->dy)) ||
               cc_lines_fail(&parser->lines, error, "expected two numbers after by");
    if (operation->kind <= CC_MOVE && cc_token_equals(name, "across")) {
        uint32_t across = 0;
        const bool ok = consume_count(parser, 1, UINT16_MAX, &across, error);
        operation->across = (uint16_t)across;
        return ok;
    }
    if (operation->kind == CC_MOVE && operation->count == 1 && cc_token_equals(name, "times")) {
        operation->repeats = true;
        return consume_count(parser, 1, CC_MAX_SEQUENCE_STEPS, &operation->count, error);
    }
    if (operation->kind == CC_INSERT && cc_token_equals(name, "group"))
        return consume_count(parser, 0, MAX(filter->groups, 1) - 1, &operation->group, error);
    if (operation->kind == CC_INSERT && cc_token_equals(name, "flags"))
        return consume_count(parser, 0, cc_make_low_mask(filter->flag_bits), &operation->flags, error);
    if (operation->kind == CC_INSERT && cc_token_equals(name, "lone"))
        return consume_count(parser, 0, cc_make_low_mask(filter->lone_bits), &operation->lone, error);
    return cc_lines_fail(&parser->lines, error,
                         "'%s' does not belong here. A box may be followed by 'by DX DY', 'across N', 'times "
                         "N' (a move of one proxy) or group=, flags= and lone= (an insert)",
                         name);
}

static bool read_operation(sequence_parser *parser, cc_operation *operation, GError **error) {
    const cc_partitioner *partitioner = parser->rule->partitioner;
    if ((operation->kind == CC_QUERY && !partitioner->query) ||
        (operation->kind == CC_PAIRS && !partitioner->pairs))
        return cc_lines_fail(&parser->lines, error, "%s has no %s; use check instead",
                             parser->rule->spec->name, cc_operation_names[operation->kind]);
    if (cc_operation_has_id(operation->kind) && !read_ids(parser, operation, error))
        return false;
    if (cc_operation_has_box(operation->kind) &&
        !(consume_float(parser, &operation->x) && consume_float(parser, &operation->y) &&
          consume_float(parser, &operation->w) && consume_float(parser, &operation->h)))
        return cc_lines_fail(&parser->lines, error, "expected a box, X Y W H, as in '%s'",
                             examples[operation->kind]);
    while (*parser->next_token)
        if (!read_clause(parser, operation, error))
            return false;
    parser->step_count += operation->count;
    if (parser->step_count > CC_MAX_SEQUENCE_STEPS)
        return cc_lines_fail(&parser->lines, error, "a sequence has at most %d steps", CC_MAX_SEQUENCE_STEPS);
    const char *violation = cc_operation_check_limits(operation, &parser->rule->proxy_limits);
    return !violation || cc_lines_fail(&parser->lines, error, "a box of this operation %s", violation);
}

static bool read_line(sequence_parser *parser, const char *text, GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(text, ",=");
    parser->next_token = tokens;
    const char *first = consume_token(parser);
    if (!first)
        return true;
    if (cc_token_equals(first, "cell"))
        return read_cell(parser, error);
    const int32_t kind = cc_token_find(cc_operation_names, first);
    if (kind < 0)
        return cc_lines_fail(&parser->lines, error,
                             "unknown operation '%s'; write cell, insert, move, remove, query, pairs or "
                             "check. A title or comment starts with ;",
                             first);
    cc_operation operation = {.kind = (uint8_t)kind, .count = 1};
    if (!read_operation(parser, &operation, error))
        return false;
    cc_operation_update_ids(&operation, parser->present_ids);
    g_array_append_val(parser->operations, operation);

    return true;
}

cc_sequence *cc_sequence_parse(const char *text, const char *file, int32_t first_line, const cc_rule *rule,
                               GError **error) {
    if (!cc_rule_require_partitioner(rule, error))
        return nullptr;
    const int32_t cell = rule->proxy_limits.cell ? rule->proxy_limits.cell : CC_DEFAULT_CELL_PX;
    sequence_parser parser = {.lines = cc_lines_open(text, file, first_line),
                              .rule = rule,
                              .operations = g_array_new(false, false, sizeof(cc_operation)),
                              .cell_w = cell,
                              .cell_h = cell};
    bool ok = true;
    for (const char *line; ok && (line = cc_lines_next(&parser.lines));)
        ok = read_line(&parser, line, error);
    cc_lines_close(&parser.lines);
    g_autoptr(cc_sequence) sequence = g_new(cc_sequence, 1);
    *sequence = (cc_sequence){parser.cell_w, parser.cell_h, parser.operations->len, nullptr};
    sequence->operations = (cc_operation *)g_array_free(parser.operations, false);
    return ok ? g_steal_pointer(&sequence) : nullptr;
}

cc_sequence *cc_sequence_read(const char *path, const cc_rule *rule, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    g_autoptr(cc_sequence) sequence = text ? cc_sequence_parse(text, path, 1, rule, error) : nullptr;
    if (sequence && !sequence->count) {
        cc_fail_at(error, path, 1, "this sequence is empty; add a line such as '%s'", examples[CC_INSERT]);
        return nullptr;
    }
    return g_steal_pointer(&sequence);
}

// Appends `value` with the fewest digits that parse back to the same float.
static void append_float(GString *out, float value) {
    char text[32];
    for (int32_t digits = fabsf(value) < 1e9f && value == floorf(value) ? 9 : 1; digits <= 9; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, value);
        if ((float)g_ascii_strtod(text, nullptr) == value)
            break;
    }
    g_string_append_printf(out, " %s", text);
}

static void append_clauses(GString *out, const cc_operation *operation) {
    if (operation->dx != 0 || operation->dy != 0) {
        g_string_append(out, " by");
        append_float(out, operation->dx);
        append_float(out, operation->dy);
    }
    if (operation->across)
        g_string_append_printf(out, " across %u", operation->across);
    if (operation->repeats)
        g_string_append_printf(out, " times %u", operation->count);
    if (operation->group || operation->flags || operation->lone)
        g_string_append_printf(out, " group=%u flags=%u lone=%u", operation->group, operation->flags,
                               operation->lone);
    for (cc_metric metric = 0; metric < CC_METRIC_COUNT; metric++)
        if (operation->expected_mask >> metric & 1)
            g_string_append_printf(out, " %s=%u", cc_metric_names[metric], operation->expected[metric]);
}

char *cc_operation_format(const cc_operation *operation) {
    GString *out = g_string_new(cc_operation_names[operation->kind]);
    if (cc_operation_has_id(operation->kind))
        g_string_append_printf(out, " %u", operation->id);
    if (operation->count > 1 && !operation->repeats)
        g_string_append_printf(out, "-%u", operation->id + operation->count - 1);
    const float box[] = {operation->x, operation->y, operation->w, operation->h};
    for (size_t i = 0; cc_operation_has_box(operation->kind) && i < G_N_ELEMENTS(box); i++)
        append_float(out, box[i]);
    append_clauses(out, operation);
    return g_string_free(out, false);
}

char *cc_sequence_format(const cc_sequence *sequence) {
    GString *out = g_string_new(nullptr);
    g_string_append_printf(out, "cell %d %d\n", sequence->cell_w, sequence->cell_h);
    for (uint32_t i = 0; i < sequence->count; i++) {
        g_autofree char *line = cc_operation_format(&sequence->operations[i]);
        g_string_append_printf(out, "%s\n", line);
    }
    return g_string_free(out, false);
}
