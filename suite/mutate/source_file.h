// The text of a file that a rule is compiled from, with an index of its lines.
#pragma once

#include "sim/rule/spec.h"

typedef struct cc_source {
    char *path;         // absolute path
    char *display_path; // path relative to the rule's directory
    char *text;
    size_t size;
    GArray *line_starts; // uint32_t offset of the start of each line
    bool is_game_code;   // neither the adapter nor one of clipcheck's headers
} cc_source;

[[nodiscard]] cc_source *cc_source_read(const char *path, const cc_rule_spec *spec, GError **error);
void cc_source_free(cc_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_source, cc_source_free)

/// Returns an empty table from absolute paths to cc_source.
[[nodiscard]] GHashTable *cc_sources_new(void);

/// Returns the source at `path`, which is read and added to `sources` on first use.
const cc_source *cc_sources_get(GHashTable *sources, const char *path, const cc_rule_spec *spec,
                                GError **error);

/// Returns the 1-based line number of the byte at `offset`. `column`, unless nullptr, receives the 1-based
/// column in characters.
uint32_t cc_source_get_line(const cc_source *source, uint32_t offset, uint32_t *column);
