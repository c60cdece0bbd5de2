// Converts Tiled's XML files to JSON trees; document.h describes the result.
#pragma once

#include "sim/support/json.h"

/// Parses `bytes`. The root node's "type" is the name of the root element. Errors are reported against
/// `path`.
json_t *cc_parse_tiled_xml(const char *bytes, size_t size, const char *path, GError **error);
