// Each monitored function has a generated trampoline, which sets a flag in shared memory and jumps to the
// function. The library's relocations are rewritten to point at the trampolines. The use of an imported
// variable cannot be observed, so a writable one is always treated as used.
#include "sim/rule/import_monitor.h"

#include "sim/process/workers.h"
#include "sim/rule/safe_imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The trampolines are x86-64 code. On another architecture, every import that is not always safe counts as
// used.
#ifdef __x86_64__
constexpr bool CAN_OBSERVE_CALLS = true;
#else
constexpr bool CAN_OBSERVE_CALLS = false;
#endif

constexpr size_t TRAMPOLINE_BYTES = 64;
constexpr size_t DESCRIPTION_BYTES = 120;
constexpr uint32_t MAX_NAMED_IMPORTS = 3;

typedef struct import {
    const char *name, *library; // interned strings
    void *address;
    bool is_variable, is_observable, is_safe_in_load;
} import;

typedef struct call_flags {
    bool in_step, in_load; // the trampoline requires `in_load` directly after `in_step`
} call_flags;

// The record of calls to imports, in memory that all workers share.
typedef struct call_record {
    atomic_flag has_report;
    char report[DESCRIPTION_BYTES]; // description from the first cc_import_monitor_report_call
    call_flags calls[];             // call flags, indexed by import
} call_record;

// A pointer in the library that must be redirected to the trampoline of an import.
typedef struct pointer_slot {
    void **pointer;
    uint32_t import_index;
} pointer_slot;

struct cc_import_monitor {
    GArray *imports;
    call_record *record;
    uint8_t *trampolines;
};

typedef struct segment_query {
    uintptr_t address;
    bool is_writable, is_executable, is_relro;
} segment_query;

static int check_segments(struct dl_phdr_info *library, size_t, void *context) {
    segment_query *query = context;
    for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum;
         segment++) {
        if (query->address - (library->dlpi_addr + segment->p_vaddr) >= segment->p_memsz)
            continue;
        query->is_relro |= segment->p_type == PT_GNU_RELRO;
        query->is_writable |= segment->p_type == PT_LOAD && segment->p_flags & PF_W;
        query->is_executable |= segment->p_type == PT_LOAD && segment->p_flags & PF_X;
    }
    return 0;
}

// Returns the permissions of the loaded segment that contains `address`.
static segment_query query_segment(const void *address) {
    segment_query query = {.address = (uintptr_t)address};
    dl_iterate_phdr(check_segments, &query);
    return query;
}

static uint32_t add_import(GArray *imports, import added) {
    for (uint32_t i = 0; i < imports->len; i++)
        if (g_array_index(imports, import, i).name == added.name)
            return i;
    g_array_append_val(imports, added);
    return imports->len - 1;
}

static void scan_relocation(GArray *imports, GArray *slots, const GElf_Rela *relocation,
                            const GElf_Sym *symbol, const char *name, uint8_t *load_address) {
    const uint64_t type = GELF_R_TYPE(relocation->r_info);
    if (type == R_X86_64_TPOFF64 || type == R_X86_64_TLSDESC || type == R_X86_64_DTPOFF64 ||
        GELF_ST_TYPE(symbol->st_info) == STT_TLS) {
        add_import(imports, (import){.name = g_intern_string(*name ? name : "a thread-local"),
                                     .library = "prebuilt code",
                                     .is_variable = true});
        return;
    }
    if (!*name || symbol->st_shndx != SHN_UNDEF)
        return;
    // In position-independent code, every other relocation against an import stores its address plus the
    // addend.
    void **pointer = (void **)(void *)(load_address + relocation->r_offset);
    uint8_t *address = nullptr;
    memcpy((void *)&address, (const void *)pointer,
           sizeof address); // `pointer` may be misaligned in a packed struct.
    address -= relocation->r_addend;
    if (!address) // a weak symbol with no definition
        return;
    const cc_import_safety safety = cc_classify_import(name, address);
    if (safety == CC_IMPORT_SAFE)
        return;
    const segment_query segment = query_segment(address);
    const bool is_variable = GELF_ST_TYPE(symbol->st_info) == STT_OBJECT || !segment.is_executable;
    if (is_variable && (!segment.is_writable || segment.is_relro))
        return;
    Dl_info definition = {};
    const char *library = dladdr(address, &definition) ? basename(definition.dli_fname) : "";
    const bool is_libc = g_str_has_prefix(library, "libc.so") || g_str_has_prefix(library, "libm.so") ||
                         g_str_has_prefix(library, "linux-vdso");
    const uint32_t index =
        add_import(imports, (import){g_intern_string(name), is_libc ? nullptr : g_intern_string(library),
                                     address, is_variable, .is_observable = !is_variable && CAN_OBSERVE_CALLS,
                                     .is_safe_in_load = safety == CC_IMPORT_SAFE_IN_LOAD});
    if (g_array_index(imports, import, index).is_observable)
        g_array_append_val(slots, ((pointer_slot){pointer, index}));
}

