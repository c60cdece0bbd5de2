// Saves and restores a loaded rule's memory, flat or as a delta from its state after `load`.
#include "sim/rule/snapshot.h"

#include "sim/process/dirty_pages.h"
#include "sim/process/workers.h"

#include <string.h>

enum { WORD = sizeof(uint64_t), BLOCK_WORDS = 64, MAX_REGIONS = 3 * CC_MAX_SPANS };
enum { MIN_TRACKED_WORDS = 2048 }; // below this word count, a full comparison is as fast as page tracking

// A contiguous range of state words, with a copy of their values just after `load`.
typedef struct region {
    uint64_t *live, *loaded;
    size_t words;
    bool in_heap;                      // if true, only the words below the high-water mark are in use
    const cc_dirty_pages *dirty_pages; // dirty page tracker, or nullptr
} region;

typedef struct snapshot_state {
    cc_snapshots snapshots;
    cc_layout layout;
    region regions[MAX_REGIONS];
    uint32_t region_count;
    uint8_t *constants[CC_MAX_SPANS], *ignored[CC_MAX_SPANS]; // the spans' bytes just after `load`
} snapshot_state;

// Precedes each run of changed words in a delta snapshot.
typedef struct run_header {
    uint64_t region_index : 8, offset : 32, words : 24;
} run_header;

bool cc_spans_add(cc_spans *list, const void *start, size_t size) {
    if (list->count == CC_MAX_SPANS)
        return false;
    list->spans[list->count++] = (cc_span){(uint8_t *)start, size};
    return true;
}

void cc_layout_begin_pruning(const cc_layout *layout) {
    if (layout->snapshot_ops)
        layout->snapshot_ops->set_pruning(layout->snapshot_ops->context, true);
}

bool cc_layout_end_pruning(const cc_layout *layout) {
    return layout->snapshot_ops && layout->snapshot_ops->set_pruning(layout->snapshot_ops->context, false);
}

static size_t count_used_words(const snapshot_state *self, const region *part) {
    if (!part->in_heap)
        return part->words;
    const uint8_t *high = self->layout.heap->base + self->layout.heap->high_water_mark;
    return high < (uint8_t *)part->live ? 0 : MIN(part->words, (size_t)(high - (uint8_t *)part->live) / WORD);
}

// Adds the range [start, end) as regions, excluding the words that lie entirely within a constant span with
// index `first` or above.
static void add_regions(snapshot_state *self, uintptr_t start, uintptr_t end, uint32_t first, bool in_heap) {
    for (uint32_t i = first; i < self->layout.constant.count && start < end; i++) {
        const cc_span *constant = &self->layout.constant.spans[i];
        const uintptr_t from = ((uintptr_t)constant->start + WORD - 1) / WORD * WORD;
        const uintptr_t to = ((uintptr_t)constant->start + constant->size) / WORD * WORD;
        if (from < to && from < end && to > start) {
            add_regions(self, start, from, i + 1, in_heap);
            start = to;
        }
    }
    g_assert(self->region_count < MAX_REGIONS); // each constant span splits at most one region
    if (start < end)
        self->regions[self->region_count++] =
            (region){(uint64_t *)start, nullptr, (end - start) / WORD, in_heap, nullptr};
}

static void copy_spans(const cc_spans *list, uint8_t **copies) {
    for (uint32_t i = 0; i < list->count; i++)
        copies[i] = g_memdup2(list->spans[i].start, list->spans[i].size);
}

cc_snapshots *cc_snapshots_new(const cc_layout *layout, GError **error) {
    snapshot_state *self = g_new0(snapshot_state, 1);
    g_autoptr(cc_snapshots) snapshots = &self->snapshots;
    self->layout = *layout;
    static_assert(MAX_REGIONS <= 1 << 8, "run_header.region_index has 8 bits");
    for (const cc_span *span = layout->state.spans; span < layout->state.spans + layout->state.count; span++)
        add_regions(self, (uintptr_t)span->start, (uintptr_t)span->start + span->size, 0, false);
    if (layout->heap)
        add_regions(self, (uintptr_t)layout->heap->base, (uintptr_t)layout->heap->base + layout->heap->size,
                    0, true);
    copy_spans(&layout->constant, self->constants);
    copy_spans(&layout->ignored, self->ignored);
    snapshots->has_ignored = cc_layout_has_ignored(layout);

    size_t total = 0;
    for (region *part = self->regions; part < self->regions + self->region_count; part++) {
        part->loaded = cc_private_pages_new(part->words * WORD, error);
        if (!part->loaded)
            return nullptr;
        memcpy(part->loaded, part->live, count_used_words(self, part) * WORD);
        for (size_t i = 0; i < part->words && total + i < CC_MAX_FLAT_WORDS; i++)
            snapshots->flat[total + i] = &part->live[i];
        total += part->words;
    }
    snapshots->flat_words = total <= CC_MAX_FLAT_WORDS && !layout->snapshot_ops ? (uint32_t)total : 0;
    snapshots->max_words =
        snapshots->flat_words ? total : total + total / BLOCK_WORDS + 2 * (size_t)self->region_count + 1;
    snapshots->max_words += layout->snapshot_ops ? layout->snapshot_ops->max_words : 0;
    return g_steal_pointer(&snapshots);
}

