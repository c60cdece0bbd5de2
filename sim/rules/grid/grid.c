/* A uniform grid broadphase, after the collision layer of libakgl. */
#include "grid.h"

#include <string.h>

#define SPILL (GRID_SIDE * GRID_SIDE)

/* Flags of an entry. Of the cells that two boxes share, only the top left one has both flags in their union.
 */
#define FIRST_COL 1
#define FIRST_ROW 2
#define LOWEST (FIRST_COL | FIRST_ROW)
#define NO_CELL 4 /* entry 0 is in no cell, so a search skips it */

/* A mispredicted branch costs more than several bounds tests. So a search traverses several lists in
   lockstep, collects results without branching, and reports them in batches of this size. */
#define BATCH 128

/* The four edges of a box are the lanes of one vector. A comparison gives -1 in each lane where it is true.
 */
typedef float float4 __attribute__((vector_size(16)));
typedef int int4 __attribute__((vector_size(16)));
typedef long long long2 __attribute__((vector_size(16)));

typedef struct grid_search {
    float4 limits;
    const grid *g;
    grid_link *hits;
    unsigned count;
} grid_search;

/* Two entries of one cell. */
typedef struct entry_pair {
    grid_link a, b;
} entry_pair;

static inline int4 floor_lanes(float4 value) {
    const int4 truncated = __builtin_convertvector(value, int4);
    return truncated + (value < __builtin_convertvector(truncated, float4));
}

static inline grid_span get_cell_span(const grid *g, const grid_box *box) {
    const float4 scale = {g->cols_per_px, g->rows_per_px, g->cols_per_px, g->rows_per_px};
    const float4 edges = (float4){box->left, box->top, box->right, box->bottom} * scale;
    const int4 is_past = edges >= GRID_SIDE;
    const float4 inside = (float4)((int4)edges & (edges > 0) & ~is_past);
    const int4 cells = floor_lanes(inside) | (is_past & (GRID_SIDE - 1));
    return (grid_span){cells[0], cells[1], cells[2], cells[3]};
}

static int get_start_flags(grid_span span, int col, int row) {
    return (col == span.left ? FIRST_COL : 0) | (row == span.top ? FIRST_ROW : 0);
}

/* With `right` and `bottom` negated, a box overlaps another if every lane is below the other's limits. */
static inline float4 pack_edges(const grid_box *box) {
    return (float4){box->left, box->top, -box->right, -box->bottom};
}

static inline float4 get_limits(float4 edges) {
    return -(float4){edges[2], edges[3], edges[0], edges[1]};
}

static inline int is_within(float4 edges, float4 limits) {
    const long2 below = (long2)(edges < limits);
    GRID_COUNT(bounds_tests);
    return (below[0] & below[1]) == -1;
}

static inline float4 get_edges(const grid *g, unsigned id) {
    float4 edges;
    memcpy(&edges, g->proxies[id].edges, sizeof edges);
    return edges;
}

static inline void set_edges(grid *g, unsigned id, const grid_box *box) {
    const float4 edges = pack_edges(box);
    memcpy(g->proxies[id].edges, &edges, sizeof edges);
}

static inline int is_overlapping(const grid *g, unsigned a, unsigned b) {
    return is_within(get_edges(g, a), get_limits(get_edges(g, b)));
}

/* Entry 0 is a sentinel: it absorbs the writes at the end of a list. */
static void link_entry(grid *g, unsigned id, int cell, int starts) {
    if (g->live_entries == GRID_POOL) /* unreachable unless entries leak */
        return;
    const grid_link link = g->free_entries ? g->free_entries : ++g->pool_used;
    grid_entry *entry = &g->pool[link];
    g->free_entries = entry->sibling;
    g->live_entries++;
    entry->id = (grid_link)id;
    entry->cell = (unsigned short)cell;
    entry->starts = (unsigned char)starts;
    entry->sibling = g->proxies[id].entries;
    g->proxies[id].entries = link;
    entry->previous = 0;
    entry->next = g->cells[cell];
    g->pool[entry->next].previous = link;
    g->cells[cell] = link;
}

static void link_proxy(grid *g, unsigned id, grid_span span) {
    g->proxies[id].span = span;
    if ((span.right - span.left + 1) * (span.bottom - span.top + 1) > GRID_MAX_CELLS) {
        link_entry(g, id, SPILL, LOWEST);
        return;
    }
    for (int row = span.top; row <= span.bottom; row++)
        for (int col = span.left; col <= span.right; col++)
            link_entry(g, id, row * GRID_SIDE + col, get_start_flags(span, col, row));
}

void grid_init(grid *g, float cell_w, float cell_h) {
    memset(g, 0, sizeof *g);
    g->cols_per_px = 1 / cell_w;
    g->rows_per_px = 1 / cell_h;
    g->pool[0].starts = NO_CELL;
}

void grid_insert(grid *g, unsigned id, const grid_box *box) {
    set_edges(g, id, box);
    link_proxy(g, id, get_cell_span(g, box));
}

