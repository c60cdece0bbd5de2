// The vectorized linear scan.
#include "oracles/linear_scan.h"

#include <math.h>

// On x86-64 the dynamic loader selects the clone with the widest vectors that the CPU supports.
#if defined(__x86_64__) && defined(__GLIBC__)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

const cc_bounds cc_scan_empty_box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

cc_bounds cc_scan_normalize_box(cc_bounds box, bool touching) {
    if (touching)
        return (cc_bounds){box.left, box.top, nextafterf(box.right, INFINITY),
                           nextafterf(box.bottom, INFINITY)};
    return box.left < box.right && box.top < box.bottom ? box : cc_scan_empty_box;
}

void cc_scan_set_box(cc_scan_block *blocks, uint32_t id, cc_bounds box) {
    cc_scan_block *block = &blocks[id / CC_SCAN_LANES];
    block->left[id % CC_SCAN_LANES] = box.left;
    block->top[id % CC_SCAN_LANES] = box.top;
    block->right[id % CC_SCAN_LANES] = box.right;
    block->bottom[id % CC_SCAN_LANES] = box.bottom;
}

#define FOUR_BITS(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)

WIDEST_VECTORS static void scan_blocks(const cc_scan_block *blocks, uint32_t block_count, cc_bounds box,
                                       uint32_t *hits) {
    static const uint32_t bit[CC_SCAN_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                                FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
    for (const cc_scan_block *block = blocks; block < blocks + block_count; block++) {
        uint32_t word = 0;
#pragma GCC unroll 8
        for (uint32_t i = 0; i < CC_SCAN_LANES; i++) {
            const uint32_t overlaps = (block->left[i] < box.right) & (box.left < block->right[i]) &
                                      (block->top[i] < box.bottom) & (box.top < block->bottom[i]);
            word |= bit[i] & -overlaps;
        }
        *hits++ = word;
    }
}

void cc_scan_find_overlaps(const cc_scan_block *blocks, uint32_t block_count, cc_bounds box, uint32_t *hits) {
    scan_blocks(blocks, block_count, box, hits);
}