void cc_snapshots_free(cc_snapshots *snapshots) {
    snapshot_state *self = (snapshot_state *)snapshots;
    if (!self)
        return;
    for (uint32_t i = 0; i < self->region_count; i++)
        cc_pages_free(self->regions[i].loaded, self->regions[i].words * WORD);
    for (uint32_t i = 0; i < CC_MAX_SPANS; i++) {
        g_free(self->constants[i]);
        g_free(self->ignored[i]);
    }
    g_free(self);
}

bool cc_snapshots_should_track_dirty_pages(const cc_snapshots *snapshots) {
    const snapshot_state *self = (const snapshot_state *)snapshots;
    bool any = false;
    for (const region *part = self->regions; part < self->regions + self->region_count; part++)
        any |= count_used_words(self, part) >= MIN_TRACKED_WORDS;
    return any && !self->layout.snapshot_ops;
}

void cc_snapshots_track_dirty_pages(cc_snapshots *snapshots) {
    snapshot_state *self = (snapshot_state *)snapshots;
    for (region *part = self->regions; part < self->regions + self->region_count; part++)
        if (count_used_words(self, part) >= MIN_TRACKED_WORDS)
            part->dirty_pages = cc_dirty_pages_track(part->live, count_used_words(self, part) * WORD);
}

// Advances `*from` to the next word that may have changed, and returns the end of that dirty range.
static size_t find_next_dirty_range(const region *part, size_t *from, size_t words) {
    if (!part->dirty_pages)
        return words;
    size_t start = *from * WORD;
    const size_t end = cc_dirty_pages_find_next(part->dirty_pages, &start, words * WORD);
    *from = start / WORD;
    return end / WORD;
}

static void reset_ignored(const snapshot_state *self) {
    for (uint32_t i = 0; i < self->layout.ignored.count; i++)
        memcpy(self->layout.ignored.spans[i].start, self->ignored[i], self->layout.ignored.spans[i].size);
}

// Appends the runs of changed words in [from, to) to `out`. The range lies within one aligned block, and
// therefore within one page.
static uint64_t *save_block(const region *part, uint32_t index, size_t from, size_t to, uint64_t *out) {
    const uint64_t *const live = part->live;
    const uint64_t *const loaded = part->loaded;
    for (size_t i = from; i < to; i++) {
        while (i + 4 < to && !((live[i] ^ loaded[i]) | (live[i + 1] ^ loaded[i + 1]) |
                               (live[i + 2] ^ loaded[i + 2]) | (live[i + 3] ^ loaded[i + 3])))
            i += 4;
        if (live[i] == loaded[i])
            continue;
        uint64_t *head = out++;
        const size_t offset = i;
        for (; i < to && live[i] != loaded[i]; i++)
            *out++ = live[i];
        const run_header header = {index & 0xFF, (uint32_t)offset, (i - offset) & 0xFFFFFF};
        memcpy(head, &header, WORD);
    }
    return out;
}

// Recursively splits [from, to) into blocks, skipping the unchanged parts with memcmp.
static uint64_t *save_range(const region *part, uint32_t index, size_t from, size_t to, uint64_t *out) {
    const size_t lead = (uintptr_t)(part->live + from) / WORD % BLOCK_WORDS;
    const size_t blocks = (lead + to - from + BLOCK_WORDS - 1) / BLOCK_WORDS;
    if (blocks <= 1)
        return save_block(part, index, from, to, out);
    const size_t stride = (blocks > 16 ? 16 : 1) * BLOCK_WORDS;
    for (size_t i = from, end = 0; i < to; i = end) {
        end = MIN(i + stride - (i == from ? lead : 0), to);
        if (memcmp(part->live + i, part->loaded + i, (end - i) * WORD) != 0)
            out = save_range(part, index, i, end, out);
    }
    return out;
}

uint32_t cc_snapshot_save(const cc_snapshots *snapshots, uint64_t *snapshot) {
    const snapshot_state *self = (const snapshot_state *)snapshots;
    reset_ignored(self);
    for (uint32_t i = 0; i < snapshots->flat_words; i++)
        snapshot[i] = *snapshots->flat[i];
    const cc_snapshot_ops *ops = self->layout.snapshot_ops;
    uint64_t *out = snapshot + (ops ? ops->save(ops->context, snapshot) : snapshots->flat_words);
    for (uint32_t i = 0; !snapshots->flat_words && i < self->region_count; i++) {
        const size_t words = count_used_words(self, &self->regions[i]);
        for (size_t from = 0, to = 0; from < words; from = to) {
            to = find_next_dirty_range(&self->regions[i], &from, words);
            out = save_range(&self->regions[i], i, from, to, out);
        }
    }
    return (uint32_t)(out - snapshot);
}

