// The case generator for partitioners. A case encodes a sequence of operations.
#pragma once

#include "fuzz/generators/generator.h"

extern const cc_generator cc_sequence_generator_ops;
