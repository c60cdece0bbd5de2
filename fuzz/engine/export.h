// Writes a fuzz target that runs without clipcheck, for ClusterFuzzLite or the engines' own tools.
#pragma once

#include "fuzz/engine/campaign.h"
#include "reports/model/fuzz_details.h"

/// Writes the program NAME-ENGINE to `directory`, with its libraries in NAME-ENGINE.parts and seed cases in
/// NAME-ENGINE.seeds. A libFuzzer target also gets the seed archive and options file that ClusterFuzzLite
/// reads. Unless `options->unsanitized` is set, $SANITIZER selects the sanitizers.
[[nodiscard]] cc_exported_target *cc_fuzz_export(cc_rule *rule, const cc_campaign_options *options,
                                                 const char *directory, GError **error);
