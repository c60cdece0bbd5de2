// The tile map in a mover's own memory layout: encoding a level into it, and observing cell reads.
#pragma once

#include "sim/rule/snapshot.h"

/// Called before each read of a cell inside the level. `bits` is the mask of the bits that are read.
typedef void (*cc_read_observer)(void *context, int32_t col, int32_t row, uint32_t bits);

typedef struct cc_stored_map {
    cc_link *link;
    uint64_t *unreported_extent; // the rule's cc_read fast-path bounds; nullptr unless it calls cc_read
    bool is_traced;              // reads are detected by load instrumentation instead of cc_read
    bool checks_bounds;          // a read outside the level is a fault
    int32_t cols, rows;
    cc_map layout;  // map layout with defaults applied; `cells` is nullptr if the rule declared no map
    uint8_t *pages; // host-allocated storage, if the rule provides no array
    size_t pages_size;
    // The array consists of lines (rows or columns) of `line_bytes` bytes. The level occupies the first
    // `used_bytes` of each line.
    uint64_t level_bytes, line_bytes, used_bytes;
    uint64_t line_bytes_reciprocal; // 2^64 / line_bytes, rounded up
    cc_read_observer observer;
    void *observer_context;
    /// Set during a proof: `observer` also receives the reads made by `load`, and a writable map is filled
    /// with `blank_value`.
    bool is_symbolic;
    uint32_t blank_value;
    /// Optional. Called with the array index before a single cell is stored.
    void (*on_store)(void *context, size_t index, uint32_t value);
    void *store_context;
} cc_stored_map;

/// Returns true if the rule's cell reads can be observed, through cc_read or load instrumentation.
bool cc_stored_map_has_observable_reads(const cc_stored_map *map);

/// Sets the read observer of `map` until the next load. A nullptr `observer` removes the current observer.
void cc_stored_map_set_observer(cc_stored_map *map, cc_read_observer observer, void *context);

/// Stores `value` in the cell (`col`, `row`) of a declared map. If a sprite is drawn over the cell, only the
/// background buffer is updated.
void cc_stored_map_set_cell(const cc_stored_map *map, int32_t col, int32_t row, uint32_t value);
/// Stores `blank_value` in the cell (`col`, `row`) of the background buffer, if any, and also in the map if
/// `includes_map`.
void cc_stored_map_blank_cell(const cc_stored_map *map, int32_t col, int32_t row, bool includes_map);
/// Stores `blank_value` in every cell if the map is writable.
void cc_stored_map_blank_all(const cc_stored_map *map);

/// Returns the current value of the cell (`col`, `row`) of a declared map.
uint32_t cc_stored_map_get_cell(const cc_stored_map *map, int32_t col, int32_t row);

// Called by the rule's backend.
void cc_stored_map_begin_load(cc_stored_map *map, const cc_level *level, bool checks_bounds);
void *cc_stored_map_fill(cc_stored_map *map, const cc_level *level, const cc_map *layout, cc_layout *state);
void cc_stored_map_end_load(cc_stored_map *map);
bool cc_stored_map_read_cell(const cc_stored_map *map, int32_t col, int32_t row, uint32_t bits);
void cc_stored_map_read_address(const cc_stored_map *map, uintptr_t address, size_t size);
void cc_stored_map_clear(cc_stored_map *map);
