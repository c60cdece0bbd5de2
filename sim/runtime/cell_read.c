// The slow path of cc_read: a read outside the level, or any read while clipcheck records reads.
#include "sim/runtime/link.h"

uint64_t cc_unreported_extent;
uint64_t *const cc_unreported_extent_address = &cc_unreported_extent;

cc_i32 cc_report_read(cc_i32 col, cc_i32 row, cc_u32 bits) {
    return cc_rule_link.read_cell(cc_rule_link.host, col, row, bits);
}
