// clipcheck init: copies the starter project in cli/data/init.
#include "cli/cli.h"

#include "sim/support/data_files.h"

/// Removes the files in the range [`names`, `end`) from `directory`. A partial project would make the next
/// `init` fail.
static void remove_files(char *const *names, char *const *end, const char *directory) {
    for (char *const *name = names; name < end; name++) {
        g_autofree char *path = g_build_filename(directory, *name, nullptr);
        remove(path);
    }
}

static bool copy_files(const char *source_directory, char *const *names, const char *target_directory,
                       GError **error) {
    if (!*names)
        return cc_fail(error, "%s is missing; keep share/clipcheck with the program, or set CLIPCHECK_KIT",
                       source_directory);
    for (char *const *name = names; *name; name++) {
        g_autofree char *target = g_build_filename(target_directory, *name, nullptr);
        if (g_file_test(target, G_FILE_TEST_EXISTS) || g_file_test(target, G_FILE_TEST_IS_SYMLINK))
            return cc_fail(
                error, "%s exists, so nothing was written; name a new directory: clipcheck init DIR", target);
    }
    for (char *const *name = names; *name; name++) {
        g_autofree char *source = g_build_filename(source_directory, *name, nullptr);
        g_autofree char *target = g_build_filename(target_directory, *name, nullptr);
        g_autofree char *text = cc_file_read(source, nullptr, error);
        if (!text || !cc_file_write(target, text, -1, error)) {
            remove_files(names, name, target_directory);
            return false;
        }
    }
    return true;
}

static int32_t run_init(cc_cli *cli, GError **error) {
    g_autofree char *templates = cc_get_data_path("cli/data/init");
    g_auto(GStrv) names = cc_directory_list(templates, "");
    if (!copy_files(templates, names, cli->arg_count ? cli->args[0] : ".", error))
        return CC_EXIT_ERROR;
    g_autofree char *written = g_strjoinv(", ", names);
    fprintf(cli->out, "Wrote %s.\nRun 'clipcheck check' %s, then point adapter.c at your own source.\n",
            written, cli->arg_count ? "in that directory" : "here");
    return EXIT_SUCCESS;
}

const cc_command cc_init_command = {
    .name = "init",
    .arguments = "[DIR]",
    .summary = "Write a working adapter, level, script and project file",
    .max_args = 1,
    .run = run_init,
};
