// Loads a rule's shared library, and implements the callbacks of its runtime.
#include "sim/rule/host.h"

#include "sim/process/workers.h"
#include "sim/rule/dynamic_descriptor.h"
#include "sim/rule/undefined_symbols.h"
#include "sim/support/subprocess.h"

#include <dlfcn.h>
#include <string.h>

static void *on_store_map(void *host, const cc_level *level, const cc_map *map) {
    cc_rule *rule = host;
    return cc_stored_map_fill(&rule->instance.map, level, map, &rule->instance.layout);
}

static bool on_read_cell(void *host, int32_t col, int32_t row, uint32_t bits) {
    return cc_stored_map_read_cell(&((cc_rule *)host)->instance.map, col, row, bits);
}

static void on_read_address(void *host, uintptr_t address, size_t size) {
    cc_stored_map_read_address(&((cc_rule *)host)->instance.map, address, size);
}

static void on_declare_span(void *host, const void *memory, size_t size, bool is_constant) {
    cc_layout *layout = &((cc_rule *)host)->instance.layout;
    if (!cc_spans_add(is_constant ? &layout->constant : &layout->ignored, memory, size))
        cc_fault_abort(CC_CRASH, "it-called-cc-constant-or-cc-ignore-over-times",
                       "cc_constant or cc_ignore was called more than %d times", CC_MAX_SPANS);
}

static void on_bad_index(void *host, const char *file, uint32_t line, const char *array, int64_t index) {
    if (((const cc_rule *)host)->off & CC_BIT(CC_BAD_READ))
        return;
    char signature_key[CC_DETAIL_SIZE];
    g_snprintf(signature_key, sizeof signature_key, "it-used-index-of-%s-at-%s", array, basename(file));
    cc_fault_abort(CC_BAD_READ, signature_key, "the rule used index %jd of %s at %s:%u", (intmax_t)index,
                   array, basename(file), line);
}

static void on_failed_claim(void *host, const char *claim) {
    if (!(((const cc_rule *)host)->off & CC_BIT(CC_ASSERTION)))
        cc_fault_record(CC_ASSERTION, claim ? claim : "", "%s", claim ? claim : "");
}

static void on_undefined_behavior(void *host, const char *signature_key, const char *description) {
    if (!(((const cc_rule *)host)->off & CC_BIT(CC_CRASH)))
        cc_fault_record(CC_CRASH, signature_key, "%s", description);
}

static void on_crash(void *, const char *signature_key, const char *description) {
    cc_fault_abort(CC_CRASH, signature_key, "%s", description);
}

static void on_external_call(void *host, const char *description, bool is_safe_in_load) {
    const cc_instance *instance = &((const cc_rule *)host)->instance;
    if (instance->import_monitor && !(is_safe_in_load && instance->is_loading))
        cc_import_monitor_report_call(instance->import_monitor, description);
}

static void *find_libc_function(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

// dlopen returns the same globals for a path that is already loaded, so a second instance loads a copy of the
// file.
static void *open_private_library(const char *library, GError **error) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    g_autoptr(cc_temp_directory) temp_directory = handle ? cc_temp_directory_new(error) : nullptr;
    g_autofree char *copy = temp_directory ? g_build_filename(temp_directory, "rule.so", nullptr) : nullptr;
    if (handle) {
        dlclose(handle);
        size_t size = 0;
        g_autofree char *bytes = copy ? cc_file_read(library, &size, error) : nullptr;
        if (!bytes || !cc_file_write(copy, bytes, (gssize)size, error))
            return nullptr;
    }
    handle = dlopen(copy ? copy : library, RTLD_NOW);
    if (!handle)
        cc_fail(error, "%s", dlerror());
    return handle;
}

static void install_callbacks(cc_rule *rule) {
    cc_link *link = rule->instance.link;
    link->host = rule;
    link->store_map = on_store_map;
    link->declare_span = on_declare_span;
    link->read_cell = on_read_cell;
    link->read_address = on_read_address;
    link->report_bad_index = on_bad_index;
    link->report_failed_claim = on_failed_claim;
    link->report_undefined_behavior = on_undefined_behavior;
    link->report_crash = on_crash;
    link->report_external_call = on_external_call;
    link->find_libc_function = find_libc_function;
}

