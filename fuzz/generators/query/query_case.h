// The fuzzer's encoding of a query case: layers of cells in the level's bottom right corner, and queries near
// them. Every byte string is valid, and 0 is the simplest value of each byte.
#pragma once

#include "search/replay/queries/query_runner.h"
#include "sim/support/random.h"

enum {
    CC_QUERY_CASE_SIDE = 5,
    CC_QUERY_CASE_LAYERS = 3,
    CC_QUERY_CASE_SHAPES = 2,
    CC_QUERY_CASE_QUERIES = 24
};

/// A coordinate: a cell boundary, plus `px` pixels, plus or minus a fraction.
typedef struct cc_encoded_edge {
    uint8_t cell, px, fraction;
} cc_encoded_edge;

typedef struct cc_encoded_query {
    uint8_t kind; // encoded query kind; 0 marks an unused slot
    union {
        cc_encoded_edge edges[4]; // left, top, right (relative to left), bottom (relative to top)
        struct {
            uint8_t id, group, flags[4], lone[4];
        } masks[2];
    };
} cc_encoded_query;

typedef struct cc_query_case {
    uint8_t placement; // position of the cells: at the origin, or beyond 32,768 pixels on one axis
    uint8_t tile_size, open_sides;
    uint8_t shapes[CC_QUERY_CASE_SHAPES][4]; // encoded solid rectangle of each shape tile
    struct {
        uint8_t role; // absent, collidable or decorative
        uint8_t cells[CC_QUERY_CASE_SIDE][CC_QUERY_CASE_SIDE];
    } layers[CC_QUERY_CASE_LAYERS];
    cc_encoded_query queries[CC_QUERY_CASE_QUERIES];
} cc_query_case;

void cc_query_case_generate(cc_query_case *query_case, cc_random *random);

/// Returns the level that `query_case` encodes, or nullptr if the contract of `rule` rejects it.
cc_level *cc_query_case_decode_level(const cc_query_case *query_case, const cc_rule *rule);

/// Writes up to CC_QUERY_CASE_QUERIES entries to `queries`, of kinds that `rule` implements. Returns the
/// count.
uint32_t cc_query_case_decode_queries(const cc_query_case *query_case, const cc_rule *rule,
                                      const cc_level *level, cc_query *queries);
