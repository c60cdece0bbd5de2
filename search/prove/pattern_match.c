// Bit-parallel pattern matching. Each cell near the foot has, for each tile, a bit set of the patterns that
// allow that tile there. The patterns that match are the intersection of those sets.
#include "search/prove/pattern_match.h"

#include "sim/level/text_map.h"
#include "sim/rule/contract.h"

#include <string.h>

typedef struct pattern_entry {
    const cc_fault_patterns *fault;
    const cc_pattern *pattern;
} pattern_entry;

typedef struct matcher {
    const cc_level *level;
    CC_LIST(pattern_entry) entries; // patterns in bit order; the patterns of one fault are adjacent
    cc_rect window;                 // bounds of all patterns, relative to the foot's cell
    size_t word_count;              // number of words in one bit set
    uint8_t *glyph_indices;         // by tile id of `level`: index into the catalog's glyphs
    uint32_t outside_index;         // pseudo glyph index of a cell outside the level
    uint64_t *allowed_patterns;     // a bit set for each cell of `window` and each glyph index
} matcher;

// Fails if a cell of `level` uses a glyph whose pixels differ from that glyph's pixels in the proof.
static bool check_tile_shapes(const cc_level *level, const char *legend, GError **error) {
    g_autoptr(cc_level) standard = cc_level_new("room", 1, 1, level->tile_w, level->tile_h);
    if (!cc_text_map_add_legend(standard, legend, error))
        return false;
    g_autofree bool *is_redefined = g_new0(bool, (size_t)level->tile_count);
    for (int32_t id = 0; id < level->tile_count; id++) {
        const int32_t standard_id = cc_level_find_glyph(standard, level->tiles[id].glyph);
        is_redefined[id] =
            standard_id < 0 || memcmp(standard->tiles[standard_id].pixels, level->tiles[id].pixels,
                                      (size_t)level->tile_w * (size_t)level->tile_h) != 0;
    }
    for (int32_t cell = 0; cell < level->cols * level->rows; cell++)
        if (is_redefined[level->cells[cell]])
            return cc_fail(error,
                           "it redefines the tile in column %d of row %d; use explore for such a level",
                           cell % level->cols + 1, cell / level->cols + 1);
    return true;
}

static bool check_level(const cc_pattern_catalog *catalog, const cc_level *level, GError **error) {
    cc_level with_start = *level; // matching needs no start
    with_start.has_start = true;
    const cc_limits limits = {.tile_w = catalog->tile_w,
                              .tile_h = catalog->tile_h,
                              .glyphs = catalog->glyphs,
                              .framed = catalog->is_framed};
    return cc_limits_check_level(&limits, &with_start, error) &&
           check_tile_shapes(level, catalog->legend, error);
}

static void index_glyphs(matcher *self, const char *glyphs) {
    self->glyph_indices = g_new0(uint8_t, (size_t)self->level->tile_count);
    for (int32_t id = 1; id < self->level->tile_count; id++) {
        const char *glyph = g_utf8_strchr(glyphs, -1, self->level->tiles[id].glyph);
        self->glyph_indices[id] = glyph ? (uint8_t)g_utf8_pointer_to_offset(glyphs, glyph) : 0;
    }
    self->outside_index = (uint32_t)g_utf8_strlen(glyphs, -1);
}

static uint64_t *get_allowed_patterns(const matcher *self, int32_t col, int32_t row, uint32_t glyph_index) {
    const size_t cell = (size_t)((row - self->window.top) * (self->window.right - self->window.left) + col -
                                 self->window.left);
    return self->allowed_patterns + (cell * (self->outside_index + 1) + glyph_index) * self->word_count;
}

