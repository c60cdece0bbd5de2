// Validates a partitioner's descriptor, and boxes against its limits.
#include "sim/rule/partitioner.h"

#include <math.h>

enum { DEFAULT_PROXIES = 256 };
static const float default_extent_px = 1e9f, max_extent_px = 1e30f;

static bool is_valid_extent(float low, float high, const cc_proxy_limits *limits) {
    return low >= -max_extent_px && high <= max_extent_px && high - low >= MAX(limits->min_size, 1);
}

bool cc_partitioner_read_limits(const cc_partitioner *partitioner, cc_proxy_limits *limits, GError **error) {
    if (!partitioner->insert || !partitioner->remove || (!partitioner->query && !partitioner->pairs))
        return cc_fail(error, "clipcheck_partitioner needs insert, remove, and query or pairs");
    *limits = partitioner->limits;
    cc_bounds *area = &limits->area;
    if (!limits->proxies)
        limits->proxies = DEFAULT_PROXIES;
    if (area->left == 0 && area->top == 0 && area->right == 0 && area->bottom == 0)
        *area = (cc_bounds){-default_extent_px, -default_extent_px, default_extent_px, default_extent_px};
    if (limits->max_size == 0)
        limits->max_size = INFINITY;
    if (!limits->fractions) {
        *area = (cc_bounds){ceilf(area->left), ceilf(area->top), floorf(area->right), floorf(area->bottom)};
        limits->min_size = ceilf(limits->min_size);
        limits->max_size = floorf(limits->max_size);
    }
    if (limits->proxies > CC_MAX_PROXIES)
        return cc_fail(error, "limits.proxies is %u; the maximum is %d", limits->proxies, CC_MAX_PROXIES);
    if (limits->cell < 0 || limits->cell > CC_MAX_CELL_PX)
        return cc_fail(error, "limits.cell must be from 0 to %d", CC_MAX_CELL_PX);
    if (!(limits->min_size >= 0 && limits->min_size <= limits->max_size))
        return cc_fail(error, "limits.min_size must be from 0 to limits.max_size");
    return (is_valid_extent(area->left, area->right, limits) &&
            is_valid_extent(area->top, area->bottom, limits)) ||
           cc_fail(error, "limits.area must be {left, top, right, bottom}, large enough for a proxy, and "
                          "with no edge beyond 1e30");
}

const char *cc_proxy_limits_find_violation(const cc_proxy_limits *limits, const cc_bounds *box,
                                           bool is_proxy) {
    const cc_bounds *area = &limits->area;
    if (!(box->left >= area->left && box->top >= area->top && box->right <= area->right &&
          box->bottom <= area->bottom))
        return "is outside the rule's limits.area";
    const double w = (double)box->right - box->left;
    const double h = (double)box->bottom - box->top;
    if (!(w >= 0 && h >= 0))
        return "has a negative width or height";
    if (is_proxy && MIN(w, h) < limits->min_size)
        return "is smaller than the rule's limits.min_size";
    if (is_proxy && MAX(w, h) > limits->max_size)
        return "is larger than the rule's limits.max_size";
    if (!limits->fractions && (box->left != floorf(box->left) || box->top != floorf(box->top) ||
                               box->right != floorf(box->right) || box->bottom != floorf(box->bottom)))
        return "is not in whole pixels, and the rule does not set limits.fractions";
    return nullptr;
}
