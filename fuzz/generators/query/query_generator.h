// The case generator for a mover's pure queries and its pair filter.
#pragma once

#include "fuzz/generators/generator.h"

extern const cc_generator cc_query_generator_ops;
