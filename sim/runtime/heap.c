// A rule's heap: an arena that contains its own metadata, so that a copy of its bytes is a snapshot.
// Free memory is zero, which makes equal heaps equal byte for byte.
#include "sim/runtime/libc_forwarding.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// Present only in a process that runs under AddressSanitizer.
CC_EXPORT REPLACEMENT void __asan_poison_memory_region(const volatile void *memory, size_t size);
CC_EXPORT REPLACEMENT void __asan_unpoison_memory_region(const volatile void *memory, size_t size);

const bool cc_uses_heap = true;

enum { ALIGNMENT = 16, BIN_COUNT = 31, IN_USE = 1 };

typedef struct block {
    size_t size; // the requested size
    size_t next; // IN_USE, or the offset of the next free block in its bin
} block;

typedef struct arena {
    size_t used;
    size_t bins[BIN_COUNT];
} arena;

static size_t count_units(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT;
}

static void poison_region(const void *memory, size_t size) {
    if (cc_rule_link.heap.has_redzones && __asan_poison_memory_region)
        __asan_poison_memory_region(memory, size);
}

static arena *get_arena(void) {
    return (arena *)(void *)cc_rule_link.heap.base;
}

static block *pop_free_block(size_t size) {
    for (size_t *link = &get_arena()->bins[count_units(size) % BIN_COUNT]; *link;) {
        block *found = (block *)(void *)(cc_rule_link.heap.base + *link);
        if (count_units(found->size) == count_units(size)) {
            *link = found->next;
            return found;
        }
        link = &found->next;
    }
    return nullptr;
}

static block *append_block(size_t size) {
    cc_heap *heap = &cc_rule_link.heap;
    const size_t start = sizeof(arena) + get_arena()->used;
    const size_t end = start + sizeof(block) + count_units(size) * ALIGNMENT;
    if (size > heap->size || end + sizeof(block) > heap->size)
        cc_rule_link.report_crash(cc_rule_link.host, "it-filled-its-heap",
                                  "its heap is full; raise 'heap' (in MB) under [rule]");
    get_arena()->used = end - sizeof(arena);
    if (heap->high_water_mark < end + sizeof(block))
        heap->high_water_mark = end + sizeof(block);
    return (block *)(void *)(heap->base + start);
}

static void *mark_allocated(block *allocated, size_t size) {
    *allocated = (block){size, IN_USE};
    poison_region(allocated, 2 * sizeof(block) + count_units(size) * ALIGNMENT);
    if (cc_rule_link.heap.has_redzones && __asan_unpoison_memory_region)
        __asan_unpoison_memory_region(allocated + 1, size);
    return allocated + 1;
}

REPLACEMENT void *malloc(size_t size) {
    block *reused = pop_free_block(size);
    return mark_allocated(reused ? reused : append_block(size), size);
}

REPLACEMENT void free(void *ptr) {
    const cc_heap *heap = &cc_rule_link.heap;
    if ((uintptr_t)ptr - (uintptr_t)heap->base >= heap->size)
        return; // `ptr` is nullptr, or memory from a library
    block *freed = (block *)ptr - 1;
    if (freed->next != IN_USE)
        cc_rule_link.report_crash(cc_rule_link.host, "it-freed-memory-twice-or-a-pointer-not-from-malloc",
                                  "it freed memory twice, or a pointer not from malloc");
    memset(ptr, 0, freed->size);
    poison_region(ptr, count_units(freed->size) * ALIGNMENT);
    arena *header = get_arena();
    const size_t offset = (size_t)((uint8_t *)freed - heap->base);
    if (offset + sizeof(block) + count_units(freed->size) * ALIGNMENT == sizeof(arena) + header->used) {
        header->used = offset - sizeof(arena);
        *freed = (block){0};
    } else {
        size_t *bin = &header->bins[count_units(freed->size) % BIN_COUNT];
        freed->next = *bin;
        *bin = offset;
    }
}

REPLACEMENT void *calloc(size_t nmemb, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(nmemb, size, &total) ? nullptr : malloc(total);
}

REPLACEMENT void *realloc(void *ptr, size_t size) {
    void *moved = malloc(size);
    if (ptr) {
        const size_t old_size = ((const block *)ptr - 1)->size;
        memcpy(moved, ptr, old_size < size ? old_size : size);
        free(ptr);
    }
    return moved;
}

REPLACEMENT void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(nmemb, size, &total) ? nullptr : realloc(ptr, total);
}

// Appends the block to the arena, after a padding block that is never freed.
REPLACEMENT void *aligned_alloc(size_t alignment, size_t size) {
    if (alignment <= ALIGNMENT)
        return malloc(size);
    const uintptr_t end = (uintptr_t)cc_rule_link.heap.base + sizeof(arena) + get_arena()->used;
    const size_t padding = -(end + 2 * sizeof(block)) % alignment;
    mark_allocated(append_block(padding), padding);
    return mark_allocated(append_block(size), size);
}

REPLACEMENT int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = aligned_alloc(alignment, size);
    return 0;
}

REPLACEMENT void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

REPLACEMENT void *valloc(size_t size) {
    return aligned_alloc(4096, size);
}

REPLACEMENT char *strndup(const char *string, size_t n) {
    const size_t length = strnlen(string, n);
    char *copy = memcpy(malloc(length + 1), string, length);
    copy[length] = 0;
    return copy;
}

REPLACEMENT char *strdup(const char *s) {
    return strndup(s, SIZE_MAX / 2);
}
