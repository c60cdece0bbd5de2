// The `wrong-answer` oracle: checks a mover's pure queries against an exact scan of the pixels.
#pragma once

#include "oracles/alarm.h"
#include "oracles/pixels.h"

enum { CC_MAX_QUERY_PX = 512, CC_MAX_QUERY_COORDINATE = 1 << 23 }; // limits on a box's size and position

typedef enum cc_query_kind {
    CC_QUERY_SOLID_AT,
    CC_QUERY_BOX_BLOCKED,
    CC_QUERY_BOX,
    CC_QUERY_SETTLE,
    CC_QUERY_COLLIDE, // the pair filter
    CC_QUERY_KIND_COUNT
} cc_query_kind;

/// The names of the queries in clipcheck.h, indexed by cc_query_kind and terminated by nullptr.
extern const char *const cc_query_names[];

typedef struct cc_query {
    cc_query_kind kind;
    cc_bounds box;    // nonempty query box; `solid_at` uses its top left corner
    cc_proxy pair[2]; // the proxies that CC_QUERY_COLLIDE tests
} cc_query;

bool cc_query_is_implemented(const cc_mover *mover, cc_query_kind kind);

/// Returns true if `mover` implements any query or a pair filter. Stepping the mover may never run that code.
bool cc_mover_has_queries(const cc_mover *mover);

/// Returns the properties that only queries can check, and that a search of steps therefore leaves unchecked.
cc_properties cc_query_get_properties(const cc_mover *mover);

/// Returns the pixels that `query` tests.
cc_rect cc_query_get_pixels(const cc_query *query);

/// Runs `query` on a loaded mover. If the result is wrong, sets `alarm` and returns false. The caller must
/// have installed the fault handler.
bool cc_query_check_result(const cc_mover *mover, const cc_pixels *pixels, const cc_query *query,
                           cc_alarm *alarm);
