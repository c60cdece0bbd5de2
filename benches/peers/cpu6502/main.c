// Runs a program built for sim65 on clipcheck's 6502, with state tracking on as in a search. Like `sim65 -c`,
// it prints the cycles and exits with the program's status.
#include "sim/machine/computer.h"

#include <stdio.h>

enum { HEADER_BYTES = 12, LOAD_ADDRESS_AT = 8, START_ADDRESS_AT = 10, EXIT_HOOK = 0xFFF9 };

static uint16_t read_word(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static int report_error(const char *message) {
    fprintf(stderr, "run-6502: %s\n", message);
    return 255;
}

int main(int argc, char **argv) {
    static cc_image image;
    size_t size = 0;
    g_autoptr(GError) error = nullptr;
    g_autofree uint8_t *bytes = argc == 2 ? (uint8_t *)cc_file_read(argv[1], &size, nullptr) : nullptr;
    if (!bytes || size <= HEADER_BYTES)
        return report_error("name a program linked with cl65 -t sim6502");
    g_autoptr(cc_symbols) symbols = cc_symbols_new();
    cc_computer *computer = cc_image_add_file(&image, "program", bytes + HEADER_BYTES, size - HEADER_BYTES,
                                              read_word(bytes + LOAD_ADDRESS_AT), &error)
                                ? cc_computer_new(CC_BARE_6502, &image, symbols, &error)
                                : nullptr;
    if (!computer)
        return report_error(error->message);
    cc_computer_set_tracking(computer, true);
    cc_computer_begin_frame(computer, UINT64_MAX);
    if (!cc_computer_call(computer, read_word(bytes + START_ADDRESS_AT), EXIT_HOOK))
        return report_error(computer->fault.detail);
    printf("%ju cycles\n", (uintmax_t)cc_computer_get_cycle_count(computer));
    const int status = computer->bus.registers.values[CC_6502_A];
    cc_computer_free(computer);
    return status;
}
