// The frame with the highest cycle count over every map of a proof.
#pragma once

#include "search/prove/proof.h"

/// If `proof` measured a worst frame, replays its run and records it in `check->proof` and in the headline.
/// A confirmed run is saved in the output directory as a map and a script.
[[nodiscard]] bool cc_report_worst_frame(cc_run *run, cc_check *check, const cc_proof *proof, GError **error);
