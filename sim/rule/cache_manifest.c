// The inputs of one cached build. A manifest file holds three NUL-terminated strings for each input: its
// access record, its stamp and its digest.
#include "sim/rule/cache_manifest.h"

#include "sim/support/string_list.h"
#include "sim/support/text.h"

#include <string.h>
#include <sys/stat.h>

// A file modified within the last TIMESTAMP_RESOLUTION_US could be modified again without a new timestamp.
constexpr int64_t TIMESTAMP_RESOLUTION_US = 2 * G_USEC_PER_SEC;
// Files larger than MAX_HASHED_BYTES (programs and system libraries) are identified by their stamp alone.
constexpr off_t MAX_HASHED_BYTES = 1 << 18;

typedef struct input_state {
    char *stamp; // the file's inode, size and times when `digest` was computed; empty if they are too recent
    char *digest;
} input_state;

struct cc_manifest {
    GTree *inputs; // access record -> input_state
};

static void free_input_state(void *pointer) {
    input_state *state = pointer;
    g_free(state->stamp);
    g_free(state->digest);
    g_free(state);
}

cc_manifest *cc_manifest_new(void) {
    cc_manifest *manifest = g_new(cc_manifest, 1);
    manifest->inputs = g_tree_new_full(cc_compare_string_keys, nullptr, g_free, free_input_state);
    return manifest;
}

void cc_manifest_free(cc_manifest *manifest) {
    if (manifest)
        g_tree_unref(manifest->inputs);
    g_free(manifest);
}

static void insert_input(cc_manifest *manifest, char *record, const char *stamp, const char *digest) {
    const input_state state = {g_strdup(stamp), g_strdup(digest)};
    g_tree_insert(manifest->inputs, record, g_memdup2(&state, sizeof state));
}

void cc_manifest_add(cc_manifest *manifest, cc_access_kind kind, const char *name) {
    insert_input(manifest, g_strdup_printf("%c%s", kind, name), "", "");
}

cc_manifest *cc_manifest_read(const char *path) {
    size_t size = 0;
    g_autofree char *bytes = cc_file_read(path, &size, nullptr);
    g_autoptr(cc_manifest) manifest = cc_manifest_new();
    for (size_t offset = 0; offset < size;) {
        const char *fields[3];
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
            if (offset >= size || (i == 0 && !bytes[offset]))
                return nullptr;
            fields[i] = bytes + offset;
            offset += strlen(fields[i]) + 1;
        }
        insert_input(manifest, g_strdup(fields[0]), fields[1], fields[2]);
    }
    return bytes ? g_steal_pointer(&manifest) : nullptr;
}

static void append_field(GString *bytes, const char *field) {
    g_string_append_len(bytes, field, (gssize)strlen(field) + 1);
}

bool cc_manifest_write(const cc_manifest *manifest, const char *path, GError **error) {
    g_autoptr(GString) bytes = g_string_new(nullptr);
    for (GTreeNode *node = g_tree_node_first(manifest->inputs); node; node = g_tree_node_next(node)) {
        const input_state *state = g_tree_node_value(node);
        append_field(bytes, g_tree_node_key(node));
        append_field(bytes, state->stamp);
        append_field(bytes, state->digest);
    }
    return cc_file_write_unsynced(path, bytes->str, (gssize)bytes->len, error);
}

static int64_t get_change_time_us(const struct stat *status) {
    return status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
}

static void update_file_state(const char *path, input_state *state) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists || !S_ISREG(status.st_mode)) {
        *state->stamp = 0;
        cc_replace_string(&state->digest, g_strdup(exists ? "special" : "absent"));
        return;
    }
    g_autofree char *stamp =
        g_strdup_printf("%ju %jd %jd %jd", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtime, (intmax_t)get_change_time_us(&status));
    if (g_str_equal(stamp, state->stamp))
        return;
    const bool is_settled = get_change_time_us(&status) + TIMESTAMP_RESOLUTION_US < g_get_real_time();
    size_t size = 0;
    g_autofree char *bytes =
        is_settled && status.st_size > MAX_HASHED_BYTES ? nullptr : cc_file_read(path, &size, nullptr);
    cc_replace_string(&state->digest,
                      bytes ? g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)bytes, size)
                            : g_strdup(stamp));
    cc_replace_string(&state->stamp, g_strdup(is_settled ? stamp : ""));
}

static char *digest_listing(const char *directory) {
    g_auto(GStrv) names = cc_directory_list(directory, "");
    g_autofree char *listing = g_strjoinv("/", names);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, listing, -1);
}

// Hashes the value of the environment variable `name`, so that the cache stores no secret from the
// environment.
static char *digest_variable(const char *name) {
    const char *value = g_getenv(name);
    return value ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, value, -1) : g_strdup("unset");
}

void cc_manifest_digest(cc_manifest *manifest, GChecksum *checksum) {
    for (GTreeNode *node = g_tree_node_first(manifest->inputs); node; node = g_tree_node_next(node)) {
        const char *record = g_tree_node_key(node);
        input_state *state = g_tree_node_value(node);
        if (*record == CC_ACCESS_FILE)
            update_file_state(record + 1, state);
        else if (*record == CC_ACCESS_LISTING)
            cc_replace_string(&state->digest, digest_listing(record + 1));
        else if (*record == CC_ACCESS_VARIABLE)
            cc_replace_string(&state->digest, digest_variable(record + 1));
        else // an unknown input never has the same state twice
            cc_replace_string(&state->digest, g_uuid_string_random());
        g_checksum_update(checksum, (const guchar *)record, (gssize)strlen(record) + 1);
        g_checksum_update(checksum, (const guchar *)state->digest, (gssize)strlen(state->digest) + 1);
    }
}

bool cc_manifest_has_changed_since(const cc_manifest *manifest, int64_t start_us) {
    for (GTreeNode *node = g_tree_node_first(manifest->inputs); node; node = g_tree_node_next(node)) {
        const char *record = g_tree_node_key(node);
        struct stat status;
        if (*record == CC_ACCESS_FILE && stat(record + 1, &status) == 0 && S_ISREG(status.st_mode) &&
            get_change_time_us(&status) > start_us && get_change_time_us(&status) <= g_get_real_time())
            return true;
    }
    return false;
}

void cc_manifest_list_inputs(const cc_manifest *manifest, GString *log, GPtrArray *paths) {
    for (GTreeNode *node = g_tree_node_first(manifest->inputs); node; node = g_tree_node_next(node)) {
        const char *record = g_tree_node_key(node);
        append_field(log, record);
        if (paths && *record == CC_ACCESS_FILE)
            g_ptr_array_add(paths, g_strdup(record + 1));
    }
}
