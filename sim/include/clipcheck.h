/// clipcheck's public header: all that an adapter needs to present a rule.
///
/// An adapter includes the game's source and defines one descriptor, `clipcheck_mover` or
/// `clipcheck_partitioner`. clipcheck compiles it, and saves and restores its globals, function statics
/// and heap by itself. This header includes nothing and declares only names that start with `cc_`,
/// `CC_` or `clipcheck_`, so it cannot collide with an engine's own.
#ifndef CLIPCHECK_H
#define CLIPCHECK_H

#ifdef __cplusplus
extern "C" {
#endif

typedef __UINT8_TYPE__ cc_u8;
typedef __UINT16_TYPE__ cc_u16;
typedef __INT32_TYPE__ cc_i32;
typedef __UINT32_TYPE__ cc_u32;
typedef __SIZE_TYPE__ cc_size;

/* Levels */

/// The pixel kinds, as bit flags. Air is 0; a pixel may have several kinds.
enum { CC_GROUND = 1, CC_WALL = 2, CC_ONE_WAY = 4, CC_LADDER = 8, CC_HAZARD = 16, CC_GOAL = 32 };

typedef enum cc_side { CC_SIDE_LEFT, CC_SIDE_RIGHT, CC_SIDE_TOP, CC_SIDE_BOTTOM, CC_SIDES } cc_side;

/// An edge that neither the level nor the contract specifies is closed, and is treated as wall.
typedef enum cc_edge { CC_EDGE_UNSTATED, CC_EDGE_CLOSED, CC_EDGE_OPEN, CC_EDGE_WRAP } cc_edge;

typedef struct cc_tile {
    cc_u32 glyph;        ///< The tile's text map character. Shapes with no glyph are above 127.
    cc_u8 kinds;         ///< The union of the pixels' kinds.
    cc_u8 full;          ///< The intersection of the pixels' kinds.
    const cc_u8 *pixels; ///< The kinds of each pixel, `tile_w` per row.
} cc_tile;

typedef struct cc_layer {
    const char *name;
    cc_i32 collidable;
    cc_u16 *cells;
} cc_layer;

/// Cells are indices into `tiles`, row by row from the top left. Tile 0 is air.
typedef struct cc_level {
    const char *name;
    cc_i32 cols, rows;
    cc_i32 tile_w, tile_h;
    cc_i32 has_start;
    cc_i32 start_x, start_y; ///< The foot: the body's middle column, one row below the body.
    cc_edge edges[CC_SIDES];
    cc_u16 *cells; ///< The geometry: all collidable layers, merged.
    cc_tile *tiles;
    cc_i32 tile_count;
    cc_layer *layers;
    cc_i32 layer_count;
} cc_level;

static __inline__ const cc_tile *cc_tile_at(const cc_level *level, cc_i32 col, cc_i32 row) {
    return &level->tiles[level->cells[row * level->cols + col]];
}

/* Proxies */

/// The edges of a box, in pixels, with `left` <= `right` and `top` <= `bottom`.
typedef struct cc_bounds {
    float left, top, right, bottom;
} cc_bounds;

/// A box that represents one of a game's objects. Without a filter, its mask is all 0.
typedef struct cc_proxy {
    cc_u32 id;
    cc_bounds bounds;
    cc_u32 group, flags, lone; ///< The collision filter mask.
} cc_proxy;

/// Collision groups. Two proxies may collide if they share a `lone` flag, or have the same `group` and share
/// a bit of `flags`. A proxy never collides with itself. A mover or a partitioner that has a filter must
/// implement exactly this predicate.
typedef struct cc_filter {
    cc_u32 groups;               ///< The number of groups. Group indices start at 0.
    cc_u32 flag_bits, lone_bits; ///< The number of low bits used in `flags` and in `lone`.
    /// The game's filter predicate. It is called only if the boxes of `a` and `b` overlap, and has no side
    /// effects.
    cc_i32 (*collide)(const cc_proxy *a, const cc_proxy *b);
} cc_filter;

/* Movers */

/// The default buttons, for a mover that declares none.
enum { CC_UP = 1, CC_DOWN = 2, CC_LEFT = 4, CC_RIGHT = 8, CC_FIRE = 16 };

enum {
    CC_GROUNDED = 1,
    CC_CLIMBING = 2,
    CC_DROPPING = 4,    ///< The body is intentionally dropping through a one-way platform.
    CC_DEAD = 8,        ///< The run ends on this frame.
    CC_TELEPORTED = 16, ///< This frame's move is discontinuous, as for a door or a respawn.
    CC_EXITED = 32      ///< The run ends on this frame, at a goal.
};

/// A moving platform or block on the current frame. `kind` is CC_WALL or CC_ONE_WAY.
typedef struct cc_solid {
    double x, y, w, h;
    cc_u32 kind;
} cc_solid;

enum { CC_MAX_SOLIDS = 16 };

/// The output of `observe`. All fields except `solids` are zeroed before the call.
typedef struct cc_body {
    double x, y, w, h; ///< The box: its top left corner and size in pixels, fractions allowed.
    /// The remaining displacement, from the body's current position, that terrain blocked on this frame.
    double refused_x, refused_y;
    const char *label; ///< The body's current action, such as "walk". A string constant.
    cc_u32 flags;
    cc_i32 solid_count;
    cc_solid solids[CC_MAX_SOLIDS];
} cc_body;

typedef enum cc_footing {
    CC_FOOTING_BOX,  ///< The whole box collides with ground and is supported by it.
    CC_FOOTING_POINT ///< Only the middle column collides with ground; the box collides with walls.
} cc_footing;

enum { CC_FOREVER = -1 };

/// The overlap that an engine allows by design. Both the depth limit and the duration limit apply.
typedef struct cc_tolerance {
    cc_i32 left_px, right_px, top_px, bottom_px;
    cc_i32 frames;          ///< The maximum duration of an overlap: up to 250, or CC_FOREVER.
    cc_i32 gap_px;          ///< The maximum gap between a stopped body and a surface or wall.
    cc_i32 grounded_frames; ///< The maximum duration of CC_GROUNDED without support: up to 250.
} cc_tolerance;

/// Limits on the levels that a mover accepts and that the fuzzer generates. 0 means no limit.
typedef struct cc_limits {
    cc_i32 min_cols, min_rows, max_cols, max_rows;
    cc_i32 tile_w, tile_h;
    const char *glyphs;   ///< The tile set, such as ".W=".
    cc_i32 framed;        ///< If nonzero, every border cell must be solid.
    cc_i32 thinnest_wall; ///< Minimum wall thickness in cells. Constrains only the fuzzer.
    cc_i32 narrowest_gap; ///< Minimum gap width in cells. Constrains only the fuzzer.
} cc_limits;

typedef struct cc_contract {
    cc_footing footing;
    cc_i32 step_up_px;
    cc_i32 top_down; ///< If nonzero, there is no gravity, so `up` is an ordinary direction.
    cc_tolerance tolerance;
    cc_limits levels;
    cc_edge edges[CC_SIDES]; ///< Defaults for the edges that a level does not specify.
    /// Names of the buttons under which the body should settle, for `jitter`. The default is the buttons that
    /// act as left, right and down, and up if `top_down`. Jump is excluded, since holding it may correctly
    /// cause repeated jumps.
    const char *steady;
    const char *off; ///< Properties not to check, by name.
} cc_contract;

typedef enum cc_screen_format {
    CC_SCREEN_CHARACTERS, ///< One byte per cell, in row-major order. A figure is one byte.
    CC_SCREEN_SPECTRUM    ///< The 6,912 bytes from $4000. A figure is eight rows and an attribute.
} cc_screen_format;

/// The screen of a mover that draws its figure in the cell that contains its foot, for `screen-damage`. The
/// level and the screen have the same top left cell.
typedef struct cc_screen {
    cc_screen_format format;
    cc_i32 cols, rows; ///< The screen size in cells, for CC_SCREEN_CHARACTERS.
    const cc_u8 *memory;
    const cc_u8 *background; ///< A copy of `memory` that `load` takes before it draws the figure.
    const cc_u8 *figure;
} cc_screen;

typedef void (*cc_found_solid)(const cc_bounds *solid);

/// Pure queries on a loaded mover. `fuzz` checks each non-null callback against a scan of the pixels. Ground,
/// walls and everything beyond a closed edge are solid. Boxes that only touch do not overlap.
typedef struct cc_queries {
    cc_i32 fraction_bits; ///< Precision, up to 20: arguments are multiples of 2^-fraction_bits pixels.
    cc_i32 settle_tiles;  ///< The maximum upward move of `settle`.
    cc_i32 open_edges;    ///< If nonzero, `load` reads the level's `edges`, so queries may cross open edges.
    cc_i32 (*solid_at)(float x, float y);
    cc_i32 (*box_blocked)(const cc_bounds *box);
    /// Calls `found` with solid rectangles that overlap `box`. Together they cover every solid pixel of `box`
    /// that is inside the level.
    void (*query_box)(const cc_bounds *box, cc_found_solid found);
    /// Moves `box` up by the minimum number of tiles that leaves it unblocked. Returns 0 on failure.
    cc_i32 (*settle)(cc_bounds *box);
} cc_queries;

typedef enum cc_border { CC_BORDER_NONE, CC_BORDER_SOLID, CC_BORDER_SPECIAL, CC_BORDER_SLOPE } cc_border;

/// A cell as the inspector draws it.
typedef struct cc_cell_view {
    cc_border border;
    char text[12];
} cc_cell_view;

/// A level that is compiled into the engine. The contract specifies its cell size.
typedef struct cc_export {
    const char *name; ///< The level's name. `rule:NAME` is accepted wherever a level file is.
    cc_i32 cols, rows;
    cc_i32 start_x, start_y;
    cc_u32 (*glyph)(
        cc_i32 col,
        cc_i32 row); ///< Returns the glyph at (`col`, `row`). Called before the next `export_level`.
} cc_export;

enum { CC_MAX_KEY = 256 };

/// Lists of names are separated by spaces. Only `load`, `step` and `observe` are required.
typedef struct cc_mover {
    const char *buttons; ///< Up to 32 button names; the first name is bit 0.
    const char *legend;  ///< `glyph` lines, as in a text map, for the rule's own tiles.
    cc_contract contract;

    /// Copies `level` into the engine and places the body's foot at the start position. Globals have their
    /// initial values on entry. Returns 0, or the reason why the engine cannot load `level`.
    const char *(*load)(const cc_level *level);
    /// Runs one whole frame with the button mask `held`.
    void (*step)(cc_u32 held);
    /// Writes the body's current state to `body`, and has no other side effects.
    void (*observe)(cc_body *body);

    /// For a level that changes during a run: returns the current glyph at (`col`, `row`), or 0 if the cell
    /// is unchanged since the load.
    cc_u32 (*glyph_at)(cc_i32 col, cc_i32 row);
    /// The names of values that a script can assert, as in `apples=9`. `counter` returns the current value
    /// for the name at `index`.
    const char *counters;
    cc_i32 (*counter)(cc_i32 index);
    /// Writes a state key of up to CC_MAX_KEY bytes to `bytes` and returns its length. Searches treat states
    /// with equal keys as identical, and report that assumption.
    cc_size (*key)(cc_u8 *bytes);
    /// Writes the engine's built-in level with the zero-based `index` to `level`. Returns 0 if there is none.
    cc_i32 (*export_level)(cc_i32 index, cc_export *level);
    const cc_screen *screen;
    cc_queries queries;
    /// Modifies `view`, the inspector's view of the cell (`col`, `row`) inside the level, for example to show
    /// the cell's flags. Has no other side effects.
    void (*inspect)(cc_i32 col, cc_i32 row, cc_cell_view *view);
    /// The pair filter of a game with collision groups. Every replay checks it before the first frame.
    cc_filter filter;
} cc_mover;

/// The memory layout of the engine's map.
typedef struct cc_map {
    void *cells;       ///< The cell array, or 0 to allocate one between guard pages.
    cc_size size;      ///< The array's size in bytes, if it is larger than the level needs.
    cc_i32 cell_bytes; ///< Bytes per cell: 1, 2 or 4; 0 means 1.
    cc_i32 col_stride; ///< Offset in cells from one column to the next; 0 means 1.
    cc_i32 row_stride; ///< Offset in cells from one row to the next; 0 means the level's width.
    cc_u32 (*encode)(const cc_tile *tile); ///< Returns the value to store for `tile`.
    cc_i32 written; ///< Nonzero if steps modify the map, which makes it part of the state.
    /// For a map that is part of a screen: the address of the corresponding cells in the screen's background,
    /// which are filled too.
    void *background;
} cc_map;

/// Call from `load`. Fills the engine's map, which `map` describes, from `level` and returns its address.
/// clipcheck then records which cells are read, and excludes the map from snapshots unless `written` is set.
void *cc_store_map(const cc_level *level, const cc_map *map);

// Row count (high 32 bits) and column count (low 32 bits) within which cc_read skips the host callback.
extern __attribute__((visibility("hidden"))) __UINT64_TYPE__ cc_unreported_extent;
cc_i32 cc_report_read(cc_i32 col, cc_i32 row, cc_u32 bits);

/// For an adapter that supplies the game's map accessor: records that `bits` of the cell (`col`, `row`) are
/// about to be read, which is faster than tracing every load. Returns 0, and reports `bad-read`, if the cell
/// is outside the level.
static __inline__ cc_i32 cc_read(cc_i32 col, cc_i32 row, cc_u32 bits) {
    const __UINT64_TYPE__ extent = cc_unreported_extent;
    return (((cc_u32)col < (cc_u32)extent) & ((cc_u32)row < (cc_u32)(extent >> 32))) ||
           cc_report_read(col, row, bits);
}

/// Call from `load`, in an engine that can run only its built-in levels. Returns the index of `level` among
/// the built-in levels, or -1.
cc_i32 cc_own_level(const cc_level *level);

/// Call from `load`. Declares that no step writes the `size` bytes at `memory`, so snapshots omit them. The
/// declaration is checked.
void cc_constant(const void *memory, cc_size size);

/// Call from `load`. Declares that the `size` bytes at `memory`, such as an animation counter, do not affect
/// movement. Searches treat states that differ only in those bytes as identical, and report that assumption.
void cc_ignore(const void *memory, cc_size size);

/// Reports `assertion`, with `claim` as its message, unless `holds`.
void cc_always(cc_i32 holds, const char *claim);

void cc_mark_reached(const char *const *claim);

/// Reports `assertion` unless `holds` is true at least once, on some level that is explored. `claim` is a
/// string constant. The claim is checked even if this line is never executed.
#define cc_reach(holds, claim)                                                                               \
    do {                                                                                                     \
        static const char *const cc_claim __attribute__((section("cc_claims"), used)) = claim;               \
        if (holds)                                                                                           \
            cc_mark_reached(&cc_claim);                                                                      \
    } while (0)

/* Partitioners */

/// Limits on the proxies that a partitioner accepts and that the fuzzer generates.
typedef struct cc_proxy_limits {
    cc_u32 proxies; ///< The exclusive upper bound on ids: up to 16384; 0 means 256.
    cc_bounds area; ///< The region containing every box. All 0 means -1e9 to 1e9 pixels on each axis.
    float min_size, max_size; ///< Limits on a proxy's width and height. A `max_size` of 0 means no limit.
    cc_i32 fractions;         ///< If nonzero, box edges need not be whole pixels.
    cc_i32 cell;              ///< The partitioner's cell size, if that is fixed.
} cc_proxy_limits;

/// The invariant on the count that `live` returns.
typedef enum cc_pool {
    CC_POOL_EXACT,  ///< The count equals that of a new instance with the same proxies.
    CC_POOL_RETURNS ///< The count depends on history, but has its initial value when empty.
} cc_pool;

/// Running totals, which may wrap.
typedef struct cc_effort {
    cc_u32 cells_read, entries_walked, bounds_tests;
} cc_effort;

typedef void (*cc_found)(cc_u32 id);
typedef void (*cc_found_pair)(cc_u32 a, cc_u32 b);

/// A broadphase index. It needs `insert`, `remove`, and at least one of `query` and `pairs`.
typedef struct cc_partitioner {
    cc_proxy_limits limits;
    cc_i32 touching; ///< If nonzero, boxes that only touch, and empty boxes, must be reported too.
    cc_pool pool;
    cc_filter filter; ///< If set, `pairs` may omit the pairs that the filter rejects.
    const char *off;  ///< Properties not to check, by name.

    /// Creates an empty index, with cells of `cell_w` by `cell_h` if it uses cells. Globals have their
    /// initial values on entry.
    void (*open)(cc_i32 cell_w, cc_i32 cell_h);
    /// Frees what a library allocated. The adapter's own heap needs no freeing.
    void (*close)(void);

    /// Adds `proxy` to the index. The pointer stays valid, and `bounds` stays current, until the proxy is
    /// removed.
    void (*insert)(const cc_proxy *proxy);
    /// Updates the index for the new bounds of `proxy`. If null, a move is a `remove` and an `insert`.
    void (*move)(const cc_proxy *proxy);
    void (*remove)(cc_u32 id);
    /// Returns whether the last `insert` or `move` was explicitly refused for lack of capacity. A refused
    /// insert has no effect; after a refused move the proxy is removed.
    cc_i32 (*refused)(void);
    /// Called once between any changes and the next `query` or `pairs`, for an index that is rebuilt each
    /// frame.
    void (*refresh)(void);

    /// Calls `found` for at least every proxy that overlaps `box`.
    void (*query)(const cc_bounds *box, cc_found found);
    /// Calls `found` for at least every pair of overlapping proxies, in either order, without duplicates.
    void (*pairs)(cc_found_pair found);
    /// Returns the number of entries, nodes or cells in use. If null, `pool-leak` cannot be checked.
    cc_u32 (*live)(void);
    /// Writes the work totals since `open` to `effort`, for `cost`.
    void (*effort)(cc_effort *effort);
} cc_partitioner;

/* An adapter defines one of these. */

extern __attribute__((visibility("default"))) const cc_mover clipcheck_mover;
extern __attribute__((visibility("default"))) const cc_partitioner clipcheck_partitioner;

#ifdef __cplusplus
}
#endif

#endif
