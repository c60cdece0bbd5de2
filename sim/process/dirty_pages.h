// Tracks which pages of a memory range a worker writes, by write-protecting each until its first write.
//
// A system call that writes to a protected page raises no signal, and fails with EFAULT.
#pragma once

#include <stddef.h>

typedef struct cc_dirty_pages cc_dirty_pages;

/// Tracks writable `memory` for the rest of this process, which must have the fault handler. Returns nullptr
/// on failure.
const cc_dirty_pages *cc_dirty_pages_track(void *memory, size_t size);

/// Advances the offset `*from` to the first byte that may be dirty, and returns the end of that dirty range.
/// Neither exceeds `end`. Bytes beyond the tracked size count as dirty.
size_t cc_dirty_pages_find_next(const cc_dirty_pages *tracker, size_t *from, size_t end);

/// For the SIGSEGV handler. Returns true if `address` is in a protected page, which is now writable.
bool cc_dirty_pages_handle_fault(const void *address);
