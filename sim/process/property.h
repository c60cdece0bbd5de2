// The properties that clipcheck checks, most severe first.
#pragma once

#include "sim/support/error.h"

typedef enum cc_property {
    CC_CRASH,
    CC_HANG,
    CC_NONDETERMINISTIC,
    CC_MISMATCH,
    CC_BAD_SPAWN,
    CC_OUT_OF_BOUNDS,
    CC_THROUGH_WALL,
    CC_BAD_READ,
    CC_FELL_THROUGH,
    CC_IN_WALL,
    CC_IN_GROUND,
    CC_TRAPPED,
    CC_MISSED,
    CC_STALE,
    CC_POOL_LEAK,
    CC_DUPLICATE_PAIR,
    CC_WRONG_ANSWER,
    CC_SCREEN_DAMAGE,
    CC_OFF_SURFACE,
    CC_PHANTOM_BLOCK,
    CC_JITTER,
    CC_ASSERTION,
    CC_EXPECTATION,
    CC_PROPERTY_COUNT
} cc_property;

/// A set of properties.
typedef uint32_t cc_properties;
#define CC_BIT(property) ((cc_properties)1 << (property))

const char *cc_property_get_name(cc_property property);
/// Returns a one-line description of the condition under which `property` holds.
const char *cc_property_get_summary(cc_property property);
/// Returns the property called `name`, or -1.
int32_t cc_property_find(const char *name);
/// Adds the properties named in `list`, which may be nullptr, to `set`.
[[nodiscard]] bool cc_properties_parse(const char *list, cc_properties *set, GError **error);