static bool allocate_heap(cc_rule *rule, GError **error) {
    cc_heap *heap = rule->instance.layout.heap = &rule->instance.link->heap;
    heap->has_redzones = rule->is_sanitized;
    heap->size = (size_t)rule->spec->heap_mb << 20;
    heap->base = cc_private_pages_new(heap->size, error);
    return heap->base != nullptr;
}

// Returns true for a section that holds variables with a section attribute, such as a console's .iwram. The
// other writable sections belong to the linker, the sanitizers or clipcheck.
static bool is_custom_section(const GElf_Shdr *header, const char *name) {
    static const char *const reserved_names[] = {".data",           ".bss",         ".got",
                                                 ".got.plt",        ".ctors",       ".dtors",
                                                 ".tm_clone_table", ".eh_frame",    ".gcc_except_table",
                                                 ".relro_padding",  "asan_globals", nullptr};
    return (header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS) && header->sh_size &&
           (header->sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_TLS)) == (SHF_ALLOC | SHF_WRITE) &&
           !g_strv_contains(reserved_names, name) && !strstr(name, ".rel.ro") &&
           !g_str_has_prefix(name, "cc_") && !g_str_has_prefix(name, "__sancov");
}

// Finds the rule's custom sections, and starts to monitor its imports. An instrumented build is never
// searched.
static bool inspect_library(cc_rule *rule, const char *library, GError **error) {
    cc_instance *instance = &rule->instance;
    g_autoptr(cc_elf_file) file = cc_elf_file_open(library, error);
    if (!file)
        return false;
    GElf_Shdr header;
    for (Elf_Scn *section = nullptr; (section = cc_elf_file_next_section(file, section, &header));) {
        if (!is_custom_section(&header, cc_elf_file_get_section_name(file, &header)))
            continue;
        if (instance->custom_sections.count == CC_MAX_CUSTOM_SECTIONS)
            return cc_fail(
                error,
                "the rule has variables in more than %u custom sections; define away its section attributes",
                CC_MAX_CUSTOM_SECTIONS);
        cc_spans_add(&instance->custom_sections, cc_get_load_address(instance->handle) + header.sh_addr,
                     header.sh_size);
    }
    if (!rule->is_sanitized)
        instance->import_monitor =
            cc_import_monitor_new(file, instance->handle, &instance->is_loading, error);
    return rule->is_sanitized || instance->import_monitor;
}

bool cc_host_open_library(cc_rule *rule, const char *library, GError **error) {
    cc_undefined_symbols_install_hook();
    static const cc_backend native_backend = {}; // the default of every operation is the native behaviour
    cc_instance *instance = &rule->instance;
    rule->backend = &native_backend;
    rule->capabilities = CC_CAPABILITY_SOURCE | CC_CAPABILITY_NATIVE | CC_CAPABILITY_BACKGROUND_SNAPSHOT;
    rule->library = g_strdup(library);
    void *handle = instance->handle = open_private_library(library, error);
    if (!handle)
        return false;
    rule->mover = dlsym(handle, "clipcheck_mover");
    rule->partitioner = dlsym(handle, "clipcheck_partitioner");
    cc_link *link = instance->link = dlsym(handle, "cc_rule_link");
    if (!link)
        return cc_fail(error, "%s was not built by clipcheck: it has no symbol cc_rule_link", library);
    install_callbacks(rule);

    uint64_t *const *unreported_extent = dlsym(handle, "cc_unreported_extent_address");
    instance->map = (cc_stored_map){.link = link,
                                    .unreported_extent = unreported_extent ? *unreported_extent : nullptr,
                                    .is_traced = !unreported_extent && dlsym(handle, "cc_uses_map")};
    rule->claim_count = (uint32_t)(link->claims_end - link->claims);
    link->reached = rule->claim_count ? cc_record_pages_new(rule->claim_count, error) : nullptr;
    if (rule->claim_count && !link->reached)
        return false;
    if (!inspect_library(rule, library, error))
        return false;
    cc_instance_save_initial_globals(instance);
    return (!dlsym(handle, "cc_uses_heap") || allocate_heap(rule, error)) &&
           cc_rule_evaluate_descriptor(rule, error);
}