void grid_remove(grid *g, unsigned id) {
    while (g->proxies[id].entries) {
        const grid_link link = g->proxies[id].entries;
        grid_entry *entry = &g->pool[link];
        GRID_COUNT(entries_walked);
        *(entry->previous ? &g->pool[entry->previous].next : &g->cells[entry->cell]) = entry->next;
        g->pool[entry->next].previous = entry->previous;
        g->proxies[id].entries = entry->sibling;
        entry->next = 0; /* grid_pairs walks free entries too */
        entry->starts = 0;
        entry->sibling = g->free_entries;
        g->free_entries = link;
        g->live_entries--;
    }
}

void grid_move(grid *g, unsigned id, const grid_box *box) {
    const grid_span span = get_cell_span(g, box);
    set_edges(g, id, box);
    if (memcmp(&span, &g->proxies[id].span, sizeof span) == 0)
        return;
    grid_remove(g, id);
    link_proxy(g, id, span);
}

/* Tests one entry and returns the next. A list that has ended stays at 0. */
static inline grid_link test_entry(grid_search *search, grid_link link, int starts) {
    const grid_entry *entry = &search->g->pool[link];
    GRID_COUNT(entries_walked);
    search->hits[search->count] = entry->id;
    search->count +=
        ((entry->starts | starts) == LOWEST) & is_within(get_edges(search->g, entry->id), search->limits);
    return entry->next;
}

static inline void flush_hits(grid_search *search, void (*found)(void *context, unsigned id), void *context) {
    while (search->count)
        found(context, search->hits[--search->count]);
}

static inline grid_link get_first_entry(const grid *g, int cell, int enabled) {
    GRID_COUNT(cells_read);
    return (grid_link)(g->cells[cell & -enabled] & -enabled);
}

/* Visits the cells in blocks of 2 by 2. */
void grid_query(const grid *g, const grid_box *box, void (*found)(void *context, unsigned id),
                void *context) {
    const grid_span span = get_cell_span(g, box);
    grid_link hits[BATCH + 4];
    grid_search search = {get_limits(pack_edges(box)), g, hits, 0};
    for (int row = span.top; row <= span.bottom; row += 2) {
        for (int col = span.left; col <= span.right; col += 2) {
            const int cell = row * GRID_SIDE + col, starts = get_start_flags(span, col, row);
            const int wide = col < span.right, tall = row < span.bottom;
            grid_link here = get_first_entry(g, cell, 1), right = get_first_entry(g, cell + 1, wide);
            grid_link below = get_first_entry(g, cell + GRID_SIDE, tall),
                      diagonal = get_first_entry(g, cell + GRID_SIDE + 1, wide & tall);
            while (here | right | below | diagonal) {
                here = test_entry(&search, here, starts);
                right = test_entry(&search, right, starts & FIRST_ROW);
                below = test_entry(&search, below, starts & FIRST_COL);
                diagonal = test_entry(&search, diagonal, 0);
                if (search.count > BATCH)
                    flush_hits(&search, found, context);
            }
        }
    }
    flush_hits(&search, found, context);
    for (grid_link link = g->cells[SPILL]; link;) {
        link = test_entry(&search, link, LOWEST);
        flush_hits(&search, found, context);
    }
}

/* Tests the spilled proxy `id` against every proxy that is not on the spill list. */
static void report_spilled_pairs(const grid *g, unsigned id,
                                 void (*found)(void *context, unsigned a, unsigned b), void *context) {
    for (unsigned link = g->pool_used; link; link--) {
        const grid_entry *other = &g->pool[link];
        GRID_COUNT(entries_walked);
        if (other->starts == LOWEST && other->cell != SPILL && is_overlapping(g, id, other->id))
            found(context, id, other->id);
    }
}

/* Tests entry `a` of each candidate against entry `b` and every later entry in the same cell. */
static void test_candidates(const grid *g, entry_pair *candidates, unsigned count,
                            void (*found)(void *context, unsigned a, unsigned b), void *context) {
    while (count) {
        entry_pair hits[BATCH];
        unsigned remaining = 0, hit_count = 0;
        for (unsigned i = 0; i < count; i++) {
            const grid_entry *a = &g->pool[candidates[i].a], *b = &g->pool[candidates[i].b];
            const int lowest = (a->starts | b->starts) == LOWEST;
            GRID_COUNT(entries_walked);
            hits[hit_count] = candidates[i];
            hit_count += lowest & is_overlapping(g, a->id, b->id);
            candidates[remaining] = (entry_pair){candidates[i].a, b->next};
            remaining += b->next != 0;
        }
        for (unsigned i = 0; i < hit_count; i++)
            found(context, g->pool[hits[i].a].id, g->pool[hits[i].b].id);
        count = remaining;
    }
}

void grid_pairs(const grid *g, void (*found)(void *context, unsigned a, unsigned b), void *context) {
    for (grid_link link = g->pool_used; link;) {
        entry_pair candidates[BATCH];
        unsigned count = 0;
        for (; link && count < BATCH; link--) {
            GRID_COUNT(entries_walked);
            candidates[count].a = link;
            candidates[count].b = g->pool[link].next;
            count += candidates[count].b != 0;
        }
        test_candidates(g, candidates, count, found, context);
    }
    for (grid_link link = g->cells[SPILL]; link; link = g->pool[link].next)
        report_spilled_pairs(g, g->pool[link].id, found, context);
}
