// The text format of operation sequences, used by .ops files and by a finding's [operations] section.
#pragma once

#include "search/replay/operations/sequence.h"

/// Parses `text` and validates it against `rule`. Errors count lines from `first_line` of `file`.
[[nodiscard]] cc_sequence *cc_sequence_parse(const char *text, const char *file, int32_t first_line,
                                             const cc_rule *rule, GError **error);
/// Reads the file at `path`, which must have at least one operation.
[[nodiscard]] cc_sequence *cc_sequence_read(const char *path, const cc_rule *rule, GError **error);

[[nodiscard]] char *cc_sequence_format(const cc_sequence *sequence);
[[nodiscard]] char *cc_operation_format(const cc_operation *operation);

/// Sets `error` and returns false unless `rule` is a partitioner.
[[nodiscard]] bool cc_rule_require_partitioner(const cc_rule *rule, GError **error);
