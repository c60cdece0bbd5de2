// Locates the data directory and the build cache.
#include "sim/support/data_files.h"

char *cc_get_data_path(const char *path) {
    const char *override = g_getenv("CLIPCHECK_KIT");
    if (override)
        return g_build_filename(override, path, nullptr);
    g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *directory = g_path_get_dirname(program ? program : ".");
    g_autofree char *data_directory = g_canonicalize_filename("../share/clipcheck", directory);
    return g_build_filename(data_directory, path, nullptr);
}

char *cc_get_cache_path(const char *name) {
    const char *override = g_getenv("CLIPCHECK_CACHE");
    g_autofree char *directory = override ? g_canonicalize_filename(override, nullptr)
                                          : g_build_filename(g_get_user_cache_dir(), "clipcheck", nullptr);
    return g_build_filename(directory, name, nullptr);
}
