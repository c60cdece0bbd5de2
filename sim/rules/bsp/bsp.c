/* A binary space partition rebuilt each frame, after the collision layer of libakgl. */
#include "bsp.h"

#include <string.h>

enum { CROSSES, BELOW, ABOVE };

typedef struct query_args {
    const bsp_box *box;
    unsigned min_index; /* entries of `order` before this index are skipped */
    void (*found)(void *context, unsigned id);
    void *context;
} query_args;

typedef struct pair_args {
    unsigned id;
    void (*found)(void *context, unsigned a, unsigned b);
    void *context;
} pair_args;

static int is_overlapping(const bsp_box *a, const bsp_box *b) {
    BSP_COUNT(bounds_tests);
    return a->low[0] < b->high[0] && b->low[0] < a->high[0] && a->low[1] < b->high[1] &&
           b->low[1] < a->high[1];
}

static int classify_box(const bsp_node *node, const bsp_box *box) {
    if (box->high[node->axis] <= node->split)
        return BELOW;
    return box->low[node->axis] >= node->split ? ABOVE : CROSSES;
}

/* Splits at the midpoint of the longer axis of the bounding box of the proxies' centers. */
static void choose_split(const bsp *tree, bsp_node *node) {
    float min_center[2], max_center[2];
    for (unsigned i = 0; i < node->count; i++) {
        const bsp_box *box = &tree->boxes[tree->order[node->first + i]];
        BSP_COUNT(entries_walked);
        for (int axis = 0; axis < 2; axis++) {
            const float center = (box->low[axis] + box->high[axis]) / 2;
            min_center[axis] = i && min_center[axis] < center ? min_center[axis] : center;
            max_center[axis] = i && max_center[axis] > center ? max_center[axis] : center;
        }
    }
    node->axis = max_center[1] - min_center[1] > max_center[0] - min_center[0];
    node->split = (min_center[node->axis] + max_center[node->axis]) / 2;
}

/* Moves the proxies on `side` to the front of order[first...]. Returns the index after the last one. */
static unsigned partition_by_side(bsp *tree, const bsp_node *node, unsigned first, int side) {
    for (unsigned i = first; i < (unsigned)node->first + node->count; i++) {
        const unsigned short id = tree->order[i];
        BSP_COUNT(entries_walked);
        if (classify_box(node, &tree->boxes[id]) == side) {
            tree->order[i] = tree->order[first];
            tree->order[first++] = id;
        }
    }
    return first;
}

static unsigned short build_subtree(bsp *tree, unsigned first, unsigned end, int depth) {
    if (first == end)
        return 0;
    const unsigned short index = ++tree->node_count;
    bsp_node *node = &tree->nodes[index];
    *node = (bsp_node){.first = (unsigned short)first, .count = (unsigned short)(end - first)};
    if (node->count <= BSP_LEAF_SIZE || depth == BSP_MAX_DEPTH)
        return index;
    choose_split(tree, node);
    const unsigned below = partition_by_side(tree, node, first, CROSSES);
    const unsigned above = partition_by_side(tree, node, below, BELOW);
    if (above - below == node->count || above == first) /* every proxy is on one side */
        return index;
    node->count = (unsigned short)(below - first);
    node->below = build_subtree(tree, below, above, depth + 1);
    node->above = build_subtree(tree, above, end, depth + 1);
    return index;
}

void bsp_init(bsp *tree) {
    memset(tree->present, 0, sizeof tree->present);
    bsp_rebuild(tree);
}

void bsp_place(bsp *tree, unsigned id, const bsp_box *box) {
    tree->boxes[id] = *box;
    tree->present[id] = 1;
}

void bsp_remove(bsp *tree, unsigned id) {
    tree->present[id] = 0;
}

void bsp_rebuild(bsp *tree) {
    const unsigned char *end = tree->present + BSP_MAX_PROXIES;
    tree->proxy_count = tree->node_count = 0;
    for (const unsigned char *cursor = tree->present; (cursor = memchr(cursor, 1, (size_t)(end - cursor)));
         cursor++)
        tree->order[tree->proxy_count++] = (unsigned short)(cursor - tree->present);
    build_subtree(tree, 0, tree->proxy_count, 0);
}

static void query_subtree(const bsp *tree, const bsp_node *node, const query_args *query) {
    BSP_COUNT(cells_read);
    const unsigned end = (unsigned)node->first + node->count;
    for (unsigned i = node->first > query->min_index ? node->first : query->min_index; i < end; i++) {
        BSP_COUNT(entries_walked);
        if (is_overlapping(query->box, &tree->boxes[tree->order[i]]))
            query->found(query->context, tree->order[i]);
    }
    if (node->below && classify_box(node, query->box) != ABOVE)
        query_subtree(tree, &tree->nodes[node->below], query);
    if (node->above && classify_box(node, query->box) != BELOW)
        query_subtree(tree, &tree->nodes[node->above], query);
}

void bsp_query(const bsp *tree, const bsp_box *box, void (*found)(void *context, unsigned id),
               void *context) {
    if (tree->node_count)
        query_subtree(tree, &tree->nodes[1], &(query_args){box, 0, found, context});
}

static void report_pair(void *context, unsigned id) {
    const pair_args *pair = context;
    pair->found(pair->context, pair->id, id);
}

/* A proxy is tested only against later entries of `order`: those in its node and in that node's subtrees. */
void bsp_pairs(const bsp *tree, void (*found)(void *context, unsigned a, unsigned b), void *context) {
    for (const bsp_node *node = tree->nodes + 1; node <= tree->nodes + tree->node_count; node++) {
        for (unsigned i = node->first; i < (unsigned)node->first + node->count; i++) {
            pair_args pair = {tree->order[i], found, context};
            query_subtree(tree, node, &(query_args){&tree->boxes[pair.id], i + 1, report_pair, &pair});
        }
    }
}
