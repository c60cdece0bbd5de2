// The files that cmake --install writes work without the source tree.
#include "tests/support/cli.h"

static void install_to_prefix(void) {
    assert_exit(run_shell("cmake --install " CC_BUILD_DIR " --prefix staged && mv staged 'my prefix'"), 0);
}

Test(install, the_program_finds_its_data_files_after_a_move) {
    install_to_prefix();
    command_result result =
        run_shell("PATH=\"$PWD/my prefix/bin:$PATH\"; mkdir game; cd game; "
                  "clipcheck init && clipcheck check --runs 200 && clipcheck mutate c64-slope --named");
    assert_exit(result, 0);
    assert_exit(
        run_shell(
            "rm -r 'my prefix/share/clipcheck/sim'; 'my prefix/bin/clipcheck' explore slope game/level.map"),
        2);
}

Test(install, pkg_config_and_cmake_find_the_header_and_the_program) {
    install_to_prefix();
    write_file(
        "user/CMakeLists.txt",
        "cmake_minimum_required(VERSION 4.4)\nproject(user NONE)\nfind_package(clipcheck 0.1 REQUIRED)\n"
        "add_custom_target(complete_words ALL COMMAND clipcheck::clipcheck --version)\n");
    command_result result =
        run_shell("mv 'my prefix' p; PKG_CONFIG_PATH=p/share/pkgconfig; export PKG_CONFIG_PATH; "
                  "test -f $(pkg-config --variable=includedir clipcheck)/clipcheck.h && "
                  "cmake -S user -B b -DCMAKE_PREFIX_PATH=$PWD/p && cmake --build b");
    assert_exit(result, 0);
    assert_contains(result.out, "clipcheck " CC_VERSION);
}

Test(install, completion_and_the_man_page_list_every_command) {
    command_result result =
        run_shell("source $SRC/packaging/completion.bash; "
                  "complete_words() { COMP_WORDS=(clipcheck \"$@\"); COMP_CWORD=$#; _clipcheck; echo "
                  "\"${COMPREPLY[*]}\"; }; "
                  "complete_words ex; complete_words explore --ex; complete_words explore c64; "
                  "for command in $(complete_words ''); do grep -q \"^\\.B[IR]* $command\\>\" "
                  "$SRC/packaging/clipcheck.1 || "
                  "echo $command; done");
    assert_exit(result, 0);
    cr_assert_str_eq(result.out, "explore\n--exhaustive\nc64-slope\n");
}
