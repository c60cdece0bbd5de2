// Classifies the symbols that a compiled rule imports from other libraries.
#include "sim/rule/imports.h"

#include "sim/rule/elf_file.h"

#include <dlfcn.h>
#include <string.h>

static const char pure_function_pattern[] =
    "^(mem(cpy|move|set|cmp|chr)|bcmp|strn?(len|cpy|cat|cmp|casecmp)|str(r?chr|str|to[a-z]+)|v?(f|s|sn)?"
    "printf|f?puts|"
    "putchar|fflush|stdout|stderr|l?abs|div|atoi|qsort|bsearch|basename|abort|__ctype_.*|__stack_chk_fail|"
    "_Unwind_.*|__libc_single_threaded)$";

static bool is_pure_import(const char *name, void *handle, const GRegex *pure_functions) {
    Dl_info definition = {};
    return dladdr(dlsym(handle, name), &definition) &&
           (strstr(definition.dli_fname, "/libm.so") || g_regex_match(pure_functions, name, 0, nullptr));
}

static bool has_only_pure_symbols(Elf *elf, Elf_Scn *section, size_t string_section, void *handle) {
    g_autoptr(GRegex) pure_functions = g_regex_new(pure_function_pattern, G_REGEX_RAW, 0, nullptr);
    Elf_Data *symbols = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    // Weak imports are hooks of the C runtime and the sanitizers.
    for (int index = 1; gelf_getsym(symbols, index, &symbol); index++)
        if (symbol.st_shndx == SHN_UNDEF && GELF_ST_BIND(symbol.st_info) != STB_WEAK &&
            !is_pure_import(elf_strptr(elf, string_section, symbol.st_name), handle, pure_functions))
            return false;
    return symbols != nullptr;
}

bool cc_has_only_pure_imports(const char *library, void *handle) {
    g_autoptr(cc_elf_file) file = cc_elf_file_open(library, nullptr);
    GElf_Shdr header;
    for (Elf_Scn *section = nullptr; file && (section = cc_elf_file_next_section(file, section, &header));)
        if (header.sh_type == SHT_DYNSYM)
            return has_only_pure_symbols(file->elf, section, header.sh_link, handle);
    return false;
}