// Writes the snapshot's words to the live state or, if `undo`, restores the baseline values of those words.
static void apply_snapshot(const snapshot_state *self, const uint64_t *snapshot, uint32_t words, bool undo) {
    for (uint32_t i = 0; i < self->snapshots.flat_words; i++)
        *self->snapshots.flat[i] = snapshot[i];
    const cc_snapshot_ops *ops = self->layout.snapshot_ops;
    if (ops && !undo)
        ops->restore(ops->context, snapshot);
    for (uint32_t i = ops ? ops->count_words(ops->context, snapshot) : self->snapshots.flat_words;
         i < words;) {
        run_header header;
        memcpy(&header, &snapshot[i++], WORD);
        const region *part = &self->regions[header.region_index];
        const uint64_t *values = undo ? part->loaded + header.offset : snapshot + i;
        for (uint32_t k = 0; k < header.words; k++)
            part->live[header.offset + k] = values[k];
        i += header.words;
        if (part->in_heap) { // another worker may have grown the heap further than this worker has
            cc_heap *heap = self->layout.heap;
            heap->high_water_mark =
                MAX(heap->high_water_mark,
                    (size_t)((uint8_t *)(part->live + header.offset + header.words) - heap->base));
        }
    }
}

// Appends the changed bytes among `words` values, which begin at word `offset` of region `index`.
static uint32_t append_changes(const snapshot_state *self, uint32_t index, size_t offset,
                               const uint64_t *values, size_t words, cc_changed_byte *changes,
                               uint32_t capacity) {
    const uint8_t *bytes = (const uint8_t *)values;
    const uint8_t *loaded = (const uint8_t *)(self->regions[index].loaded + offset);
    const uint64_t first_id = ((uint64_t)(index + 1) << 40) + offset * WORD;
    uint32_t count = 0;
    for (size_t i = 0; i < words * WORD && count < capacity; i++)
        if (bytes[i] != loaded[i])
            changes[count++] = (cc_changed_byte){(first_id + i) & (UINT64_MAX >> 8), bytes[i]};
    return count;
}

uint32_t cc_snapshot_list_changes(const cc_snapshots *snapshots, const uint64_t *snapshot, uint32_t words,
                                  cc_changed_byte *changes, uint32_t capacity) {
    const snapshot_state *self = (const snapshot_state *)snapshots;
    const cc_snapshot_ops *ops = self->layout.snapshot_ops;
    uint32_t count = ops ? ops->list_changes(ops->context, snapshot, changes, capacity) : 0;
    size_t i = ops ? ops->count_words(ops->context, snapshot) : 0;
    for (uint32_t index = 0; i < snapshots->flat_words; i += self->regions[index++].words)
        count += append_changes(self, index, 0, snapshot + i, self->regions[index].words, changes + count,
                                capacity - count);
    while (i < words) {
        run_header header;
        memcpy(&header, &snapshot[i++], WORD);
        if (header.words < BLOCK_WORDS)
            count += append_changes(self, header.region_index, header.offset, snapshot + i, header.words,
                                    changes + count, capacity - count);
        i += header.words;
    }
    return count;
}

void cc_snapshot_rewind(const cc_snapshots *snapshots) {
    const snapshot_state *self = (const snapshot_state *)snapshots;
    if (self->layout.snapshot_ops)
        self->layout.snapshot_ops->restore(self->layout.snapshot_ops->context, nullptr);
    for (const region *part = self->regions; part < self->regions + self->region_count; part++) {
        const size_t words = count_used_words(self, part);
        for (size_t from = 0, to = 0; from < words; from = to) {
            to = find_next_dirty_range(part, &from, words);
            memcpy(part->live + from, part->loaded + from, (to - from) * WORD);
        }
    }
}

void cc_snapshot_restore(const cc_snapshots *snapshots, const uint64_t *snapshot, uint32_t words) {
    if (!snapshots->flat_words)
        cc_snapshot_rewind(snapshots);
    apply_snapshot((const snapshot_state *)snapshots, snapshot, words, false);
}

void cc_snapshot_switch(const cc_snapshots *snapshots, const uint64_t *current, uint32_t current_words,
                        const uint64_t *snapshot, uint32_t words) {
    if (!snapshots->flat_words)
        apply_snapshot((const snapshot_state *)snapshots, current, current_words, true);
    apply_snapshot((const snapshot_state *)snapshots, snapshot, words, false);
}

bool cc_snapshots_check_constants(const cc_snapshots *snapshots, GError **error) {
    const snapshot_state *self = (const snapshot_state *)snapshots;
    for (uint32_t i = 0; i < self->layout.constant.count; i++) {
        const cc_span *span = &self->layout.constant.spans[i];
        if (span->size && memcmp(span->start, self->constants[i], span->size) != 0)
            return cc_fail(error, "state escapes the snapshot: a step wrote to the map or to memory given to "
                                  "cc_constant; set '.written = 1' in the cc_map, or remove that call");
    }
    return true;
}
