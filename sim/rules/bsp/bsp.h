/* A binary space partition broadphase, rebuilt each frame. Inserts, moves and removals are deferred to the
   rebuild. It allocates nothing and holds no pointers. Boxes that only touch do not overlap. */
#ifndef BSP_H
#define BSP_H

/* Build settings. */
#ifndef BSP_MAX_PROXIES
#define BSP_MAX_PROXIES 1024 /* up to 32767 */
#endif
#ifndef BSP_COUNT
#define BSP_COUNT(work) /* profiling hook: cells_read, entries_walked or bounds_tests */
#endif

#define BSP_LEAF_SIZE 4
#define BSP_MAX_DEPTH 24

/* The low and high edges on each axis: x, then y. */
typedef struct bsp_box {
    float low[2], high[2];
} bsp_box;

/* An inner node owns the proxies that cross its split. A leaf owns all the proxies in its region. */
typedef struct bsp_node {
    float split;
    unsigned short first, count; /* a range of `order` */
    unsigned short below, above; /* child node indices, or 0 */
    unsigned char axis;
} bsp_node;

typedef struct bsp {
    bsp_box boxes[BSP_MAX_PROXIES];
    unsigned char present[BSP_MAX_PROXIES];
    unsigned short order[BSP_MAX_PROXIES];
    bsp_node nodes[2 * BSP_MAX_PROXIES]; /* a node owns a proxy or has two children; the root is 1 */
    unsigned short proxy_count, node_count;
} bsp;

void bsp_init(bsp *tree);

/* Inserts or moves. The caller chooses ids, below BSP_MAX_PROXIES. */
void bsp_place(bsp *tree, unsigned id, const bsp_box *box);
void bsp_remove(bsp *tree, unsigned id);

/* Call after a frame's changes and before its queries. */
void bsp_rebuild(bsp *tree);

/* Both call `found` once for each overlap. `found` must not change the tree. */
void bsp_query(const bsp *tree, const bsp_box *box, void (*found)(void *context, unsigned id), void *context);
void bsp_pairs(const bsp *tree, void (*found)(void *context, unsigned a, unsigned b), void *context);

#endif
