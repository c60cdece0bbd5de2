// The linear scan as scalar loops.
#include "benches/peers/partition/scalar.h"

uint32_t scan_with_branches(const cc_bounds *boxes, uint32_t count, cc_bounds box, uint32_t *ids) {
    uint32_t found = 0;
    for (uint32_t id = 0; id < count; id++)
        if (boxes[id].left < box.right && box.left < boxes[id].right && boxes[id].top < box.bottom &&
            box.top < boxes[id].bottom)
            ids[found++] = id;
    return found;
}

uint32_t scan_without_branches(const cc_bounds *boxes, uint32_t count, cc_bounds box, uint32_t *ids) {
    uint32_t found = 0;
    for (uint32_t id = 0; id < count; id++) {
        ids[found] = id;
        found += (boxes[id].left < box.right) & (box.left < boxes[id].right) & (boxes[id].top < box.bottom) &
                 (box.top < boxes[id].bottom);
    }
    return found;
}
