// Saves and resets the memory of a loaded rule.
#include "sim/rule/instance.h"

#include "sim/process/workers.h"

#include <dlfcn.h>

// Copies `size` bytes, or writes zeros if `source` is nullptr. Avoids memcpy, whose AddressSanitizer
// interceptor aborts on the redzones between globals.
static void copy_words(void *destination, const void *source, size_t size) {
    typedef uint64_t pair __attribute__((vector_size(16), aligned(8)));
    for (size_t i = 0; i < size / sizeof(pair); i++)
        ((volatile pair *)destination)[i] = source ? ((const pair *)source)[i] : (pair){0};
    if (size % sizeof(pair))
        ((volatile uint64_t *)destination)[size / 8 - 1] =
            source ? ((const uint64_t *)source)[size / 8 - 1] : 0;
}

// Like copy_words, for any size and alignment.
static void copy_bytes(uint8_t *destination, const uint8_t *source, size_t size) {
    const size_t word_bytes = ((uintptr_t)destination | (uintptr_t)source) % sizeof(uint64_t)
                                  ? 0
                                  : size / sizeof(uint64_t) * sizeof(uint64_t);
    copy_words(destination, source, word_bytes);
    for (size_t i = word_bytes; i < size; i++)
        ((volatile uint8_t *)destination)[i] = source[i];
}

static size_t get_data_size(const cc_link *link) {
    return (size_t)(link->data_end - link->data);
}

static size_t get_bss_size(const cc_link *link) {
    return (size_t)(link->bss_end - link->bss);
}

void cc_instance_save_initial_globals(cc_instance *instance) {
    const cc_link *link = instance->link;
    g_assert(get_data_size(link) % sizeof(uint64_t) == 0 && get_bss_size(link) % sizeof(uint64_t) == 0);
    const cc_spans *sections = &instance->custom_sections;
    size_t total_size = get_data_size(link) + get_bss_size(link);
    for (uint32_t i = 0; i < sections->count; i++)
        total_size += sections->spans[i].size;
    if (!instance->initial_globals)
        instance->initial_globals = g_malloc(total_size);
    copy_words(instance->initial_globals, link->data, get_data_size(link));
    copy_words(instance->initial_globals + get_data_size(link), link->bss, get_bss_size(link));
    size_t offset = get_data_size(link) + get_bss_size(link);
    for (uint32_t i = 0; i < sections->count; offset += sections->spans[i++].size)
        copy_bytes(instance->initial_globals + offset, sections->spans[i].start, sections->spans[i].size);
}

void cc_instance_run_constructors(const cc_instance *instance) {
    const cc_link *link = instance->link;
    for (const cc_constructor *constructor = link->constructors; constructor != link->constructors_end;
         constructor++)
        (*constructor)();
}

// A state span consists of whole words, so it may include a few constant bytes on each side of its section.
static void reset_custom_sections(cc_instance *instance) {
    const cc_spans *sections = &instance->custom_sections;
    size_t offset = get_data_size(instance->link) + get_bss_size(instance->link);
    for (uint32_t i = 0; i < sections->count; offset += sections->spans[i++].size) {
        const cc_span section = sections->spans[i];
        const size_t padding = (uintptr_t)section.start % sizeof(uint64_t);
        copy_bytes(section.start, instance->initial_globals + offset, section.size);
        cc_spans_add(&instance->layout.state, section.start - padding,
                     (padding + section.size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t));
    }
}

void cc_instance_reset(cc_instance *instance) {
    cc_link *link = instance->link;
    cc_layout *layout = &instance->layout;
    copy_words(link->data, instance->initial_globals, get_data_size(link));
    copy_words(link->bss, instance->initial_globals + get_data_size(link), get_bss_size(link));
    copy_words(link->heap.base, nullptr, link->heap.high_water_mark);
    link->heap.high_water_mark = 0;
    layout->state.count = layout->constant.count = layout->ignored.count = 0;
    cc_spans_add(&layout->state, link->data, get_data_size(link));
    cc_spans_add(&layout->state, link->bss, get_bss_size(link));
    reset_custom_sections(instance);
    cc_instance_run_constructors(instance);
}

void cc_instance_clear(cc_instance *instance) {
    const cc_link *link = instance->link;
    cc_stored_map_clear(&instance->map);
    if (link) {
        cc_pages_free(link->heap.base, link->heap.size);
        cc_pages_free(link->reached, (size_t)(link->claims_end - link->claims));
    }
    cc_pages_free((void *)instance->observed_flags, sizeof *instance->observed_flags);
    if (instance->handle)
        dlclose(instance->handle);
    cc_import_monitor_free(instance->import_monitor);
    g_free(instance->initial_globals);
    g_free(instance->descriptor_copy);
    *instance = (cc_instance){};
}
