// A mover's contract: its overrides in the rule's .ini, and the levels that it accepts.
#pragma once

#include "sim/level/level.h"
#include "sim/support/ini.h"

enum { CC_MAX_TOLERANCE_FRAMES = 250 };

/// Applies the [contract] section of `ini`, which may be nullptr, and validates the result. String fields of
/// `contract` then point into `ini`.
bool cc_contract_apply_ini(cc_contract *contract, const cc_ini *ini, GError **error);

/// Checks that `level` has a start position, and the dimensions, tiles and wall border that `limits`
/// requires.
bool cc_limits_check_level(const cc_limits *limits, const cc_level *level, GError **error);
