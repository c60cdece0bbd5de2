// Builds the details, tables and plots of a cost check.
#include "benches/cost/cost_output.h"

#include "sim/support/text.h"

#include <math.h>

constexpr size_t MAX_PLOT_ROWS = 2000;
constexpr uint32_t DISTRIBUTION_BARS = 60;

double cc_round_to_tenths(double value) {
    return round(value * 10) / 10;
}

cc_check *cc_cost_output_add_check(cc_results *results, const cc_rule *rule, const char *level_name,
                                   cc_coverage coverage) {
    cc_check *check = cc_results_add_check(results, CC_SEARCH_COST, rule->spec->name, level_name);
    check->break_name = g_strdup(rule->break_name);
    check->cpu = g_strdup(rule->cpu);
    check->coverage = coverage;
    check->is_exhaustive = CC_OPTIONAL_BOOL(coverage == CC_COVERAGE_COMPLETE);
    check->cost = g_new0(cc_cost_details, 1);
    return check;
}

// Returns the lowest cost that at least `percent` percent of the frames do not exceed.
static uint32_t compute_percentile(const cc_histogram *histogram, uint64_t percent) {
    uint32_t bin = cc_cost_to_bin(histogram->best);
    for (uint64_t cumulative = histogram->bins[bin]; cumulative * 100 < histogram->frames * percent;)
        cumulative += histogram->bins[++bin];
    g_assert(bin <= cc_cost_to_bin(histogram->worst));
    return MAX(cc_cost_from_bin(bin), histogram->best);
}

static cc_label_cost summarize_histogram(const cc_histogram *histogram) {
    return (cc_label_cost){.label = g_strdup(histogram->label),
                           .frame_count = histogram->frames,
                           .best = histogram->best,
                           .median = compute_percentile(histogram, 50),
                           .p99 = compute_percentile(histogram, 99),
                           .worst = histogram->worst,
                           .mean = cc_round_to_tenths((double)histogram->total / (double)histogram->frames)};
}

static void plot_distribution(cc_check *check, const GPtrArray *histograms, uint32_t best, uint32_t worst) {
    cc_plot plot =
        cc_plot_make("distribution", "Distribution by label", check->cost->unit, "% of the label's frames");
    const uint32_t first_cost = cc_cost_from_bin(cc_cost_to_bin(best));
    const uint32_t bar_width = (worst - first_cost) / DISTRIBUTION_BARS + 1;
    uint64_t bars[CC_MAX_LABELS][DISTRIBUTION_BARS + 1] = {};
    for (uint32_t i = 0; i < histograms->len; i++) {
        const cc_histogram *histogram = histograms->pdata[i];
        cc_string_list_add(&plot.columns, histogram->label);
        for (uint32_t bin = cc_cost_to_bin(histogram->best); bin <= cc_cost_to_bin(histogram->worst); bin++)
            bars[i][(cc_cost_from_bin(bin) - first_cost) / bar_width] += histogram->bins[bin];
    }
    for (uint32_t bar = 0; bar <= (worst - first_cost) / bar_width + 1; bar++) {
        double row[1 + CC_MAX_LABELS] = {first_cost + bar * bar_width};
        for (uint32_t i = 0; i < histograms->len; i++) {
            const cc_histogram *histogram = histograms->pdata[i];
            row[1 + i] = 100.0 * (double)bars[i][bar] / (double)histogram->frames;
        }
        cc_plot_add_row(&plot, row);
    }
    cc_list_append(&check->plots, plot);
}

// Plots the worst and the best cost of each column of patches if `is_by_x` is set, and otherwise of each row.
static void plot_position(cc_check *check, const cc_cost_statistics *statistics, bool is_by_x) {
    const cc_heat *heat = statistics->heat;
    cc_plot plot = is_by_x ? cc_plot_make("by-x", "Cost by position: x", "foot x", check->cost->unit)
                           : cc_plot_make("by-y", "Cost by position: y", "foot y", check->cost->unit);
    cc_string_list_add(&plot.columns, "worst");
    cc_string_list_add(&plot.columns, "best");
    for (int32_t line = 0; line < (is_by_x ? heat->cols : heat->rows); line++) {
        uint32_t worst_plus_one = 0;
        uint32_t inverse_best = 0;
        for (int32_t i = 0; i < (is_by_x ? heat->rows : heat->cols); i++) {
            const cc_cost_extremes *patch =
                &statistics->patches[is_by_x ? i * heat->cols + line : line * heat->cols + i];
            worst_plus_one = MAX(worst_plus_one, patch->worst_plus_one);
            inverse_best = MAX(inverse_best, patch->inverse_best);
        }
        if (worst_plus_one)
            cc_plot_add_row(&plot, (double[]){line * heat->patch_px + !is_by_x, worst_plus_one - 1,
                                              UINT32_MAX - inverse_best});
    }
    cc_list_append(&check->plots, plot);
}

