// The harness for libFuzzer and AFL++, compiled on demand. It forwards every call to libcc_fuzz.so.
#include <stddef.h>

void cc_target_start(void);
void cc_target_run(const unsigned char *bytes, size_t size);
size_t cc_target_mutate(unsigned char *bytes, size_t size, size_t capacity, unsigned seed);

// The process must continue after an ASan report, and must report the same error again in a later case.
const char *__asan_default_options(void) {
    return "detect_leaks=0:detect_odr_violation=0:halt_on_error=0:suppress_equal_pcs=0:"
           "allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=4";
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    cc_target_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size) {
    cc_target_run(bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(unsigned char *bytes, size_t size, size_t capacity, unsigned seed) {
    return cc_target_mutate(bytes, size, capacity, seed);
}
