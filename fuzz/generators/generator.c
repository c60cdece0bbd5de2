// The part of a generator's `describe` that is the same for every case type.
#include "fuzz/generators/generator.h"

#include "search/replay/case_types.h"

void cc_describe_test_case(const cc_test_case *test_case, cc_rule *rule, bool shrink, cc_finding *finding) {
    g_autoptr(cc_test_case) shrunk =
        shrink ? cc_test_case_shrink(test_case, rule, &finding->alarm, nullptr) : nullptr;
    cc_test_case_format(shrunk ? shrunk : test_case, rule, finding);
}
