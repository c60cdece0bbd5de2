// Formats counts and lists, and escapes text for terminals and shells.
#pragma once

#include "reports/model/values.h"

/// Appends `count` to `out` with thousands separators ("1,024"). Then appends `noun` unless it is nullptr,
/// with the suffix "s" if `count` is not 1.
void cc_append_count(GString *out, int64_t count, const char *noun);

/// Returns the names of `properties`, separated by commas.
[[nodiscard]] char *cc_format_properties(cc_properties properties);

/// Returns `text` quoted as one shell argument. The result has only printable characters.
[[nodiscard]] char *cc_quote_shell_argument(const char *text);

/// Returns `text` as valid UTF-8, with each control or bidirectional character escaped, as in \x1b.
[[nodiscard]] char *cc_escape_unprintable(const char *text);

/// Returns `text` escaped for an XML attribute value. XML cannot represent most control characters, so
/// they are escaped as in cc_escape_unprintable.
[[nodiscard]] char *cc_escape_xml_attribute(const char *text);