static void scan_relocations(GArray *imports, GArray *slots, const cc_elf_file *file, uint8_t *load_address) {
    GElf_Shdr header;
    for (Elf_Scn *section = nullptr; (section = cc_elf_file_next_section(file, section, &header));) {
        if (header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Scn *symbol_section = elf_getscn(file->elf, header.sh_link);
        GElf_Shdr symbol_header = {};
        gelf_getshdr(symbol_section, &symbol_header);
        Elf_Data *symbols = elf_getdata(symbol_section, nullptr);
        Elf_Data *relocations = elf_getdata(section, nullptr);
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
            GElf_Sym symbol = {};
            gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol);
            const char *name = elf_strptr(file->elf, symbol_header.sh_link, symbol.st_name);
            scan_relocation(imports, slots, &relocation, &symbol, name ? name : "", load_address);
        }
    }
}

static uint8_t *emit_bytes(uint8_t *code, const void *bytes, size_t size) {
    return mempcpy(code, bytes, size);
}

static uint8_t *emit_load_r11(uint8_t *code, const void *address) {
    return emit_bytes(emit_bytes(code, "\x49\xBB", 2), (const void *)&address,
                      sizeof address); // movabs r11, address
}

// The calling convention passes nothing in r11 or the flags, so the trampoline preserves every argument.
static void write_trampoline(uint8_t *start, const bool *is_loading, call_flags *flags,
                             const void *function) {
    static const uint8_t test_byte[] = {0x41, 0x80, 0x3B, 0x00};                // cmp byte [r11], 0
    static const uint8_t select_flag[] = {0x74, 0x03, 0x49, 0xFF, 0xC3};        // je +3; inc r11
    static const uint8_t set_if_clear[] = {0x75, 0x04, 0x41, 0xC6, 0x03, 0x01}; // jne +4; mov byte [r11], 1
    static const uint8_t jump[] = {0x41, 0xFF, 0xE3};                           // jmp r11
    uint8_t *code = emit_bytes(emit_load_r11(start, is_loading), test_byte, sizeof test_byte);
    code = emit_bytes(emit_load_r11(code, flags), select_flag, sizeof select_flag);
    code = emit_bytes(emit_bytes(code, test_byte, sizeof test_byte), set_if_clear, sizeof set_if_clear);
    code = emit_bytes(emit_load_r11(code, function), jump, sizeof jump);
    g_assert(code <= start + TRAMPOLINE_BYTES);
}

