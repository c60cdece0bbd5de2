// Snapshots of a loaded rule's memory.
//
// A small state is saved flat: a plain copy of its words. A larger state, or one with a heap, is saved as the
// runs of words that differ from the state just after `load`. In both encodings, equal states give equal
// snapshots.
#pragma once

#include "sim/runtime/link.h"
#include "sim/support/error.h"

enum { CC_MAX_SPANS = 64, CC_MAX_FLAT_WORDS = 16 };

typedef struct cc_span {
    uint8_t *start;
    size_t size;
} cc_span;

typedef struct cc_spans {
    cc_span spans[CC_MAX_SPANS];
    uint32_t count;
} cc_spans;

/// Appends the `size` bytes at `start` to `list` as a span. Returns false if `list` is full.
bool cc_spans_add(cc_spans *list, const void *start, size_t size);

/// A byte of the state that differs from its value just after `load`.
typedef struct cc_changed_byte {
    uint64_t id : 56; // identifies the byte; the same in every snapshot
    uint64_t value : 8;
} cc_changed_byte;

/// Callbacks for state that a backend serializes itself, such as an emulated CPU's memory. The serialized
/// words are at the start of a snapshot.
typedef struct cc_snapshot_ops {
    void *context;
    size_t max_words;
    bool has_ignored;
    uint32_t (*save)(void *context, uint64_t *snapshot);
    void (*restore)(void *context,
                    const uint64_t *snapshot); // a null `snapshot` restores the state just after `load`
    uint32_t (*count_words)(const void *context, const uint64_t *snapshot);
    /// See cc_snapshot_list_changes. The ids in `changes` must be below 2^32.
    uint32_t (*list_changes)(const void *context, const uint64_t *snapshot, cc_changed_byte *changes,
                             uint32_t capacity);
    bool (*set_pruning)(void *context, bool drops);
    const bool *is_invalidated;
} cc_snapshot_ops;

/// The memory ranges that hold a rule's state.
typedef struct cc_layout {
    cc_spans state;                      // each span starts and ends on a multiple of 8
    cc_spans constant;                   // spans that only `load` writes
    cc_spans ignored;                    // spans that do not affect movement; saving a snapshot resets them
    cc_heap *heap;                       // the rule's heap, or nullptr
    const cc_snapshot_ops *snapshot_ops; // optional; set before the first load
} cc_layout;

/// Dead bytes in an emulated CPU's memory would multiply the state count. Between cc_layout_begin_pruning and
/// cc_layout_end_pruning, snapshots omit every byte that no frame has read before writing it. Call both while
/// no worker is running. cc_layout_end_pruning returns true if a pruned byte was read, in which case the
/// search must restart.
void cc_layout_begin_pruning(const cc_layout *layout);
bool cc_layout_end_pruning(const cc_layout *layout);

/// Returns true if a pruned byte has been read, so that the search must restart.
static inline bool cc_layout_is_pruning_invalidated(const cc_layout *layout) {
    return layout->snapshot_ops && *layout->snapshot_ops->is_invalidated;
}

/// Returns true if snapshots omit memory that the user has declared irrelevant to movement.
static inline bool cc_layout_has_ignored(const cc_layout *layout) {
    return layout->ignored.count > 0 || (layout->snapshot_ops && layout->snapshot_ops->has_ignored);
}

typedef struct cc_snapshots {
    size_t max_words;    // upper bound on a snapshot's length
    uint32_t flat_words; // length of a flat snapshot; 0 unless snapshots are flat
    uint64_t *flat[CC_MAX_FLAT_WORDS];
    bool has_ignored;
} cc_snapshots;

/// Records the current state as the baseline of all snapshots. Call it immediately after `load`.
cc_snapshots *cc_snapshots_new(const cc_layout *layout, GError **error);
void cc_snapshots_free(cc_snapshots *snapshots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_snapshots, cc_snapshots_free)

/// Restricts comparing and restoring to the pages that this worker writes. Call it immediately after
/// cc_snapshots_new, and only if no system call writes the rule's memory.
void cc_snapshots_track_dirty_pages(cc_snapshots *snapshots);
bool cc_snapshots_should_track_dirty_pages(const cc_snapshots *snapshots);

/// Saves the state and returns the snapshot's length in words. `snapshot` must have capacity for `max_words`.
uint32_t cc_snapshot_save(const cc_snapshots *snapshots, uint64_t *snapshot);
void cc_snapshot_restore(const cc_snapshots *snapshots, const uint64_t *snapshot, uint32_t words);

/// A faster cc_snapshot_restore for when the live state is known to equal the snapshot `current`.
void cc_snapshot_switch(const cc_snapshots *snapshots, const uint64_t *current, uint32_t current_words,
                        const uint64_t *snapshot, uint32_t words);

/// Stores up to `capacity` changed bytes of `snapshot` in `changes`, in order of id, and returns their
/// number. Long runs of changed memory, such as a frame buffer, are omitted.
uint32_t cc_snapshot_list_changes(const cc_snapshots *snapshots, const uint64_t *snapshot, uint32_t words,
                                  cc_changed_byte *changes, uint32_t capacity);

/// Restores the state just after `load`.
void cc_snapshot_rewind(const cc_snapshots *snapshots);

/// Fails if memory declared constant has been written since `load`.
bool cc_snapshots_check_constants(const cc_snapshots *snapshots, GError **error);
