/* Gathers a rule's writable globals and function statics in two sections, which are what a snapshot
   copies. The sanitizers' tables, which have no names, and the runtime's own variables stay outside.
   The rule's constructors are hidden from the loader and its destructors are discarded, since only a worker
   may run its code. */
SECTIONS {
    /* AFL++ 4.04 reads a few bytes past a function's coverage guards, so zeros must follow the last. */
    __sancov_guards : { *(__sancov_guards) }
    cc_fixed : { . += 256; *(.data.rel.ro .data.rel.ro.* .data..L*) }
    cc_constructors : ALIGN(8) {
        HIDDEN(cc_constructors_start = .);
        /* Priorities below 10 stay with the loader: they belong to the sanitizers and the runtime. */
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*[1-9]?*)))
        KEEP(EXCLUDE_FILE(*/crt*.o */afl-*.o) *(.init_array))
        HIDDEN(cc_constructors_end = .);
    }
    /DISCARD/ : { *(.fini_array.*[1-9]?*) EXCLUDE_FILE(*/crt*.o */afl-*.o) *(.fini_array) }
    cc_data : ALIGN(8) {
        HIDDEN(cc_data_start = .);
        EXCLUDE_FILE(*/crt*.o *libcc_runtime.a:* */afl-*.o) *(.data .data.*)
        . = ALIGN(8);
        HIDDEN(cc_data_end = .);
    }
} INSERT AFTER .data;

SECTIONS {
    cc_bss (NOLOAD) : ALIGN(8) {
        HIDDEN(cc_bss_start = .);
        EXCLUDE_FILE(*/crt*.o *libcc_runtime.a:* */afl-*.o) *(.bss .bss.* COMMON)
        . = ALIGN(8);
        HIDDEN(cc_bss_end = .);
    }
} INSERT AFTER .bss;
