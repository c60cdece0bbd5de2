// Parses and formats lists of queries.
#include "search/replay/queries/query_text.h"

#include "oracles/filter_oracle.h"

#include <math.h>

static const uint32_t argument_counts[CC_QUERY_KIND_COUNT] = {2, 4, 4, 4, 8};

char *cc_queries_format(const cc_query *queries, uint32_t count) {
    GString *text = g_string_new(nullptr);
    for (const cc_query *query = queries; query < queries + count; query++) {
        const cc_proxy *pair = query->pair;
        const double edges[] = {query->box.left, query->box.top, query->box.right, query->box.bottom};
        const double masks[] = {pair[0].id, pair[0].group, pair[0].flags, pair[0].lone,
                                pair[1].id, pair[1].group, pair[1].flags, pair[1].lone};
        g_string_append(text, cc_query_names[query->kind]);
        for (uint32_t i = 0; i < argument_counts[query->kind]; i++)
            g_string_append_printf(text, " %.10g", (query->kind == CC_QUERY_COLLIDE ? masks : edges)[i]);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

static bool read_numbers(char **tokens, uint32_t count, double *numbers) {
    for (uint32_t i = 0; i < count; i++) {
        char *end = nullptr;
        numbers[i] = tokens[i] ? g_ascii_strtod(tokens[i], &end) : NAN;
        if (!isfinite(numbers[i]) || *end)
            return false;
    }
    return !tokens[count];
}

static bool read_pair(const cc_filter *filter, const double *numbers, cc_query *query) {
    for (uint32_t i = 0; i < argument_counts[CC_QUERY_COLLIDE]; i++) {
        const uint32_t max_values[] = {UINT32_MAX, MAX(filter->groups, 1) - 1,
                                       cc_make_low_mask(filter->flag_bits),
                                       cc_make_low_mask(filter->lone_bits)};
        if (numbers[i] < 0 || numbers[i] > max_values[i % 4] || numbers[i] != floor(numbers[i]))
            return false;
    }
    for (uint32_t i = 0; i < 2; i++, numbers += 4)
        query->pair[i] = (cc_proxy){(uint32_t)numbers[0], query->box, (uint32_t)numbers[1],
                                    (uint32_t)numbers[2], (uint32_t)numbers[3]};
    return true;
}

static bool read_box(const double *numbers, cc_query *query) {
    const bool is_point = query->kind == CC_QUERY_SOLID_AT;
    for (uint32_t i = 0; i < argument_counts[query->kind]; i++)
        if (fabs(numbers[i]) > CC_MAX_QUERY_COORDINATE)
            return false;
    const cc_bounds box = query->box =
        (cc_bounds){(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]};
    return is_point ||
           (box.left < box.right && box.top < box.bottom && (double)box.right - box.left <= CC_MAX_QUERY_PX &&
            (double)box.bottom - box.top <= CC_MAX_QUERY_PX);
}

static bool read_query(const cc_rule *rule, const cc_lines *lines, const char *line, cc_query *query,
                       GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(line, ",");
    const int32_t kind = *tokens ? cc_token_find(cc_query_names, *tokens) : -1;
    double numbers[8] = {0};
    if (kind < 0 || !read_numbers(tokens + 1, argument_counts[kind], numbers))
        return cc_lines_fail(lines, error,
                             "expected solid_at X Y; box_blocked, query_box or settle LEFT TOP RIGHT BOTTOM; "
                             "or collide ID GROUP FLAGS LONE ID GROUP FLAGS LONE");
    *query = (cc_query){(cc_query_kind)kind, .box = {0, 0, 1, 1}};
    if (!cc_query_is_implemented(rule->mover, query->kind))
        return cc_lines_fail(lines, error,
                             "%s has no %s; replay this finding against a rule that implements it",
                             rule->spec->name, cc_query_names[kind]);
    if (kind == CC_QUERY_COLLIDE)
        return read_pair(&rule->mover->filter, numbers, query) ||
               cc_lines_fail(lines, error,
                             "collide takes integers within the filter's groups, flag_bits and lone_bits");
    return read_box(numbers, query) ||
           cc_lines_fail(
               lines, error,
               "a box must be non-empty, up to %d pixels on a side, and within %d pixels of the origin",
               CC_MAX_QUERY_PX, CC_MAX_QUERY_COORDINATE);
}

GArray *cc_queries_parse(const char *text, const char *file, int32_t first_line, const cc_rule *rule,
                         GError **error) {
    g_autoptr(GArray) queries = g_array_new(false, false, sizeof(cc_query));
    g_auto(cc_lines) lines = cc_lines_open(text, file, first_line);
    for (const char *line; (line = cc_lines_next(&lines));) {
        cc_query query;
        if (!read_query(rule, &lines, line, &query, error))
            return nullptr;
        g_array_append_val(queries, query);
    }
    return g_steal_pointer(&queries);
}
