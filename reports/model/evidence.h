// The data recorded by the confirming replay of a finding, from which the views draw the finding.
#pragma once

#include "oracles/pixels.h"
#include "reports/model/schema.h"
#include "reports/model/values.h"

constexpr int32_t CC_NO_SURFACE = INT32_MIN;

/// The body after a step. Frame 0 is the start. Stored packed: every member is a 32-bit integer.
typedef struct cc_frame {
    cc_rect box;
    int32_t foot_x;
    uint32_t buttons, flags;
    int32_t label; // an index into `labels`, or -1
    cc_properties violated;
    int32_t surface_y; // y of the nearest surface that the column scan finds, or CC_NO_SURFACE
    int32_t refused_x, refused_y;
    cc_rect inspected; // the cells that the inspector shows
} cc_frame;

typedef enum cc_mark_kind {
    CC_MARK_OFFENDING, // pixels that violate the property
    CC_MARK_OPEN,      // free space that the rule refused to move the body into
    CC_MARK_READ,      // a cell that the rule read
    CC_MARK_SOLID,     // a moving solid; `value` is its kind
    CC_MARK_CHANGED,   // a cell whose glyph is `value` from this frame on
    CC_MARK_VIEW,      // a cell that the inspector shows as `views[value]` from this frame on
    CC_MARK_KIND_COUNT
} cc_mark_kind;

/// An annotated rectangle on one frame. Stored packed: every member is a 32-bit integer.
typedef struct cc_annotation {
    uint32_t frame;
    int32_t kind; // a cc_mark_kind
    cc_rect rect; // bounds in pixels
    uint32_t value;
} cc_annotation;

typedef struct cc_trajectory_point {
    int32_t x, y;
} cc_trajectory_point;

typedef struct cc_mover_evidence {
    bool is_top_down;
    bool has_reads;       // map reads were traced, so CC_MARK_READ marks are complete
    uint32_t first_frame; // frame number of `frames.items[0]`
    cc_string_list button_names, labels;
    CC_LIST(cc_cell_view) views;
    CC_LIST(cc_frame) frames;           // the last frames up to the failing one
    CC_LIST(cc_annotation) marks;       // annotations in frame order
    CC_LIST(cc_trajectory_point) trail; // foot positions on a sample of the earlier frames
} cc_mover_evidence;

typedef struct cc_evidence_box {
    double x, y, w, h;
} cc_evidence_box;

/// A proxy's box over a range of operations, which are numbered from 1.
typedef struct cc_proxy_snapshot {
    cc_evidence_box box;
    uint32_t id;
    uint32_t from;   // number of the operation that set `box`
    uint32_t until;  // in `earlier_boxes`: number of the operation that replaced `box`
    bool is_removed; // in `boxes`: true if the proxy was removed
} cc_proxy_snapshot;

typedef struct cc_pool_sample {
    uint64_t live, expected;
} cc_pool_sample;

typedef struct cc_partitioner_evidence {
    int32_t cell_w, cell_h;
    cc_string_list operations;                // the text of the last operations
    CC_LIST(int32_t) failing_ids;             // ids of the missed, stale or duplicated proxies
    cc_evidence_box *query;                   // the failing query, or nullptr
    CC_LIST(cc_proxy_snapshot) boxes;         // the proxies' boxes after the last operation
    CC_LIST(cc_proxy_snapshot) earlier_boxes; // the boxes that `operations` replaced
    bool is_truncated;                        // some boxes were omitted
    CC_LIST(cc_pool_sample) pool;             // pool usage after each of `operations`; empty if not counted
} cc_partitioner_evidence;

extern const cc_schema cc_mover_evidence_schema, cc_partitioner_evidence_schema;