void cc_cost_output_add_statistics(cc_check *check, cc_cost_statistics *statistics) {
    g_autoptr(GPtrArray) histograms = cc_cost_statistics_merge(statistics);
    g_assert(histograms->len > 0);
    cc_table table = cc_table_make(
        "By label", (const char *[]){"label", "frames", "best", "median", "mean", "p99", "worst", nullptr});
    uint64_t frame_count = 0;
    uint32_t best = UINT32_MAX;
    uint32_t worst = 0;
    for (uint32_t i = 0; i < histograms->len; i++) {
        const cc_label_cost label = summarize_histogram(histograms->pdata[i]);
        cc_list_append(&check->cost->labels, label);
        cc_table_add_row(&table, label.label,
                         (double[]){(double)label.frame_count, label.best, label.median, label.mean,
                                    label.p99, label.worst});
        frame_count += label.frame_count;
        best = MIN(best, label.best);
        worst = MAX(worst, label.worst);
    }
    cc_list_append(&check->tables, table);
    check->frames = CC_OPTIONAL_INT(frame_count);
    check->cost->best = CC_OPTIONAL_INT(best);
    check->cost->worst = CC_OPTIONAL_INT(worst);
    plot_distribution(check, histograms, best, worst);
    plot_position(check, statistics, true);
    plot_position(check, statistics, false);
}

// A long script is downsampled: each row has the worst cost of a group of consecutive frames.
void cc_cost_output_add_frame_plot(cc_check *check, const char *title, const uint32_t *costs,
                                   size_t frame_count) {
    cc_plot plot = cc_plot_make("by-frame", title, "frame", check->cost->unit);
    cc_string_list_add(&plot.columns, check->cost->unit);
    const size_t frames_per_row = (frame_count + MAX_PLOT_ROWS - 1) / MAX_PLOT_ROWS;
    for (size_t first = 0; first < frame_count; first += frames_per_row) {
        uint32_t worst = 0;
        for (size_t frame = first; frame < MIN(first + frames_per_row, frame_count); frame++)
            worst = MAX(worst, costs[frame]);
        cc_plot_add_row(&plot, (double[]){(double)first + 1, worst});
    }
    cc_list_append(&check->plots, plot);
}

void cc_cost_output_add_routines(cc_check *check, const cc_routine_cost *routines, size_t routine_count) {
    cc_table table = cc_table_make("The worst frame, by routine",
                                   (const char *[]){"name", "entries", "cycles", "percent", nullptr});
    const double worst = (double)MAX(check->cost->worst.value, 1);
    for (size_t i = 0; i < routine_count; i++) {
        cc_routine_cost routine = routines[i];
        routine.name = g_strdup(routine.name);
        routine.percent = cc_round_to_tenths(100 * (double)routine.cycles / worst);
        cc_list_append(&check->cost->routines, routine);
        cc_table_add_row(&table, routine.name,
                         (double[]){routine.entry_count, (double)routine.cycles, routine.percent});
    }
    cc_list_append(&check->tables, table);
}

void cc_cost_output_add_raster(cc_check *check, bool is_z80) {
    typedef struct display_timing {
        const char *name;
        int32_t cycles_per_line, line_count;
    } display_timing;
    static const display_timing c64_displays[] = {{"C64 PAL", 63, 312}, {"C64 NTSC", 65, 263}, {}};
    static const display_timing spectrum_displays[] = {
        {"Spectrum 48K PAL", 224, 312}, {"Spectrum 48K NTSC", 224, 264}, {}};
    cc_table table = cc_table_make("The worst frame, in raster lines and as a share of the display's frame",
                                   (const char *[]){"display", "lines", "percent", nullptr});
    for (const display_timing *display = is_z80 ? spectrum_displays : c64_displays; display->name;
         display++) {
        const double lines = (double)check->cost->worst.value / display->cycles_per_line;
        const cc_raster_cost raster = {g_strdup(display->name), cc_round_to_tenths(lines),
                                       cc_round_to_tenths(100 * lines / display->line_count),
                                       .exceeds_frame = lines > display->line_count};
        if (raster.exceeds_frame)
            cc_check_add_note(check,
                              "OVER ONE FRAME: the worst frame takes %.1f%% of a %s frame, so the game slows "
                              "down there; --budget %d makes that a failure",
                              raster.percent, display->name, display->cycles_per_line * display->line_count);
        cc_list_append(&check->cost->raster, raster);
        cc_table_add_row(&table, raster.display, (double[]){raster.lines, raster.percent});
    }
    cc_list_append(&check->tables, table);
}

void cc_cost_output_add_call_table(cc_check *check, bool has_work_counts) {
    cc_table table = has_work_counts
                         ? cc_table_make("The mean call of each kind, and the most entries that one walked",
                                         (const char *[]){"call", "count", "cells_read", "entries_walked",
                                                          "bounds_tests", "worst", "host_ns", nullptr})
                         : cc_table_make("The mean call of each kind",
                                         (const char *[]){"call", "count", "host_ns", nullptr});
    CC_FOR_EACH (call, &check->cost->calls) {
        const double work_row[] = {(double)call->call_count,
                                   call->cells_read.value,
                                   call->entries_walked.value,
                                   call->bounds_tests.value,
                                   (double)call->max_entries_walked.value,
                                   call->host_ns};
        const double time_row[] = {(double)call->call_count, call->host_ns};
        cc_table_add_row(&table, call->name, has_work_counts ? work_row : time_row);
    }
    cc_list_append(&check->tables, table);
}

void cc_cost_output_set_headline(cc_headline *headline, const cc_check *check) {
    const cc_cost_details *cost = check->cost;
    headline->is_exhaustive = check->is_exhaustive;
    headline->best = cost->best;
    headline->worst = cost->worst;
    headline->host_ns = cost->host_ns;
    cc_replace_string(&headline->unit, g_strdup(cost->unit));
    cc_replace_string(&headline->worst_script, g_strdup(cost->worst_script));
}
