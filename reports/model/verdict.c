// Computes the verdict.
#include "reports/model/verdict.h"

#include <glib.h>

cc_verdict cc_compute_verdict(const cc_verdict_evidence *evidence) {
    g_assert(evidence->failed_check_count <= evidence->check_count);
    g_assert(evidence->inconclusive_check_count <= evidence->check_count);
    if (evidence->new_finding_count || evidence->failed_check_count)
        return CC_FAIL;
    return evidence->check_count && !evidence->inconclusive_check_count ? CC_PASS : CC_INCONCLUSIVE;
}

const char *cc_verdict_get_name(cc_verdict verdict) {
    switch (verdict) {
    case CC_PASS:
        return "pass";
    case CC_FAIL:
        return "fail";
    case CC_INCONCLUSIVE:
        return "inconclusive";
    }
    g_assert_not_reached();
}
