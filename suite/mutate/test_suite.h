// The test suite of a mutation run: every test that a project's suites list for one rule, cheapest first.
#pragma once

#include "search/replay/test_case.h"
#include "suite/check/project.h"

/// The kinds of test, in execution order.
typedef enum cc_test_kind : uint8_t {
    CC_TEST_SCRIPT,   // a script, or a stored finding that a script reproduces
    CC_TEST_SEQUENCE, // an operation sequence, or a stored finding of a partitioner
    CC_TEST_FINDING,  // any other stored finding
    CC_TEST_FUZZ,
    CC_TEST_EXPLORE
} cc_test_kind;

typedef struct cc_suite_test {
    cc_test_kind kind;
    char *name; // test name, with paths relative to the project's directory
    const cc_suite *suite;
    const char *path;        // path of a finding
    cc_test_case *test_case; // the case of a script or a sequence; an exploration's case has only a level
    uint64_t run_count;      // run limit of a fuzz test or an exploration; 0 for no limit
} cc_suite_test;

/// Returns the project whose suites test the rule `argument`, and sets `rule` to the RULE argument that they
/// use. The result is `preferred`, which may be nullptr, if that project has such a suite or `is_explicit` is
/// true. Otherwise the result is the nearest project in or above the directory of a user's rule, or the
/// corpus project of a shipped rule. If `argument` is nullptr, `preferred` must test exactly one rule.
[[nodiscard]] cc_project *cc_test_suite_find_project(const char *argument, const cc_project *preferred,
                                                     bool is_explicit, char **rule, GError **error);

/// Returns an array of cc_suite_test, which points into `project`. Unless `runs` is 0, it overrides the
/// suites' `fuzz-runs` and `explore-runs`.
[[nodiscard]] GArray *cc_test_suite_read(const cc_project *project, const cc_rule *rule, uint64_t runs,
                                         GError **error);
