// The JSON form of a finding's evidence.
#include "reports/model/evidence.h"
#include "reports/model/serialize_fields.h"

static const cc_schema cell_view_schema =
    CC_TUPLE_SCHEMA(cc_cell_view,
    CC_SCHEMA_FIELD(cc_cell_view, border, "border", &cc_uint32_schema),
    CC_FIELD(cc_cell_view, text, "text"));

const cc_schema cc_mover_evidence_schema = CC_STRUCT_SCHEMA(cc_mover_evidence,
    CC_FIELD(cc_mover_evidence, is_top_down, "top_down"),
    CC_FIELD(cc_mover_evidence, has_reads, "reads_seen"),
    CC_FIELD(cc_mover_evidence, first_frame, "first_frame"),
    CC_FIELD(cc_mover_evidence, button_names, "buttons"),
    CC_FIELD(cc_mover_evidence, labels, "labels"),
    CC_LIST_FIELD(cc_mover_evidence, views, "views", &cell_view_schema),
    CC_PACKED_FIELD(cc_mover_evidence, frames, "frames"),
    CC_PACKED_FIELD(cc_mover_evidence, marks, "marks"),
    CC_PACKED_FIELD(cc_mover_evidence, trail, "trail"));

static const cc_schema box_schema = CC_STRUCT_SCHEMA(cc_evidence_box,
    CC_FIELD(cc_evidence_box, x, "x"),
    CC_FIELD(cc_evidence_box, y, "y"),
    CC_FIELD(cc_evidence_box, w, "w"),
    CC_FIELD(cc_evidence_box, h, "h"));

static const cc_schema final_proxy_schema = CC_STRUCT_SCHEMA(cc_proxy_snapshot,
    CC_SCHEMA_FIELD(cc_proxy_snapshot, box, CC_INLINE, &box_schema),
    CC_FIELD(cc_proxy_snapshot, id, "id"),
    CC_FIELD(cc_proxy_snapshot, from, "from"),
    CC_FIELD(cc_proxy_snapshot, is_removed, "removed"));

static const cc_schema earlier_proxy_schema = CC_STRUCT_SCHEMA(cc_proxy_snapshot,
    CC_SCHEMA_FIELD(cc_proxy_snapshot, box, CC_INLINE, &box_schema),
    CC_FIELD(cc_proxy_snapshot, id, "id"),
    CC_FIELD(cc_proxy_snapshot, from, "from"),
    CC_FIELD(cc_proxy_snapshot, until, "until"));

static const cc_schema pool_sample_schema = CC_TUPLE_SCHEMA(cc_pool_sample,
    CC_FIELD(cc_pool_sample, live, "live"),
    CC_FIELD(cc_pool_sample, expected, "expected"));

const cc_schema cc_partitioner_evidence_schema = CC_STRUCT_SCHEMA(cc_partitioner_evidence,
    CC_FIELD(cc_partitioner_evidence, cell_w, "cell_w"),
    CC_FIELD(cc_partitioner_evidence, cell_h, "cell_h"),
    CC_LIST_FIELD(cc_partitioner_evidence, failing_ids, "culprits", &cc_int32_schema),
    CC_FIELD(cc_partitioner_evidence, operations, "operations", CC_OMIT_ZERO),
    CC_POINTER_FIELD(cc_partitioner_evidence, query, "query", &box_schema),
    CC_LIST_FIELD(cc_partitioner_evidence, earlier_boxes, "earlier_boxes", &earlier_proxy_schema),
    CC_LIST_FIELD(cc_partitioner_evidence, boxes, "boxes", &final_proxy_schema),
    CC_FIELD(cc_partitioner_evidence, is_truncated, "some_left_out"),
    CC_LIST_FIELD(cc_partitioner_evidence, pool, "pool", &pool_sample_schema, CC_OMIT_ZERO));
