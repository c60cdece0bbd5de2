// The JSON form of the results that are specific to `fuzz`.
#include "reports/model/fuzz_details.h"
#include "reports/model/serialize_fields.h"

// clang-format off
static const cc_schema level_extent_schema = CC_STRUCT_SCHEMA(cc_level_extent,
    CC_FIELD(cc_level_extent, cols, "cols"),
    CC_FIELD(cc_level_extent, rows, "rows"),
    CC_FIELD(cc_level_extent, width_px, "width_px"),
    CC_FIELD(cc_level_extent, height_px, "height_px"));

const cc_schema cc_fuzz_details_schema = CC_STRUCT_SCHEMA(cc_fuzz_details,
    CC_FIELD(cc_fuzz_details, engine, "engine", CC_REQUIRED),
    CC_FIELD(cc_fuzz_details, has_sanitizers, "sanitizers"),
    CC_FIELD(cc_fuzz_details, seed, "seed"),
    CC_FIELD(cc_fuzz_details, resumed_count, "resumed"),
    CC_FIELD(cc_fuzz_details, declined_count, "declined"),
    CC_FIELD(cc_fuzz_details, corpus_count, "corpus"),
    CC_POINTER_FIELD(cc_fuzz_details, largest_level, "largest_level", &level_extent_schema));

const cc_schema cc_exported_target_schema = CC_STRUCT_SCHEMA(cc_exported_target,
    CC_FIELD(cc_exported_target, program, "program", CC_REQUIRED),
    CC_FIELD(cc_exported_target, seeds, "seeds", CC_REQUIRED),
    CC_FIELD(cc_exported_target, mutator, "mutator", CC_REQUIRED));
// clang-format on
