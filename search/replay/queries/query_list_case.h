// The case type of a mover's pure queries: a level and a list of queries.
#pragma once

#include "search/replay/test_case.h"

extern const cc_case_type cc_query_list_case_type;
