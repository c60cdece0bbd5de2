// Lists the preprocessed tokens of a source with the locations where they are spelled. libclang does not
// report the location of an operator inside a macro, so this reads clang's `-dump-tokens` output.
#pragma once

#include "suite/mutate/source_file.h"

/// A byte of a source file. `source` is nullptr in a system header, and for a token that # or ## produced.
typedef struct cc_source_location {
    const cc_source *source;
    uint32_t offset;
} cc_source_location;

typedef struct cc_token {
    const char *text;             // empty for an #embed directive
    cc_source_location spelling;  // the spelling location, possibly in a macro's body or argument
    cc_source_location expansion; // `spelling`, or the start of the outermost macro call
    uint32_t offset, end_offset;  // offsets in the preprocessed text; set by cc_preprocess_source
} cc_token;

typedef struct cc_token_dump_request {
    const char *const *command; // the compiler, its options and the source file
    GHashTable *system_headers; // a set of paths; the tokens of these files are omitted
    GHashTable *sources;        // absolute path -> cc_source; resolves the locations
    GStringChunk *strings;      // receives the text of each token
    const char *temp_directory;
} cc_token_dump_request;

/// Returns a new array of cc_token.
[[nodiscard]] GArray *cc_dump_tokens(const cc_token_dump_request *request, GError **error);

/// Returns whether `token` appears verbatim in a source file, and is not the result of a macro expansion.
static inline bool cc_token_is_outside_macro(const cc_token *token) {
    return token->expansion.source && token->expansion.source == token->spelling.source &&
           token->expansion.offset == token->spelling.offset;
}
