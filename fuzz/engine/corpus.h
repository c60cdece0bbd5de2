// A campaign's corpus: one file for each case, named by its SHA-1, and shared by both engines.
//
// Engines do not write files atomically, so they write to a separate work directory, from which complete
// files are imported. If a campaign is killed, the next one imports what is left in its work directory.
#pragma once

#include "fuzz/generators/generator_set.h"

typedef struct cc_corpus {
    char *directory;        // absolute path, as are `work_directory` and `engine_directory`
    char *work_directory;   // private to this campaign; cc_corpus_close removes it
    char *engine_directory; // under `work_directory`; the engines write new cases here
    uint32_t count;
    GHashTable *imported_paths; // set of the paths of imported files
    int lock_fd;                // file descriptor that holds the lock on `work_directory`
} cc_corpus;

/// Opens or creates the corpus in `campaign_directory`/corpus.
[[nodiscard]] cc_corpus *cc_corpus_open(const char *campaign_directory, GError **error);
void cc_corpus_close(cc_corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_corpus, cc_corpus_close)

[[nodiscard]] bool cc_corpus_add(cc_corpus *corpus, const cc_fuzz_input *input, GError **error);

/// Adds the file `path`, or each regular file in the directory `path`.
[[nodiscard]] bool cc_corpus_import(cc_corpus *corpus, const char *path, GError **error);

/// Adds the cases that the engines have written since the previous call.
[[nodiscard]] bool cc_corpus_sync(cc_corpus *corpus, GError **error);
