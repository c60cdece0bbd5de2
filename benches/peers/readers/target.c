// A libFuzzer target for the reader that $READER names. It writes its files to the working directory.
#include "tests/support/readers.h"

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    try_reader(g_getenv("READER"), ".", (const char *)data, size);
    return 0;
}
