// Loads optional shared libraries on demand, and checks that every required symbol is present.
#include "sim/support/dynamic_library.h"

#include <dlfcn.h>
#include <string.h>

bool cc_dynamic_library_load(const char *file, const char *package, const cc_dynamic_symbol *symbols,
                             size_t symbol_count, GError **error) {
    void *library = dlopen(file, RTLD_LAZY);
    bool is_loaded = library != nullptr;
    for (size_t i = 0; is_loaded && i < symbol_count; i++) {
        const void *address = dlsym(library, symbols[i].name);
        memcpy(symbols[i].destination, (const void *)&address, sizeof address);
        is_loaded = address != nullptr;
    }
    return is_loaded || cc_fail(error, "cannot load %s (%s); install it (on Debian: apt install %s)", file,
                                dlerror(), package);
}
