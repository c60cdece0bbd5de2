// Validation of a partitioner's descriptor and of boxes against its limits.
#pragma once

#include "clipcheck.h"
#include "sim/process/property.h"

enum { CC_MAX_PROXIES = 16384, CC_MAX_CELL_PX = 1 << 16 };

/// Validates `partitioner` and writes its limits to `limits`, with defaults filled in.
bool cc_partitioner_read_limits(const cc_partitioner *partitioner, cc_proxy_limits *limits, GError **error);

/// Returns true if the partitioner's proxies have collision filter masks.
static inline bool cc_partitioner_has_filter(const cc_partitioner *partitioner) {
    const cc_filter *filter = &partitioner->filter;
    return filter->collide || filter->flag_bits || filter->lone_bits;
}

/// Returns the properties that cannot be checked because `partitioner` lacks the optional callback.
static inline cc_properties cc_partitioner_get_uncheckable_properties(const cc_partitioner *partitioner) {
    return (partitioner->live ? 0 : CC_BIT(CC_POOL_LEAK)) |
           (partitioner->pairs ? 0 : CC_BIT(CC_DUPLICATE_PAIR));
}

/// Returns a phrase that names the limit that `box` violates, or nullptr. The size limits apply only if
/// `is_proxy`.
const char *cc_proxy_limits_find_violation(const cc_proxy_limits *limits, const cc_bounds *box,
                                           bool is_proxy);
