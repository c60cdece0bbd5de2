// Runs the tutorial's commands. Each line of a text block must be in the output of the commands above it.
#include "tests/support/cli.h"

Test(tutorial, every_command_runs_and_prints_what_the_page_shows) {
    char **parts = g_strsplit(read_file(CC_SOURCE_DIR "/docs/tutorial.md"), "```", -1);
    command_result last = {0};
    int blocks = 0;
    for (int i = 1; parts[i - 1] && parts[i]; i += 2, blocks++) {
        if (g_str_has_prefix(parts[i], "sh\n")) {
            last = run_shell("set -e\n%s", parts[i] + 3);
            assert_exit(last, 0);
            continue;
        }
        for (char **line = g_strsplit(parts[i], "\n", -1) + 1; *line; line++)
            assert_contains(last.out, *line);
    }
    cr_assert_geq(blocks, 9);
}
