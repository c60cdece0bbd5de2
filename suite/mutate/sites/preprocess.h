// A source file after preprocessing: its text, and for each token of it the location where it is spelled.
// A mutation of a macro is then an edit of every token that is spelled there.
#pragma once

#include "sim/rule/compiler.h"
#include "suite/mutate/sites/token_dump.h"

typedef struct cc_preprocessed_source {
    bool is_cxx;
    GString *text; // preprocessor output, with line markers and pragmas
    /// The tokens of `text`, except those of system headers and of #embed. An empty token follows the last.
    cc_token *tokens;
    uint32_t token_count;
    GStringChunk *strings;
} cc_preprocessed_source;

/// Preprocesses `path`, which is one of the sources of `build`. Adds the files that it includes, except
/// system headers, to `sources`. Calls for one rule should share `temp_directory`, where they cache files.
[[nodiscard]] cc_preprocessed_source *cc_preprocess_source(const cc_build *build, const char *path,
                                                           GHashTable *sources, const char *temp_directory,
                                                           GError **error);
void cc_preprocessed_source_free(cc_preprocessed_source *preprocessed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_preprocessed_source, cc_preprocessed_source_free)

/// Returns the index of the first token that starts at or after `offset` in the text.
uint32_t cc_preprocessed_source_find_token(const cc_preprocessed_source *preprocessed, uint32_t offset);
