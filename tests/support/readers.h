// Passes arbitrary bytes to one of clipcheck's parsers. Used by the fuzzer in benches/peers/readers and by
// the tests that replay tests/data/readers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Parses `data` with `reader`, which is level, script, finding, ini or symbols. `data` is treated as a file
// in `directory`, which must be writable. Returns true if `data` is accepted. Aborts if `data` is rejected
// without an error message, or if formatting and reparsing changes the result.
bool try_reader(const char *reader, const char *directory, const char *data, size_t size);
