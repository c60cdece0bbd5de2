// The JSON form of a proof's details.
#include "reports/model/proof.h"
#include "reports/model/serialize_fields.h"

// clang-format off
static const cc_schema room_schema = CC_STRUCT_SCHEMA(cc_proof_room,
    CC_FIELD(cc_proof_room, cols, "cols"),
    CC_FIELD(cc_proof_room, rows, "rows"),
    CC_FIELD(cc_proof_room, tile_w, "tile_w"),
    CC_FIELD(cc_proof_room, tile_h, "tile_h"),
    CC_FIELD(cc_proof_room, glyphs, "glyphs", CC_REQUIRED));

static const cc_schema size_range_schema = CC_STRUCT_SCHEMA(cc_size_range,
    CC_FIELD(cc_size_range, min_cols, "min_cols"),
    CC_FIELD(cc_size_range, min_rows, "min_rows"),
    CC_FIELD(cc_size_range, max_cols, "max_cols"),
    CC_FIELD(cc_size_range, max_rows, "max_rows"));

static const cc_schema fault_schema = CC_STRUCT_SCHEMA(cc_proof_fault,
    CC_SCHEMA_FIELD(cc_proof_fault, property, "property", &cc_property_schema),
    CC_FIELD(cc_proof_fault, signature, "signature"),
    CC_FIELD(cc_proof_fault, pattern_count, "patterns"),
    CC_POINTER_FIELD(cc_proof_fault, most_general, "widest", &cc_pattern_schema, CC_REQUIRED));

static const cc_schema unconfirmed_alarm_schema = CC_STRUCT_SCHEMA(cc_unconfirmed_alarm,
    CC_SCHEMA_FIELD(cc_unconfirmed_alarm, property, "property", &cc_property_schema),
    CC_FIELD(cc_unconfirmed_alarm, signature, "signature"));

const cc_schema cc_worst_frame_schema = CC_STRUCT_SCHEMA(cc_worst_frame,
    CC_FIELD(cc_worst_frame, cycles, "cycles"),
    CC_FIELD(cc_worst_frame, is_confirmed, "confirmed"),
    CC_FIELD(cc_worst_frame, level_path, "level"),
    CC_FIELD(cc_worst_frame, script_path, "script"));

const cc_schema cc_proof_details_schema = CC_STRUCT_SCHEMA(cc_proof_details,
    CC_FIELD(cc_proof_details, is_partial, "partial", CC_OMIT_ZERO),
    CC_FIELD(cc_proof_details, is_merged, "joined", CC_OMIT_ZERO),
    CC_SCHEMA_FIELD(cc_proof_details, room, "room", &room_schema),
    CC_POINTER_FIELD(cc_proof_details, sizes, "sizes", &size_range_schema),
    CC_SCHEMA_FIELD(cc_proof_details, proved, "proved", &cc_properties_schema),
    CC_LIST_FIELD(cc_proof_details, faults, "faults", &fault_schema, CC_OMIT_ZERO),
    CC_LIST_FIELD(cc_proof_details, unconfirmed, "unconfirmed", &unconfirmed_alarm_schema, CC_OMIT_ZERO),
    CC_POINTER_FIELD(cc_proof_details, worst_frame, "worst_frame", &cc_worst_frame_schema),
    CC_LIST_FIELD(cc_proof_details, figures, "evidence.patterns", &cc_pattern_figure_schema, CC_OMIT_ZERO));
// clang-format on
