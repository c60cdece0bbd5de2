// Allocates anonymous memory mappings from the rule's heap, so that an arena from mmap is part of the
// snapshot. Any other mapping is forwarded to the kernel, and is reported unless it is a read-only file that
// `load` maps.
#include "sim/runtime/libc_forwarding.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

constexpr size_t PAGE_BYTES = 4096;

static size_t round_up_to_pages(size_t size) {
    return (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static bool is_in_heap(const void *address, size_t size) {
    const cc_heap *heap = &cc_rule_link.heap;
    const size_t offset = (uintptr_t)address - (uintptr_t)heap->base;
    return offset < heap->high_water_mark && size <= heap->high_water_mark - offset;
}

// A mapping may take at most half of the unused heap, so that it cannot cause a later malloc to fail.
static bool fits_in_heap(size_t size) {
    const cc_heap *heap = &cc_rule_link.heap;
    const size_t available = (heap->size - heap->high_water_mark) / 2;
    return size && size < available && size + 3 * PAGE_BYTES < available;
}

REPLACEMENT void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    const bool is_anonymous_data = flags & MAP_ANONYMOUS && !(prot & PROT_EXEC);
    if (is_anonymous_data && flags & MAP_FIXED && is_in_heap(addr, len))
        return memset(addr, 0, len);
    // A caller that passes `addr` may require a mapping at that address, even without MAP_FIXED.
    if (is_anonymous_data && !addr && !(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE | MAP_32BIT)) &&
        fits_in_heap(len))
        return aligned_alloc(PAGE_BYTES, round_up_to_pages(len)); // new heap memory is zero
    if (!(flags & MAP_ANONYMOUS) && prot == PROT_READ)
        report_external_call("mmap", true);
    else if (is_anonymous_data && !addr)
        report_external_call("mmap for over half of its free heap (raise 'heap' under [rule])", false);
    else
        report_external_call("mmap for a writable file, a fixed address or code", false);
    return LIBC(mmap)(addr, len, prot, flags, fd, offset);
}

REPLACEMENT void *mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset) {
    return mmap(addr, len, prot, flags, fd, offset);
}

// A mapping in the heap is cleared but not reused, since munmap may release any part of it.
REPLACEMENT int munmap(void *addr, size_t len) {
    if (!is_in_heap(addr, len))
        return LIBC(munmap)(addr, len);
    memset(addr, 0, len);
    return 0;
}

REPLACEMENT void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...) {
    if (!is_in_heap(addr, old_len)) {
        va_list arguments;
        va_start(arguments);
        void *new_address = flags & MREMAP_FIXED ? va_arg(arguments, void *) : nullptr;
        va_end(arguments);
        report_external_call("mremap", false);
        return LIBC(mremap)(addr, old_len, new_len, flags, new_address);
    }
    if (new_len <= round_up_to_pages(old_len))
        return addr;
    if (flags != MREMAP_MAYMOVE) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    void *moved = mmap(nullptr, new_len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moved != MAP_FAILED) {
        memcpy(moved, addr, old_len);
        munmap(addr, old_len);
    }
    return moved;
}

// The heap must stay readable and writable, because snapshots copy it.
REPLACEMENT int mprotect(void *addr, size_t len, int prot) {
    if (is_in_heap(addr, len) && !(prot & PROT_EXEC))
        return 0;
    report_external_call("mprotect", false);
    return LIBC(mprotect)(addr, len, is_in_heap(addr, len) ? prot | PROT_READ | PROT_WRITE : prot);
}

REPLACEMENT int madvise(void *addr, size_t len, int advice) {
    if (!is_in_heap(addr, len))
        return LIBC(madvise)(addr, len, advice);
    if (advice == MADV_DONTNEED)
        memset(addr, 0, len);
    return 0;
}