static void compile_patterns(matcher *self, const cc_pattern_catalog *catalog) {
    CC_FOR_EACH (fault, &catalog->faults) {
        CC_FOR_EACH (pattern, &fault->patterns) {
            cc_list_append(&self->entries, (pattern_entry){fault, pattern});
            self->window = cc_rect_union(self->window, cc_pattern_get_extent(pattern));
        }
    }
    self->word_count = self->entries.count / 64 + 1;
    const size_t size =
        (size_t)((self->window.right - self->window.left) * (self->window.bottom - self->window.top)) *
        (self->outside_index + 1) * self->word_count * sizeof *self->allowed_patterns;
    self->allowed_patterns = memset(g_malloc(size), 0xFF, size);
    for (size_t bit = 0; bit < self->entries.count; bit++) {
        CC_FOR_EACH (cell, &self->entries.items[bit].pattern->cells) {
            for (uint32_t index = 0; index <= self->outside_index; index++)
                if (index == self->outside_index ||
                    !g_utf8_strchr(cell->glyphs, -1,
                                   g_utf8_get_char(g_utf8_offset_to_pointer(catalog->glyphs, index))))
                    get_allowed_patterns(self, cell->col, cell->row, index)[bit / 64] &=
                        ~(UINT64_C(1) << bit % 64);
        }
    }
}

// Returns word number `word` of the bit set of the patterns whose cells match around `foot_col`, `foot_row`.
static uint64_t match_word(const matcher *self, int32_t foot_col, int32_t foot_row, size_t word) {
    const cc_level *level = self->level;
    uint64_t candidates =
        word + 1 < self->word_count ? UINT64_MAX : (UINT64_C(1) << self->entries.count % 64) - 1;
    for (int32_t dy = self->window.bottom - 1; candidates && dy >= self->window.top; dy--) {
        for (int32_t dx = self->window.left; dx < self->window.right; dx++) {
            const int32_t col = foot_col + dx;
            const int32_t row = foot_row + dy;
            const bool is_inside = col >= 0 && row >= 0 && col < level->cols && row < level->rows;
            const uint32_t index =
                is_inside ? self->glyph_indices[level->cells[row * level->cols + col]] : self->outside_index;
            candidates &= get_allowed_patterns(self, dx, dy, index)[word];
        }
    }
    return candidates;
}

static bool match_edges(const cc_pattern *pattern, const cc_level *level, int32_t col, int32_t row) {
    const int32_t distances[CC_SIDES] = {col, level->cols - 1 - col, row, level->rows - 1 - row};
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (pattern->edge_distances[side] != CC_ANY_EDGE_DISTANCE &&
            pattern->edge_distances[side] != distances[side])
            return false;
    return true;
}

static void match_cell(const matcher *self, int32_t col, int32_t row, size_t max_count,
                       cc_pattern_matches *matches) {
    const cc_fault_patterns *last_fault = nullptr;
    for (size_t word = 0; word < self->word_count; word++) {
        for (uint64_t bits = match_word(self, col, row, word); bits; bits &= bits - 1) {
            const pattern_entry *entry = &self->entries.items[word * 64 + __builtin_ctzll(bits)];
            if (entry->fault == last_fault || !match_edges(entry->pattern, self->level, col, row))
                continue;
            last_fault = entry->fault;
            if (++matches->total_count > max_count)
                continue;
            cc_pattern_match match = {.col = col, .row = row, .property = entry->fault->property};
            g_strlcpy(match.signature, entry->fault->signature, sizeof match.signature);
            cc_list_append(&matches->list, match);
        }
    }
}

bool cc_match_patterns(const cc_pattern_catalog *catalog, const cc_level *level, size_t max_count,
                       cc_pattern_matches *matches, GError **error) {
    g_assert(catalog->glyphs);
    *matches = (cc_pattern_matches){};
    if (!check_level(catalog, level, error))
        return false;
    matcher self = {.level = level, .window = {0, 0, 1, 1}};
    index_glyphs(&self, catalog->glyphs);
    compile_patterns(&self, catalog);
    for (int32_t row = 0; row < level->rows; row++)
        for (int32_t col = 0; col < level->cols; col++)
            match_cell(&self, col, row, max_count, matches);
    g_free(self.entries.items);
    g_free(self.glyph_indices);
    g_free(self.allowed_patterns);
    return true;
}
