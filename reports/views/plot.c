// Writes a plot's data and script, and runs gnuplot on them.
#include "reports/views/plot.h"

#include "reports/views/format.h"
#include "sim/support/output_file.h"
#include "sim/support/subprocess.h"
#include "sim/support/text.h"

static const unsigned char script_template[] = {
#embed "reports/web/plot.gp" suffix(, 0)
};

// Appends `text` to `out` without quotes or newlines. That is sufficient because gnuplot expands nothing in a
// single-quoted string.
static void append_escaped_text(GString *out, const char *text) {
    g_autofree char *printable = cc_escape_unprintable(text ? text : "");
    g_autoptr(GString) escaped = g_string_new(printable);
    g_string_replace(escaped, "'", "\u2019", 0);
    g_string_replace(escaped, "\"", "\u201D", 0);
    g_string_append(out, escaped->str);
}

static void append_variable(GString *out, const char *name, const char *value) {
    g_string_append_printf(out, "%s = '", name);
    append_escaped_text(out, value);
    g_string_append(out, "'\n");
}

static char *format_data(const cc_plot *plot) {
    GString *out = g_string_new(nullptr);
    for (size_t i = 0; i < plot->columns.count; i++) {
        const char *name = plot->columns.items[i];
        // A spreadsheet would evaluate a cell that starts with =, +, - or @ as a formula.
        const bool is_formula = strspn(name + strspn(name, " "), "=+-@") > 0;
        append_escaped_text(g_string_append(g_string_append(out, i ? "\t" : ""), is_formula ? "'" : ""),
                            name);
    }
    g_string_append_c(out, '\n');
    CC_FOR_EACH (row, &plot->rows) {
        for (size_t i = 0; i < row->count; i++) {
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            g_string_append_printf(out, "%s%s", i ? "\t" : "",
                                   g_ascii_formatd(number, sizeof number, "%.15g", row->items[i]));
        }
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

static char *format_script(const cc_plot *plot, const char *stem) {
    GString *out = g_string_new(nullptr);
    g_string_printf(out,
                    "# Run in this directory: gnuplot %s.gp > %s.svg\ndata = '%s.tsv'\nlast_column = %zu\n",
                    stem, stem, stem, plot->columns.count);
    append_variable(out, "heading", plot->title);
    append_variable(out, "x_label", plot->x_label);
    append_variable(out, "y_label", plot->y_label);
    append_variable(out, "shape", cc_plot_style_names[plot->style]);
    g_string_append_printf(out, "\n%s", (const char *)script_template);
    return g_string_free(out, false);
}

static bool write_plot_file(const char *directory, const char *stem, const char *suffix, const char *text,
                            GError **error) {
    g_autofree char *path = g_strconcat(directory, "/", stem, suffix, nullptr);
    return cc_output_write(path, text, -1, error);
}

// Runs gnuplot on the script for `stem` in `directory`, and returns the SVG text.
static char *run_gnuplot(const char *directory, const char *stem, GError **error) {
    g_autofree char *gnuplot = cc_program_find("gnuplot", "gnuplot-nox", error);
    g_autofree char *script = g_strconcat(stem, ".gp", nullptr);
    const char *const argv[] = {gnuplot, "--default-settings", script, nullptr};
    g_autofree char *svg = nullptr;
    return gnuplot && cc_subprocess_execute(
                          &(cc_subprocess){.argv = argv, .directory = directory, .output = &svg}, error)
               ? g_steal_pointer(&svg)
               : nullptr;
}

bool cc_plot_render(const cc_plot *plot, const char *output_directory, uint32_t number, cc_plot_image *image,
                    GError **error) {
    g_autofree char *directory = g_build_filename(output_directory, "plots", nullptr);
    g_autofree char *stem = g_strdup_printf("%u-%.40s", number, plot->name ? plot->name : "plot");
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_autofree char *data = format_data(plot);
    g_autofree char *script = format_script(plot, stem);
    if (!write_plot_file(directory, stem, ".tsv", data, error) ||
        !write_plot_file(directory, stem, ".gp", script, error))
        return false;
    g_autoptr(GError) gnuplot_error = nullptr;
    image->script_path = g_strconcat("plots/", stem, ".gp", nullptr);
    image->svg = run_gnuplot(directory, stem, &gnuplot_error);
    image->error = gnuplot_error ? g_strdup(gnuplot_error->message) : nullptr;
    return !image->svg || write_plot_file(directory, stem, ".svg", image->svg, error);
}
