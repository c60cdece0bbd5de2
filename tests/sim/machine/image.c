// Parsing of program files.
#include "tests/support/cli.h"

#include "sim/machine/image.h"

static bool load_image(cc_image *image, const char *file, const void *bytes, size_t size) {
    memset(image, 0, sizeof *image);
    return cc_image_add_file(image, file, bytes, size, CC_NO_ADDRESS, nullptr);
}

Test(image, a_prg_starts_at_its_sys_address) {
    static cc_image image;
    static const char prg[] = "\x01\x08\x0B\x08\x0A\x00\x9E (2061)\0\0\0\x60";
    cr_assert(load_image(&image, "GAME.PRG", prg, sizeof prg - 1));
    cr_assert_eq(image.origin, 0x801);
    cr_assert_eq(image.entry, 2061);
    cr_assert_not(load_image(&image, "game.prg", prg, 2));
    cr_assert_not(load_image(&image, "game.prg", "\xFF\xFF\x60\x60", 4), "it runs past the end of memory");
}

Test(image, intel_hex_and_tapes_are_rejected_at_every_truncation_point) {
    static cc_image image;
    static const char hex[] = ":02800000AFC906\r\n:00000001FF";
    static const char tape[] = "\x13\0\0\3name      \2\0\0\x80\0\x80?\4\0\xFF\xAF\xC9?";
    cr_assert(load_image(&image, "a.ihx", hex, sizeof hex - 1) && image.bytes[0x8001] == 0xC9 &&
              image.end == 0x8002);
    cr_assert(load_image(&image, "a.tap", tape, sizeof tape - 1) && image.bytes[0x8001] == 0xC9 &&
              image.end == 0x8002);
    for (size_t size = 0; size < sizeof hex - 1; size++)
        cr_assert_not(load_image(&image, "a.ihx", hex, size), "%zu bytes", size);
    for (size_t size = 0; size < sizeof tape - 1; size++)
        cr_assert_not(load_image(&image, "a.tap", tape, size), "%zu bytes", size);
}

Test(image, a_snapshot_starts_at_the_address_on_its_stack) {
    static cc_image image;
    static uint8_t snapshot[27 + 0xC000] = {[23] = 0x02, 0x40, [27 + 2] = 0x34, 0x82};
    cr_assert(load_image(&image, "a.sna", snapshot, sizeof snapshot));
    cr_assert_eq(image.entry, 0x8234);
    cr_assert_not(load_image(&image, "a.sna", snapshot, sizeof snapshot - 1));
}
