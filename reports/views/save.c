// Writes results.json and every file-based view.
#include "reports/views/save.h"

#include "reports/views/format.h"
#include "reports/views/html.h"
#include "reports/views/junit.h"
#include "reports/views/markdown.h"
#include "reports/views/mutation_view.h"
#include "sim/support/output_file.h"
#include "sim/support/text.h"

// Takes ownership of `text`, which is nullptr if `error` is already set.
static bool write_text(const char *directory, const char *name, char *text, GError **error) {
    g_autofree char *owned_text = text;
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return owned_text && cc_output_write(path, owned_text, -1, error);
}

static bool write_mutation_files(const cc_results *results, GError **error) {
    for (size_t i = 0; i < results->checks->len; i++) {
        const cc_mutation_details *details = cc_results_get_check(results, i)->mutation;
        if (details && !cc_mutation_save_files(details, results->output_directory, error))
            return false;
    }
    return true;
}

static bool write_views(const cc_results *results, GError **error) {
    const char *directory = results->output_directory;
    return write_text(directory, "junit.xml", cc_format_junit(results), error) &&
           write_text(directory, "summary.md", cc_format_markdown(results), error) &&
           write_mutation_files(results, error) &&
           write_text(directory, CC_REPORT_FILE, cc_format_html(results, directory, error), error);
}

bool cc_save_results(const cc_results *results, GError **error) {
    // When `report` rebuilds the views of a run in place, results.json is its input.
    g_autofree char *path = g_build_filename(results->output_directory, CC_RESULTS_FILE, nullptr);
    if (!cc_file_is_input(path) &&
        !write_text(results->output_directory, CC_RESULTS_FILE, cc_results_format_file(results), error))
        return false;
    g_autoptr(GError) view_error = nullptr;
    g_autofree char *quoted_directory = cc_quote_shell_argument(results->output_directory);
    return write_views(results, &view_error) ||
           cc_fail(error,
                   "%s\n" CC_RESULTS_FILE " is saved, but the other files are incomplete; "
                   "'clipcheck report %s' regenerates them",
                   view_error->message, quoted_directory);
}
