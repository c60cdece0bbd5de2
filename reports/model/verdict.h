// The verdict of a command. Searches supply evidence, and only cc_compute_verdict derives a verdict from that
// evidence.
#pragma once

#include <stddef.h>

/// Each value is also the exit code.
typedef enum cc_verdict { CC_PASS = 0, CC_FAIL = 1, CC_INCONCLUSIVE = 3 } cc_verdict;

typedef struct cc_verdict_evidence {
    size_t check_count;
    size_t failed_check_count, inconclusive_check_count;
    size_t new_finding_count; // number of findings that are not in the known list
} cc_verdict_evidence;

/// Returns CC_FAIL if there is a new finding or a failed check. Otherwise returns CC_PASS if there is at
/// least one check and none is inconclusive, or else CC_INCONCLUSIVE.
[[nodiscard]] cc_verdict cc_compute_verdict(const cc_verdict_evidence *evidence);

/// Returns "pass", "fail" or "inconclusive".
const char *cc_verdict_get_name(cc_verdict verdict);
