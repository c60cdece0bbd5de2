// The case type of a partitioner's run: an operation sequence.
#pragma once

#include "search/replay/test_case.h"

extern const cc_case_type cc_sequence_case_type;
