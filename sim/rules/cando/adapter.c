// The clipcheck adapter for the permission-flag hero, its mutable level and its pair filter.
#include "clipcheck.h"

#include "areas.c"
#include "hero.c"
#include "terrain.c"

// Indexed by cell value.
static const char glyphs[CANDO_CELL_COUNT + 1] = ".W#/\\abcdH~()v|I<>oDB^G";

short cando_cols, cando_rows;
static cc_u8 *cells;

unsigned char cando_read_cell(short col, short row) {
    return cc_read(col, row, 0xFF) ? cells[row * cando_cols + col] : CANDO_WALL;
}

void cando_write_cell(short col, short row, unsigned char cell) {
    cells[row * cando_cols + col] = cell;
}

// Returns CANDO_CELL_COUNT for an unsupported tile.
static cc_u32 encode_tile(const cc_tile *tile) {
    cc_u32 cell = 0;
    while (glyphs[cell] && (cc_u32)glyphs[cell] != tile->glyph)
        cell++;
    return tile->glyph == '_' ? CANDO_AIR : cell;
}

static const char *apply_overwrites(const cc_level *level, const cc_layer *layer) {
    for (cc_i32 i = 0; i < level->cols * level->rows; i++) {
        if (!layer->cells[i])
            continue;
        const cc_u32 cell = encode_tile(&level->tiles[layer->cells[i]]);
        if (cell == CANDO_CELL_COUNT)
            return "its overwrite layer has a tile that cando does not support";
        cando_write_cell((short)(i % level->cols), (short)(i / level->cols), (cc_u8)cell);
    }
    return 0;
}

static const char *load_level(const cc_level *level) {
    for (cc_i32 side = 0; side < CC_SIDES; side++)
        if (level->edges[side] > CC_EDGE_CLOSED)
            return "the outside of its map is wall, so every edge must be closed";
    cando_cols = (short)level->cols;
    cando_rows = (short)level->rows;
    cells = cc_store_map(level, &(cc_map){.encode = encode_tile, .written = 1});
    for (const cc_layer *layer = level->layers; layer < level->layers + level->layer_count; layer++) {
        const char *error =
            __builtin_strcasecmp(layer->name, "overwrite") ? 0 : apply_overwrites(level, layer);
        if (error)
            return error;
    }
    cando_start((short)level->start_x, (short)(level->start_y - 1));
    return 0;
}

static void step_frame(cc_u32 buttons) {
    cando_update((unsigned char)buttons);
}

static void observe_body(cc_body *body) {
    static const char *const labels[] = {"walk", "gravity", "swim", "climb", "dead", "goal"};
    static const cc_u32 flags[] = {CC_GROUNDED, 0, 0, CC_CLIMBING, CC_DEAD, CC_EXITED};
    body->x = cando_hero.x - CANDO_HALF_WIDTH;
    body->y = cando_hero.y - CANDO_HEIGHT + 1;
    body->w = 2 * CANDO_HALF_WIDTH + 1;
    body->h = CANDO_HEIGHT;
    body->refused_x = cando_hero.blocked_x;
    body->refused_y = cando_hero.blocked_y;
    body->flags = flags[cando_hero.controller];
    body->label = labels[cando_hero.controller];
}

static cc_u32 get_glyph(cc_i32 col, cc_i32 row) {
    return (cc_u32)glyphs[cando_read_cell((short)col, (short)row)];
}

static cc_i32 get_counter(cc_i32 index) {
    (void)index;
    return cando_hero.apples;
}

// Slopes and solid tiles keep the default view. Other cells show their permission bits as letters.
static void inspect_cell(cc_i32 col, cc_i32 row, cc_cell_view *view) {
    static const char letters[] = "WFKSC";
    const cc_u8 cell = cells[row * cando_cols + col];
    if (cell < CANDO_FIRST_BLOCK && (view->border == CC_BORDER_SLOPE || view->border == CC_BORDER_SOLID))
        return;
    *view = (cc_cell_view){cell >= CANDO_FIRST_BLOCK ? CC_BORDER_SPECIAL : CC_BORDER_NONE, "-----"};
    for (cc_u32 bit = 0; letters[bit]; bit++)
        if (cando_get_permissions(cell) >> bit & 1)
            view->text[bit] = letters[bit];
}

static cc_i32 can_collide(const cc_proxy *a, const cc_proxy *b) {
    const struct cando_area first = {(unsigned short)(a->group << 12 | a->flags << 4 | a->lone)};
    const struct cando_area second = {(unsigned short)(b->group << 12 | b->flags << 4 | b->lone)};
    return cando_can_collide(&first, a->id == b->id ? &first : &second);
}

const cc_mover clipcheck_mover = {
    .legend =
        "glyph ~ air\n glyph ( air\n glyph ) air\n glyph v air\n glyph | air\n glyph o air\n glyph B air\n"
        "glyph _ air\n glyph I wall\n glyph < wall\n glyph > wall\n glyph D wall\n",
    .contract = {.footing = CC_FOOTING_POINT,
                 .step_up_px = CANDO_STEP,
                 .levels = {.max_cols = 255, .max_rows = 255, .tile_w = 8, .tile_h = 8, .glyphs = glyphs}},
    .load = load_level,
    .step = step_frame,
    .observe = observe_body,
    .glyph_at = get_glyph,
    .counters = "apples",
    .counter = get_counter,
    .inspect = inspect_cell,
    .filter = {.groups = 16, .flag_bits = 8, .lone_bits = 4, .collide = can_collide},
};
