// Frame costs, aggregated by body label and by position in memory that all workers share.
#pragma once

#include "reports/model/heat.h"
#include "search/explore/search.h"

enum { CC_MAX_LABELS = 32, CC_LABEL_SIZE = 32, CC_COST_BINS = 32768 };

/// The costs of the frames with one label. Costs below 4,096 have a bin each; larger costs are truncated to
/// their 12 most significant bits.
typedef struct cc_histogram {
    char label[CC_LABEL_SIZE];
    uint64_t frames, total;
    uint32_t best, worst;
    uint64_t *bins;
} cc_histogram;

/// The worst and best cost, encoded so that both members only increase from their initial 0, which means no
/// frame.
typedef struct cc_cost_extremes {
    _Atomic uint32_t worst_plus_one, inverse_best; // worst + 1, and ~best
} cc_cost_extremes;

typedef struct cc_cost_statistics {
    cc_rule *rule;
    uint32_t worker_count;
    cc_heat *heat;             // defines the grid of patches
    cc_cost_extremes *patches; // cost extremes, indexed by the foot's position before the frame
    cc_histogram *histograms;  // CC_MAX_LABELS histograms for each worker
    cc_meter meter;            // records each transition of a search
    size_t shared_size;
} cc_cost_statistics;

[[nodiscard]] cc_cost_statistics *cc_cost_statistics_new(cc_rule *rule, const cc_level *level,
                                                         uint32_t worker_count, GError **error);
void cc_cost_statistics_free(cc_cost_statistics *statistics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_cost_statistics, cc_cost_statistics_free)

/// Call cc_cost_begin_step before the rule's `step`, and cc_cost_end_step after. cc_cost_end_step returns the
/// step's cost: cycles if `rule` has CC_CAPABILITY_CYCLE_COUNT, and otherwise the number of cells read.
void cc_cost_begin_step(cc_rule *rule);
uint32_t cc_cost_end_step(const cc_rule *rule);

/// Records the `cost` of the frame that the rule has just run with `buttons`. The frame's initial pose is
/// `simulation->previous_pose`.
void cc_cost_statistics_add_frame(const cc_cost_statistics *statistics, uint32_t worker,
                                  const cc_simulation *simulation, uint32_t buttons, uint32_t cost);

/// Sums the histograms of all workers into those of worker 0, and returns the sums sorted by label. Must be
/// called only once, after the workers have exited.
[[nodiscard]] GPtrArray *cc_cost_statistics_merge(cc_cost_statistics *statistics);

uint32_t cc_cost_to_bin(uint32_t cost);
/// Returns the lowest cost in `bin`.
uint32_t cc_cost_from_bin(uint32_t bin);
