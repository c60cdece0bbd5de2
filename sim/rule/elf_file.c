// Opens a shared library with libelf.
#include "sim/rule/elf_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

cc_elf_file *cc_elf_file_open(const char *path, GError **error) {
    g_autoptr(cc_elf_file) file = g_new0(cc_elf_file, 1);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0) {
        cc_fail(error, "%s: %s", path, g_strerror(errno));
        return nullptr;
    }
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, nullptr);
    if (elf_kind(file->elf) != ELF_K_ELF) {
        cc_fail(error, "%s is not an ELF file", path);
        return nullptr;
    }
    return g_steal_pointer(&file);
}

void cc_elf_file_close(cc_elf_file *file) {
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
    g_free(file);
}

Elf_Scn *cc_elf_file_next_section(const cc_elf_file *file, Elf_Scn *previous, GElf_Shdr *header) {
    Elf_Scn *section = elf_nextscn(file->elf, previous);
    return section && gelf_getshdr(section, header) ? section : nullptr;
}

const char *cc_elf_file_get_section_name(const cc_elf_file *file, const GElf_Shdr *header) {
    size_t name_section = 0;
    elf_getshdrstrndx(file->elf, &name_section);
    const char *name = elf_strptr(file->elf, name_section, header->sh_name);
    return name ? name : "";
}

uint8_t *cc_get_load_address(void *handle) {
    struct link_map *map = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map);
    g_assert(map);
    return (uint8_t *)map->l_addr;
}
