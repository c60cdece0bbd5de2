// Runs external programs, and creates temporary directories for them.
#pragma once

#include "sim/support/error.h"

/// Returns the full path of `program`. On failure, `error` names the Debian `package` to install.
char *cc_program_find(const char *program, const char *package, GError **error);

typedef struct cc_subprocess {
    const char *const *argv;
    const char *directory; ///< The working directory, or nullptr for the current directory.
    char **environment;    ///< The program's environment variables, or nullptr to inherit the environment.
    char **output;         ///< If not nullptr, receives the standard output on success.
    char **diagnostics;    ///< If not nullptr, receives the standard error on success.
} cc_subprocess;

/// Runs `subprocess` and waits for it to exit. On failure, the message of `error` is the program's output.
[[nodiscard]] bool cc_subprocess_execute(const cc_subprocess *subprocess, GError **error);

/// cc_subprocess_execute with only `argv` and `output`.
bool cc_subprocess_run(const char *const *argv, char **output, GError **error);

/// Runs a program with its standard error redirected to the file `log_path` in a temporary directory.
[[nodiscard]] bool cc_subprocess_run_logged(const char *const *argv, const char *log_path, GError **error);

/// The absolute path of a new temporary directory. cc_temp_directory_remove deletes it with its contents.
typedef char cc_temp_directory;
cc_temp_directory *cc_temp_directory_new(GError **error);
void cc_temp_directory_remove(cc_temp_directory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_temp_directory, cc_temp_directory_remove)
