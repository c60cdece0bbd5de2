// Tracks which pages a worker writes.
#include "sim/process/dirty_pages.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct cc_dirty_pages {
    cc_dirty_pages *next;
    uint8_t *first_page;
    size_t first_page_offset,
        page_count; // offset of the tracked memory in `first_page`, and the number of pages
    bool is_dirty[];
};

// Each page may become a separate mapping, and a process is limited to about 65,000 mappings.
enum { MAX_PAGES = 1 << 15 };

static cc_dirty_pages *trackers;
static size_t tracked_page_count;
static uint32_t page_bits;

const cc_dirty_pages *cc_dirty_pages_track(void *memory, size_t size) {
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    page_bits = (uint32_t)__builtin_ctzll(page_size);
    const size_t first_page_offset = (uintptr_t)memory % page_size;
    const size_t page_count = (first_page_offset + size + page_size - 1) / page_size;
    if (page_count > MAX_PAGES - tracked_page_count)
        return nullptr;
    tracked_page_count += page_count;
    cc_dirty_pages *tracker = g_malloc0(sizeof *tracker + page_count);
    *tracker =
        (cc_dirty_pages){trackers, (uint8_t *)memory - first_page_offset, first_page_offset, page_count};
    trackers = tracker;
    return mprotect(tracker->first_page, page_count << page_bits, PROT_READ) == 0 ? tracker : nullptr;
}

// Returns the first offset at or after `from` whose page has the flag `is_dirty`, or the end of the last
// page.
static size_t find_page_offset(const cc_dirty_pages *tracker, size_t from, bool is_dirty) {
    const size_t page = MIN((tracker->first_page_offset + from) >> page_bits, tracker->page_count);
    const bool *found = memchr(tracker->is_dirty + page, is_dirty, tracker->page_count - page);
    const size_t start = (found ? (size_t)(found - tracker->is_dirty) : tracker->page_count) << page_bits;
    return MAX(start, tracker->first_page_offset + from) - tracker->first_page_offset;
}

size_t cc_dirty_pages_find_next(const cc_dirty_pages *tracker, size_t *from, size_t end) {
    const size_t start = find_page_offset(tracker, *from, true);
    const size_t stop = find_page_offset(tracker, start, false);
    *from = MIN(start, end);
    return tracker->first_page_offset + stop >= tracker->page_count << page_bits ? end : MIN(stop, end);
}

bool cc_dirty_pages_handle_fault(const void *address) {
    bool is_first_write = false;
    for (cc_dirty_pages *tracker = trackers; tracker;
         tracker = tracker->next) { // adjacent ranges may share a page
        const size_t page = ((uintptr_t)address - (uintptr_t)tracker->first_page) >> page_bits;
        if (page >= tracker->page_count || tracker->is_dirty[page])
            continue;
        is_first_write = tracker->is_dirty[page] = true;
        mprotect(tracker->first_page + (page << page_bits), (size_t)1 << page_bits, PROT_READ | PROT_WRITE);
    }
    return is_first_write;
}
