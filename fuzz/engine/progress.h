// Samples a campaign's totals over time, for the plots of the HTML report.
#pragma once

#include "reports/model/check.h"

constexpr uint32_t CC_MAX_PROGRESS_SAMPLES = 128;

typedef struct cc_campaign_totals {
    uint64_t runs, declined, large_declined, frames, corpus, findings;
} cc_campaign_totals;

typedef struct cc_campaign_progress {
    int64_t start_us;
    int64_t interval_us; // doubles each time `samples` is full
    uint32_t count;
    struct {
        int64_t elapsed_us;
        cc_campaign_totals totals;
    } samples[CC_MAX_PROGRESS_SAMPLES];
} cc_campaign_progress;

[[nodiscard]] cc_campaign_progress cc_campaign_progress_start(void);

/// Stores `totals` if `interval_us` has passed since the previous sample, or if `is_final` is set.
void cc_campaign_progress_add(cc_campaign_progress *progress, const cc_campaign_totals *totals,
                              bool is_final);

/// Adds the progress plots to `check`. `unit` names what `frames` counts.
void cc_campaign_progress_add_plots(const cc_campaign_progress *progress, const char *unit, cc_check *check);
