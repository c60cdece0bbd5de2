// The names of the fuzzing engines, as accepted by --engine.
#include "fuzz/engine/engine.h"

const char *const cc_engine_names[] = {[CC_LIBFUZZER] = "libfuzzer", [CC_AFL] = "afl", nullptr};
