// Makes the placeholders of undefined symbols inaccessible when the library is loaded.
#include "sim/runtime/placeholders.h"

#include "sim/runtime/link.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// The symbols below are defined in the assembly file that sim/rule/undefined_symbols.c writes.
#pragma GCC visibility push(hidden)
extern uint8_t cc_placeholders_start[], cc_placeholders_end[];
extern const char cc_placeholder_names[], cc_placeholder_rule_argument[];
#pragma GCC visibility pop

CC_EXPORT const cc_placeholder_table cc_placeholders = {cc_placeholders_start, cc_placeholders_end,
                                                        cc_placeholder_names, cc_placeholder_rule_argument};

// Bypasses mprotect, which memory_maps.c replaces.
static void protect_placeholders(void) {
    if (syscall(SYS_mprotect, cc_placeholders.start, (size_t)(cc_placeholders.end - cc_placeholders.start),
                PROT_NONE) != 0)
        __builtin_trap();
}

// The loader runs constructors of this priority; see data/state.ld.
__attribute__((section(".init_array.00001"), used)) static const cc_constructor initializer =
    protect_placeholders;
