// Read-only access to the sections of a rule's shared library.
#pragma once

#include "sim/support/error.h"

#include <gelf.h>

typedef struct cc_elf_file {
    int descriptor;
    Elf *elf;
} cc_elf_file;

[[nodiscard]] cc_elf_file *cc_elf_file_open(const char *path, GError **error);
void cc_elf_file_close(cc_elf_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_elf_file, cc_elf_file_close)

/// Returns the section after `previous`, or the first section if `previous` is nullptr, and sets `header`.
/// Returns nullptr after the last section.
Elf_Scn *cc_elf_file_next_section(const cc_elf_file *file, Elf_Scn *previous, GElf_Shdr *header);

const char *cc_elf_file_get_section_name(const cc_elf_file *file, const GElf_Shdr *header);

/// Returns the base address of the loaded library, to which its ELF addresses are relative. `handle` is from
/// dlopen.
uint8_t *cc_get_load_address(void *handle);
