// Reproduces findings that only a sanitizer detects. The clipcheck process has no sanitizer runtime, so it
// cannot load a sanitized rule. It runs the libFuzzer target instead, and exchanges files with it in a
// temporary directory.
#pragma once

#include "fuzz/generators/generator_set.h"

/// Runs cc_finding_reproduce under the sanitizers.
[[nodiscard]] bool cc_reproduce_with_sanitizers(const cc_rule *rule, cc_finding *finding, bool *reproduced,
                                                GError **error);

/// Runs cc_triage_case under the sanitizers.
[[nodiscard]] bool cc_triage_with_sanitizers(const cc_rule *rule, const cc_fuzz_input *input,
                                             cc_finding *finding, bool *reproduced, GError **error);

/// Called in the target: reads the request in `directory`, and writes the response there.
[[nodiscard]] bool cc_sanitizer_replay_serve(cc_rule *rule, const char *directory, GError **error);
