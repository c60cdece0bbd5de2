/* A uniform grid broadphase. It allocates nothing and holds no pointers, so a copy is a snapshot.
   It uses the vector types of GCC and clang, which work on any processor.
   Boxes that only touch do not overlap. Every edge must be a number, with left <= right, top <= bottom. */
#ifndef GRID_H
#define GRID_H

#define GRID_SIDE 128

/* Build settings. The pool holds GRID_MAX_CELLS entries for every proxy, so it is never exhausted. */
#ifndef GRID_MAX_PROXIES
#define GRID_MAX_PROXIES 1024
#endif
#ifndef GRID_MAX_CELLS
#define GRID_MAX_CELLS 9 /* a proxy over more cells goes on the spill list */
#endif
#ifndef GRID_LINK
#define GRID_LINK unsigned short
#endif
#ifndef GRID_COUNT
#define GRID_COUNT(work) /* profiling hook: cells_read, entries_walked or bounds_tests */
#endif

#define GRID_POOL (GRID_MAX_PROXIES * GRID_MAX_CELLS)

/* An index into the pool. 0 ends a list. */
typedef GRID_LINK grid_link;
typedef char grid_link_must_be_wider[GRID_POOL <= (grid_link)-1 ? 1 : -1];

typedef struct grid_box {
    float left, top, right, bottom;
} grid_box;

/* The cells that a box covers, both ends included. */
typedef struct grid_span {
    int left, top, right, bottom;
} grid_span;

typedef struct grid_proxy {
    float edges[4]; /* left, top, -right and -bottom */
    grid_span span;
    grid_link entries;
} grid_proxy;

/* One proxy in one cell. */
typedef struct grid_entry {
    grid_link next, previous; /* in the cell's list */
    grid_link sibling;        /* the proxy's next entry, or the next free one */
    grid_link id;
    unsigned short cell;
    unsigned char starts; /* flags: the cell is in the proxy's first column, first row */
} grid_entry;

typedef struct grid {
    grid_link cells[GRID_SIDE * GRID_SIDE + 1]; /* the last is the spill list */
    grid_proxy proxies[GRID_MAX_PROXIES];
    grid_entry pool[GRID_POOL + 1];
    grid_link free_entries, pool_used, live_entries;
    float cols_per_px, rows_per_px;
} grid;

void grid_init(grid *g, float cell_w, float cell_h);

/* The caller chooses ids, below GRID_MAX_PROXIES. */
void grid_insert(grid *g, unsigned id, const grid_box *box);
void grid_move(grid *g, unsigned id, const grid_box *box);
void grid_remove(grid *g, unsigned id);

/* Both call `found` once for each overlap. `found` must not change the grid. */
void grid_query(const grid *g, const grid_box *box, void (*found)(void *context, unsigned id), void *context);
void grid_pairs(const grid *g, void (*found)(void *context, unsigned a, unsigned b), void *context);

#endif
