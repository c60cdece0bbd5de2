// Converts measurements into a cost check's details, tables and plots.
#pragma once

#include "benches/cost/cost_statistics.h"
#include "reports/model/cost.h"
#include "reports/model/results.h"

/// Appends a cost check with empty details to `results`.
cc_check *cc_cost_output_add_check(cc_results *results, const cc_rule *rule, const char *level_name,
                                   cc_coverage coverage);

/// Sets the frame count and the best, worst and per-label costs, and plots the distribution and the cost by
/// position. The check's `unit` must be set, and `statistics` must have at least one frame.
void cc_cost_output_add_statistics(cc_check *check, cc_cost_statistics *statistics);

/// Plots `costs`, the cost of each of `frame_count` frames. The check's `unit` must be set.
void cc_cost_output_add_frame_plot(cc_check *check, const char *title, const uint32_t *costs,
                                   size_t frame_count);

/// Copies the profile of the worst frame to `check`, and sets each routine's percentage of that frame's
/// cycles.
void cc_cost_output_add_routines(cc_check *check, const cc_routine_cost *routines, size_t routine_count);

/// Expresses the worst frame in raster lines of the PAL and NTSC displays of the CPU's reference computer.
void cc_cost_output_add_raster(cc_check *check, bool is_z80);

/// Adds the table of the check's partitioner `calls`.
void cc_cost_output_add_call_table(cc_check *check, bool has_work_counts);

/// Copies the check's main values to the top level of --json.
void cc_cost_output_set_headline(cc_headline *headline, const cc_check *check);

double cc_round_to_tenths(double value);
