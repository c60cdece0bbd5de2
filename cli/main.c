// The entry point: dispatches to a command, and reports its error.
#include "cli/cli.h"

#include "sim/process/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

static const cc_command *const commands[] = {
    &cc_check_command, &cc_replay_command, &cc_explore_command,   &cc_fuzz_command,
    &cc_prove_command, &cc_mutate_command, &cc_cost_command,      &cc_level_command,
    &cc_init_command,  &cc_list_command,   &cc_calibrate_command, &cc_report_command,
};

static void print_help(FILE *out) {
    fputs("Usage: clipcheck COMMAND [OPTION...]\n\nA headless, deterministic testbed for 2D collision "
          "code.\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'clipcheck COMMAND --help' gives a command's arguments and options.\n"
          "Exit: 0 nothing new found, 1 a finding, 2 bad usage or input, 3 inconclusive.\n",
          out);
}

static bool close_output(FILE *out) {
    const bool has_no_error = out && !ferror(out);
    return out && fclose(out) == 0 && has_no_error;
}

static int32_t run_command(const cc_command *command, char **argv, GError **error) {
    cc_cli cli = {0};
    int32_t exit_code = CC_EXIT_ERROR;
    if (cc_cli_parse(&cli, command, argv, error)) {
        cli.out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
        dup2(STDERR_FILENO, STDOUT_FILENO);
        cc_stop_on_interrupt();
        if (cli.out)
            exit_code = command->run(&cli, error);
        if (*error && cc_is_stop_requested() && !cli.save_failed)
            exit_code = cc_cli_report_interruption(&cli, error);
        if (*error)
            cc_cli_print_partial_results(&cli);
        if (!close_output(cli.out) && !*error) {
            cc_fail(error, "cannot write to standard output: %s", g_strerror(errno));
            exit_code = CC_EXIT_ERROR;
        }
    }
    cc_cli_clear(&cli);
    return exit_code;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGXFSZ, SIG_IGN); // exceeding RLIMIT_FSIZE then fails the write with EFBIG
    const char *name = argc > 1 ? argv[1] : nullptr;
    if (cc_token_equals(name, "--version")) {
        puts("clipcheck " CC_VERSION);
        return 0;
    }
    if (!name || cc_token_find((const char *const[]){"--help", "-h", "help", nullptr}, name) >= 0) {
        print_help(name ? stdout : stderr);
        return name ? 0 : CC_EXIT_ERROR;
    }
    const cc_command *command = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (cc_token_equals(name, commands[i]->name))
            command = commands[i];
    g_autoptr(GError) error = nullptr;
    if (!command)
        cc_fail(&error, "unknown command '%s'; see 'clipcheck --help'", name);
    const int32_t exit_code = command ? run_command(command, argv + 1, &error) : CC_EXIT_ERROR;
    if (error)
        fprintf(stderr, "clipcheck: %s\n", error->message);
    return exit_code;
}
