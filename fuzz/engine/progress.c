// Keeps a bounded number of progress samples, and plots them.
#include "fuzz/engine/progress.h"

cc_campaign_progress cc_campaign_progress_start(void) {
    return (cc_campaign_progress){.start_us = g_get_monotonic_time(), .interval_us = G_USEC_PER_SEC / 5};
}

void cc_campaign_progress_add(cc_campaign_progress *progress, const cc_campaign_totals *totals,
                              bool is_final) {
    const int64_t elapsed_us = g_get_monotonic_time() - progress->start_us;
    if (!is_final && progress->count &&
        elapsed_us < progress->samples[progress->count - 1].elapsed_us + progress->interval_us)
        return;
    if (progress->count == CC_MAX_PROGRESS_SAMPLES) {
        progress->count /= 2;
        progress->interval_us *= 2;
        for (uint32_t i = 0; i < progress->count; i++)
            progress->samples[i] = progress->samples[2 * i];
    }
    progress->samples[progress->count].elapsed_us = elapsed_us;
    progress->samples[progress->count++].totals = *totals;
}

void cc_campaign_progress_add_plots(const cc_campaign_progress *progress, const char *unit, cc_check *check) {
    cc_plot discoveries = cc_plot_make("fuzz-progress", "Fuzzing progress", "seconds", "count");
    cc_string_list_add(&discoveries.columns, "cases in the corpus");
    cc_string_list_add(&discoveries.columns, "findings");
    cc_plot steps = cc_plot_make("fuzz-work", "Work done while fuzzing", "seconds", unit);
    steps.style = CC_PLOT_LINES;
    cc_string_list_add(&steps.columns, unit);
    for (uint32_t i = 0; i < progress->count; i++) {
        const cc_campaign_totals *totals = &progress->samples[i].totals;
        const int64_t elapsed_ms = progress->samples[i].elapsed_us / 1000;
        const double elapsed_s = (double)elapsed_ms / 1000;
        cc_plot_add_row(&discoveries,
                        (const double[]){elapsed_s, (double)totals->corpus, (double)totals->findings});
        cc_plot_add_row(&steps, (const double[]){elapsed_s, (double)totals->frames});
    }
    cc_list_append(&check->plots, discoveries);
    cc_list_append(&check->plots, steps);
}
