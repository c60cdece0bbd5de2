// Guards output files with a manifest. Each manifest line is "SHA1 NAME", with C escapes in NAME.
#include "sim/support/output_file.h"

#include "sim/support/file.h"
#include "sim/support/string_list.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr size_t CHECKSUM_LENGTH = 40;

static char *output_directory; // absolute path, or nullptr
static cc_output_recognizer *recognize_output;

/// The manifest that records one file. Other processes block while the manifest is open.
typedef struct manifest {
    char *directory;
    char *name; // path of the file, relative to `directory`
    int lock_fd;
    GPtrArray *lines;
    bool is_stored; // false if `lines` came from the recognizer
} manifest;

static void close_manifest(manifest *self) {
    if (self->lock_fd >= 0)
        close(self->lock_fd);
    g_free(self->directory);
    g_free(self->name);
    g_ptr_array_unref(self->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(manifest, close_manifest)

void cc_output_set_directory(const char *directory, cc_output_recognizer *recognize) {
    g_free(output_directory);
    output_directory = g_canonicalize_filename(directory, nullptr);
    recognize_output = recognize;
}

static char *format_line(const char *name, const void *bytes, size_t size) {
    g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes, size);
    g_autofree char *escaped_name = g_strescape(name, nullptr);
    return g_strconcat(checksum, " ", escaped_name, nullptr);
}

/// Returns the manifest line for the present contents of `name`, or nullptr if it is not a readable regular
/// file.
static char *format_current_line(const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return nullptr;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
    return file ? format_line(name, g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
                : nullptr;
}

static void add_recognized_files(manifest *self, const char *subdirectory) {
    g_autofree char *directory = g_build_filename(self->directory, subdirectory, nullptr);
    g_auto(GStrv) entries = cc_directory_list(directory, "");
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *name = g_build_filename(subdirectory, *entry, nullptr);
        char *line =
            recognize_output(self->directory, name) ? format_current_line(self->directory, name) : nullptr;
        if (line)
            g_ptr_array_add(self->lines, line);
        else if (!*subdirectory)
            add_recognized_files(self, *entry);
    }
}

static manifest open_manifest(const char *path) {
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autofree char *prefix = output_directory ? g_build_filename(output_directory, "/", nullptr) : nullptr;
    const bool is_inside = prefix && g_str_has_prefix(absolute_path, prefix);
    manifest self = {.name = is_inside ? g_strdup(absolute_path + strlen(prefix)) : g_path_get_basename(path),
                     .lines = cc_strings_new()};
    // Iterate over the ancestors of `path` itself: its canonical form may name another directory if it has
    // ".." after a symbolic link.
    self.directory = g_path_get_dirname(path);
    for (const char *slash = self.name; (slash = strchr(slash, '/')); slash++) {
        char *parent = g_path_get_dirname(self.directory);
        g_free(self.directory);
        self.directory = parent;
    }
    self.lock_fd = open(self.directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (self.lock_fd >= 0 && flock(self.lock_fd, LOCK_EX) != 0 && errno == EINTR) {
    }
    g_autofree char *manifest_path = g_build_filename(self.directory, CC_MANIFEST_FILE, nullptr);
    g_autofree char *text = nullptr;
    self.is_stored = g_file_get_contents(manifest_path, &text, nullptr, nullptr) && *text;
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (strlen(*line) > CHECKSUM_LENGTH)
            g_ptr_array_add(self.lines, g_strdup(*line));
    if (!self.is_stored && is_inside)
        add_recognized_files(&self, "");
    return self;
}

static bool save_manifest(const manifest *self, GError **error) {
    cc_strings_sort(self->lines);
    g_autoptr(GString) text = g_string_new("; Files that clipcheck wrote, and may replace\n");
    for (size_t i = 0; i < self->lines->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)self->lines->pdata[i]);
    g_autofree char *path = g_build_filename(self->directory, CC_MANIFEST_FILE, nullptr);
    return cc_file_write_unsynced(path, text->str, (gssize)text->len, error);
}

static bool has_line(const manifest *self, const char *line) {
    return line && g_ptr_array_find_with_equal_func(self->lines, line, g_str_equal, nullptr);
}

/// Fails if `path` must not be replaced. `current_line` describes its current contents. An empty file needs
/// no manifest line, since replacing it loses no data.
static bool check_replaceable(const manifest *self, const char *path, const char *current_line,
                              GError **error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (cc_file_is_input(path))
        return cc_fail(
            error,
            "%s: this file is an input of the command, so it was not replaced; choose another output path",
            path);
    return (S_ISREG(status.st_mode) && status.st_size == 0) || has_line(self, current_line) ||
           cc_fail(error,
                   "%s: clipcheck did not write this file, or it has been edited since, so it was not "
                   "replaced; move it, or choose another output path",
                   path);
}

bool cc_output_check(const char *path, GError **error) {
    g_auto(manifest) self = open_manifest(path);
    g_autofree char *current_line = format_current_line(self.directory, self.name);
    return check_replaceable(&self, path, current_line, error);
}

/// Adds `new_line`, and removes the file's other lines except `current_line`, which is retained so that the
/// manifest is correct whether or not the subsequent write succeeds.
static void update_lines(manifest *self, const char *new_line, const char *current_line) {
    for (size_t i = self->lines->len; i--;) {
        const char *line = self->lines->pdata[i];
        if (g_str_equal(line + CHECKSUM_LENGTH, new_line + CHECKSUM_LENGTH) &&
            g_strcmp0(line, current_line) != 0)
            g_ptr_array_remove_index_fast(self->lines, (guint)i);
    }
    g_ptr_array_add(self->lines, g_strdup(new_line));
}

bool cc_output_write(const char *path, const void *bytes, gssize size, GError **error) {
    if (!cc_file_create_parent(path, error))
        return false;
    g_auto(manifest) self = open_manifest(path);
    g_autofree char *new_line = format_line(self.name, bytes, size < 0 ? strlen(bytes) : (size_t)size);
    g_autofree char *current_line = format_current_line(self.directory, self.name);
    if (g_strcmp0(new_line, current_line) == 0)
        return true;
    if (!check_replaceable(&self, path, current_line, error))
        return false;
    update_lines(&self, new_line, current_line);
    return save_manifest(&self, error) && cc_file_write_unsynced(path, bytes, size, error);
}

bool cc_output_remove(const char *path, GError **error) {
    g_auto(manifest) self = open_manifest(path);
    g_autofree char *current_line = format_current_line(self.directory, self.name);
    if (!current_line || !check_replaceable(&self, path, current_line, nullptr))
        return true;
    // The recognizer may depend on this file, so its result is saved first. A full disk must not prevent the
    // removal.
    if (!self.is_stored)
        (void)save_manifest(&self, nullptr);
    return unlink(path) == 0 || cc_fail(error, "%s: cannot remove this file: %s", path, g_strerror(errno));
}
