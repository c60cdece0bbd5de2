// Stores a campaign's corpus, and imports the cases that the engines write.
#include "fuzz/engine/corpus.h"

#include "sim/support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define WORK_PREFIX "work-"
#define ENGINE_OUTPUT_NAME "fresh"
#define AFL_QUEUE "queue"

static bool fail_with_errno(const char *path, GError **error) {
    return cc_fail(error, "%s: cannot store the corpus: %s", path, g_strerror(errno));
}

bool cc_corpus_add(cc_corpus *corpus, const cc_fuzz_input *input, GError **error) {
    g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, input->bytes, input->size);
    g_autofree char *path = g_build_filename(corpus->directory, name, nullptr);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    // The temporary file is outside the corpus directory, so that an engine does not read it as a case.
    g_autofree char *temp_path = g_build_filename(corpus->work_directory, "case.tmp", nullptr);
    corpus->count++;
    return cc_file_write(temp_path, input->bytes, (gssize)input->size, error) &&
           (rename(temp_path, path) == 0 || fail_with_errno(path, error));
}

// Adds the file `path` to `corpus` and sets `*added`, unless the file is empty. Engines write a file in one
// call, so an incomplete file is empty.
static bool add_file(cc_corpus *corpus, const char *path, bool *added, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, error);
    cc_fuzz_input input;
    if (size > sizeof input.bytes)
        return cc_fail(error, "%s: the file has %zu bytes; a fuzz input has at most %zu", path, size,
                       sizeof input.bytes);
    if (!bytes || !size)
        return bytes != nullptr;
    cc_fuzz_input_set(&input, bytes, size);
    *added = true;
    return cc_corpus_add(corpus, &input, error);
}

static bool add_directory(cc_corpus *corpus, const char *directory, GError **error) {
    g_auto(GStrv) names = cc_directory_list(directory, "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, nullptr);
        bool added = false;
        if (g_hash_table_contains(corpus->imported_paths, path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (!add_file(corpus, path, &added, error))
            return false;
        if (added)
            g_hash_table_add(corpus->imported_paths, g_steal_pointer(&path));
    }
    return true;
}

bool cc_corpus_import(cc_corpus *corpus, const char *path, GError **error) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? add_directory(corpus, path, error)
                                                 : add_file(corpus, path, &(bool){false}, error);
}

// libFuzzer writes to `engine_directory`, and each AFL++ instance to `engine_directory`/NAME/queue.
static bool import_engine_output(cc_corpus *corpus, const char *engine_directory, GError **error) {
    g_auto(GStrv) names = cc_directory_list(engine_directory, "");
    for (char **name = names; *name; name++) {
        g_autofree char *queue = g_build_filename(engine_directory, *name, AFL_QUEUE, nullptr);
        if (!add_directory(corpus, queue, error))
            return false;
    }
    return add_directory(corpus, engine_directory, error);
}

bool cc_corpus_sync(cc_corpus *corpus, GError **error) {
    return import_engine_output(corpus, corpus->engine_directory, error);
}

// Returns a file descriptor that holds the flock `operation` on `directory`, or -1.
static int lock_directory(const char *directory, int operation) {
    const int descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || flock(descriptor, operation) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

// Imports and removes each unlocked work directory, since it belongs to a campaign that was killed.
static bool recover_stale_directories(cc_corpus *corpus, const char *campaign_directory, GError **error) {
    g_auto(GStrv) names = cc_directory_list(campaign_directory, "");
    for (char **name = names; *name; name++) {
        g_autofree char *work_directory = g_build_filename(campaign_directory, *name, nullptr);
        g_autofree char *engine_directory = g_build_filename(work_directory, ENGINE_OUTPUT_NAME, nullptr);
        const int lock_fd =
            g_str_has_prefix(*name, WORK_PREFIX) ? lock_directory(work_directory, LOCK_EX | LOCK_NB) : -1;
        if (lock_fd < 0)
            continue;
        close(lock_fd);
        if (!import_engine_output(corpus, engine_directory, error))
            return false;
        cc_temp_directory_remove(g_steal_pointer(&work_directory));
    }
    return true;
}

static bool create_work_directory(cc_corpus *corpus, const char *campaign_directory, GError **error) {
    g_autofree char *work_directory = g_build_filename(campaign_directory, WORK_PREFIX "XXXXXX", nullptr);
    if (!g_mkdtemp(work_directory))
        return fail_with_errno(campaign_directory, error);
    corpus->work_directory = g_steal_pointer(&work_directory);
    corpus->engine_directory = g_build_filename(corpus->work_directory, ENGINE_OUTPUT_NAME, nullptr);
    corpus->lock_fd = lock_directory(corpus->work_directory, LOCK_EX);
    if (corpus->lock_fd < 0 || g_mkdir_with_parents(corpus->engine_directory, 0777) != 0)
        return fail_with_errno(corpus->work_directory, error);
    g_auto(GStrv) names = cc_directory_list(corpus->directory, "");
    corpus->count = g_strv_length(names);
    return recover_stale_directories(corpus, campaign_directory, error);
}

cc_corpus *cc_corpus_open(const char *campaign_directory, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(campaign_directory, nullptr);
    g_autoptr(cc_corpus) corpus = g_new0(cc_corpus, 1);
    corpus->directory = g_build_filename(absolute, "corpus", nullptr);
    corpus->imported_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    corpus->lock_fd = -1;
    // This lock prevents another campaign from scanning the new work directory before that directory is
    // locked.
    const int lock_fd =
        g_mkdir_with_parents(corpus->directory, 0777) == 0 ? lock_directory(absolute, LOCK_EX) : -1;
    if (lock_fd < 0) {
        fail_with_errno(campaign_directory, error);
        return nullptr;
    }
    const bool ok = create_work_directory(corpus, absolute, error);
    close(lock_fd);
    return ok ? g_steal_pointer(&corpus) : nullptr;
}

void cc_corpus_close(cc_corpus *corpus) {
    if (!corpus)
        return;
    // If the import fails, as on a full disk, the work directory is left for the next campaign to recover.
    if (!corpus->engine_directory || cc_corpus_sync(corpus, nullptr))
        cc_temp_directory_remove(g_steal_pointer(&corpus->work_directory));
    g_free(corpus->work_directory);
    if (corpus->lock_fd >= 0)
        close(corpus->lock_fd);
    g_hash_table_unref(corpus->imported_paths);
    g_free(corpus->directory);
    g_free(corpus->engine_directory);
    g_free(corpus);
}
