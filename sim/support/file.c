// Reads and writes whole files, and manipulates paths.
#include "sim/support/file.h"

#include "sim/support/string_list.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static GHashTable *input_identities; // identities of the files that cc_file_read has opened
G_LOCK_DEFINE_STATIC(input_identities);

// The modification time distinguishes a file from a deleted one whose inode it reuses.
static char *format_identity(const struct stat *status) {
    return g_strdup_printf("%jx %jx %jx %lx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           (uintmax_t)status->st_mtim.tv_sec, (unsigned long)status->st_mtim.tv_nsec);
}

static void record_input(const struct stat *status) {
    G_LOCK(input_identities);
    if (!input_identities)
        input_identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(input_identities, format_identity(status));
    G_UNLOCK(input_identities);
}

bool cc_file_is_input(const char *path) {
    struct stat status;
    g_autofree char *identity = stat(path, &status) == 0 ? format_identity(&status) : nullptr;
    G_LOCK(input_identities);
    const bool is_input = identity && input_identities && g_hash_table_contains(input_identities, identity);
    G_UNLOCK(input_identities);
    return is_input;
}

// A pipe has no size to check in advance, so reading stops at the first byte past the limit.
static char *read_stream(FILE *file, size_t expected_size, size_t *size) {
    char *bytes = nullptr;
    *size = 0;
    for (size_t capacity = expected_size + 1;; capacity = MIN(2 * capacity + BUFSIZ, CC_MAX_FILE_BYTES + 1)) {
        bytes = g_realloc(bytes, capacity + 1);
        *size += fread(bytes + *size, 1, capacity - *size, file);
        if (*size < capacity || *size > CC_MAX_FILE_BYTES)
            break;
    }
    bytes[*size] = 0;
    return bytes;
}

char *cc_file_read(const char *path, size_t *size, GError **error) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
        cc_fail(error, "%s: this is not a file", path);
        return nullptr;
    }
    FILE *file = exists ? fopen(path, "rbe") : nullptr;
    if (file)
        record_input(&status);
    size_t length = file ? (size_t)status.st_size : 0;
    char *bytes = file && length <= CC_MAX_FILE_BYTES ? read_stream(file, length, &length) : nullptr;
    if (!file || ferror(file) || length > CC_MAX_FILE_BYTES) {
        if (length > CC_MAX_FILE_BYTES)
            cc_fail(error, "%s: the file is over the limit of %d MB", path, CC_MAX_FILE_BYTES >> 20);
        else
            cc_fail(error, "%s: %s", path, g_strerror(errno));
        g_clear_pointer(&bytes, g_free);
    }
    if (file)
        fclose(file);
    if (bytes && size)
        *size = length;
    return bytes;
}

bool cc_file_create_parent(const char *path, GError **error) {
    g_autofree char *directory = g_path_get_dirname(path);
    return g_mkdir_with_parents(directory, 0777) == 0 ||
           cc_fail(error, "%s: cannot create this directory: %s", directory, g_strerror(errno));
}

bool cc_file_write(const char *path, const void *bytes, gssize size, GError **error) {
    if (!cc_file_create_parent(path, error))
        return false;
    if (g_file_set_contents(path, bytes, size, error))
        return true;
    g_prefix_error(error, "%s: cannot write this file: ", path);
    return false;
}

// GLib's atomic replacement always calls fsync.
bool cc_file_write_unsynced(const char *path, const void *bytes, gssize size, GError **error) {
    if (!cc_file_create_parent(path, error))
        return false;
    g_autofree char *temporary_path = g_strdup_printf("%s.%d", path, (int)getpid());
    const size_t length = size < 0 ? strlen(bytes) : (size_t)size;
    FILE *file = fopen(temporary_path, "we");
    const bool is_written = file && (!length || fwrite(bytes, 1, length, file) == length);
    if (file && fclose(file) == 0 && is_written && rename(temporary_path, path) == 0)
        return true;
    cc_fail(error, "%s: cannot write this file: %s", path, g_strerror(errno));
    unlink(temporary_path);
    return false;
}

bool cc_path_is_same_file(const char *a, const char *b) {
    struct stat status_a;
    struct stat status_b;
    return stat(a, &status_a) == 0 && stat(b, &status_b) == 0 && status_a.st_dev == status_b.st_dev &&
           status_a.st_ino == status_b.st_ino;
}

char *cc_path_follow_links(const char *path) {
    constexpr int MAX_LINKS = 40; // Linux's limit on symbolic links in one path resolution
    char *current = g_strdup(path);
    for (int i = 0; i < MAX_LINKS; i++) {
        g_autofree char *target = g_file_read_link(current, nullptr);
        if (!target)
            break;
        g_autofree char *link = current;
        current = cc_path_resolve(link, target);
    }
    return current;
}

char *cc_path_resolve(const char *base_file, const char *path) {
    g_autofree char *directory = g_path_get_dirname(base_file);
    if (g_path_is_absolute(path) || g_str_equal(directory, "."))
        return g_strdup(path);
    return g_build_filename(directory, path, nullptr);
}

char *cc_path_get_stem(const char *path) {
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = 0;
    return name;
}

char **cc_directory_list(const char *directory, const char *suffix) {
    GPtrArray *names = cc_strings_new();
    g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(suffix)));
    cc_strings_sort(names);
    return (char **)g_ptr_array_free(names, false);
}
