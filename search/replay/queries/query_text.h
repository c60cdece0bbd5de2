// The text format of a finding's [queries] section. Each line is one of:
//
//     solid_at X Y
//     box_blocked|query_box|settle LEFT TOP RIGHT BOTTOM
//     collide ID GROUP FLAGS LONE ID GROUP FLAGS LONE
#pragma once

#include "oracles/query_oracle.h"
#include "sim/rule/rule.h"

[[nodiscard]] char *cc_queries_format(const cc_query *queries, uint32_t count);

/// Returns an array of cc_query, each of a kind that the mover `rule` implements. Errors count lines from
/// `first_line` of `file`.
[[nodiscard]] GArray *cc_queries_parse(const char *text, const char *file, int32_t first_line,
                                       const cc_rule *rule, GError **error);