// The loader may have made the page read-only. Leaving it writable does not affect a correct rule.
static bool redirect_pointer(void **pointer, const void *trampoline) {
    const uintptr_t page = (uintptr_t)pointer / (uintptr_t)getpagesize() * (uintptr_t)getpagesize();
    if (mprotect((void *)page, (uintptr_t)(pointer + 1) - page, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy((void *)pointer, (const void *)&trampoline, sizeof trampoline);
    return true;
}

static bool install_trampolines(cc_import_monitor *self, const GArray *slots, const bool *is_loading,
                                GError **error) {
    const size_t size = self->imports->len * TRAMPOLINE_BYTES;
    self->trampolines = cc_private_pages_new(size, error);
    if (!self->trampolines)
        return false;
    for (uint32_t i = 0; i < self->imports->len; i++)
        write_trampoline(self->trampolines + i * TRAMPOLINE_BYTES, is_loading, &self->record->calls[i],
                         g_array_index(self->imports, import, i).address);
    bool ok = mprotect(self->trampolines, size, PROT_READ | PROT_EXEC) == 0;
    for (uint32_t i = 0; ok && i < slots->len; i++) {
        const pointer_slot *slot = &g_array_index(slots, pointer_slot, i);
        ok = redirect_pointer(slot->pointer, self->trampolines + slot->import_index * TRAMPOLINE_BYTES);
    }
    return ok || cc_fail(error, "cannot monitor the rule's imports: mprotect failed: %s", g_strerror(errno));
}

static size_t get_record_size(const cc_import_monitor *self) {
    return sizeof(call_record) + self->imports->len * sizeof(call_flags);
}

cc_import_monitor *cc_import_monitor_new(const cc_elf_file *file, void *handle, const bool *is_loading,
                                         GError **error) {
    cc_import_monitor *self = g_new0(cc_import_monitor, 1);
    self->imports = g_array_new(false, false, sizeof(import));
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(pointer_slot));
    scan_relocations(self->imports, slots, file, cc_get_load_address(handle));
    self->record = cc_record_pages_new(get_record_size(self), error);
    if (self->record && (!slots->len || install_trampolines(self, slots, is_loading, error)))
        return self;
    cc_import_monitor_free(self);
    return nullptr;
}

void cc_import_monitor_free(cc_import_monitor *monitor) {
    if (!monitor)
        return;
    cc_pages_free(monitor->record, get_record_size(monitor));
    cc_pages_free(monitor->trampolines, monitor->imports->len * TRAMPOLINE_BYTES);
    g_array_unref(monitor->imports);
    g_free(monitor);
}

void cc_import_monitor_report_call(cc_import_monitor *monitor, const char *description) {
    g_assert(*description);
    if (!*monitor->record->report && !atomic_flag_test_and_set(&monitor->record->has_report))
        g_strlcpy(monitor->record->report, description, DESCRIPTION_BYTES);
}

char *cc_import_monitor_describe(const cc_import_monitor *monitor) {
    const call_record *record = monitor->record;
    g_autoptr(GString) uses = g_string_new(nullptr);
    uint32_t use_count = *record->report != '\0';
    bool has_library = false;
    if (use_count)
        g_string_append_printf(uses, "calls %s", record->report);
    for (uint32_t i = 0; i < monitor->imports->len; i++) {
        const import *used = &g_array_index(monitor->imports, import, i);
        if (used->is_observable && !record->calls[i].in_step &&
            (!record->calls[i].in_load || used->is_safe_in_load))
            continue;
        has_library |= used->library != nullptr;
        if (use_count++ >= MAX_NAMED_IMPORTS)
            continue;
        g_string_append_printf(uses, "%s%s %s", uses->len ? ", " : "", used->is_variable ? "uses" : "calls",
                               used->name);
        if (used->library)
            g_string_append_printf(uses, " in %s", used->library);
    }
    if (use_count > MAX_NAMED_IMPORTS)
        g_string_append_printf(uses, " and uses %u more imports", use_count - MAX_NAMED_IMPORTS);
    if (!use_count)
        return nullptr;
    return g_strdup_printf("the rule %s, which may depend on state outside its snapshots; %s", uses->str,
                           has_library ? "list that library's code under 'sources', or link its .a archive"
                                       : "define a deterministic replacement in the adapter");
}
