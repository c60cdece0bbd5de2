// The coverage-guided fuzzing engines that clipcheck can drive.
#pragma once

typedef enum cc_engine { CC_LIBFUZZER, CC_AFL } cc_engine;

/// Engine names, indexed by cc_engine; null-terminated.
extern const char *const cc_engine_names[];
