// Parsers for .prg, Intel HEX, .tap, .sna and raw program files.
#include "sim/machine/image.h"

#include "sim/support/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct image_file {
    cc_image *image;
    const char *file;
    const uint8_t *bytes;
    size_t size;
    bool is_first;
    bool may_be_truncated; // the file format has no length field
    GError **error;
} image_file;

static uint32_t read_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static bool copy_to_image(const image_file *input, uint32_t address, const uint8_t *bytes, size_t size) {
    cc_image *image = input->image;
    if (address + size > CC_MEMORY_SIZE)
        return cc_fail(input->error, "%s: its %zu bytes at $%04X run past the end of memory", input->file,
                       size, address);
    memcpy(image->bytes + address, bytes, size);
    memset(image->loaded + address, true, size);
    if (input->may_be_truncated)
        image->unverified_end =
            MIN(image->unverified_end ? image->unverified_end : INT32_MAX, (int32_t)(address + size));
    if (input->is_first && size) {
        image->origin = image->end ? MIN(image->origin, (int32_t)address) : (int32_t)address;
        image->end = MAX(image->end, (int32_t)(address + size));
    }
    return true;
}

// Returns the operand of a SYS statement at the start of the first BASIC line, or CC_NO_ADDRESS.
static int32_t find_sys_address(const uint8_t *bytes, size_t size) {
    enum { LINE_TEXT = 4, SYS = 0x9E };
    g_autofree char *line =
        size > LINE_TEXT ? g_strndup((const char *)bytes + LINE_TEXT, size - LINE_TEXT) : g_strdup("");
    const char *token = line + strspn(line, " ");
    const long address =
        (uint8_t)*token == SYS ? strtol(token + 1 + strspn(token + 1, " ("), nullptr, 10) : 0;
    return address > 0 && address < CC_MEMORY_SIZE ? (int32_t)address : CC_NO_ADDRESS;
}

static bool add_prg(const image_file *input, int32_t origin) {
    if (input->size < 3)
        return cc_fail(input->error,
                       "%s: the file is truncated: a .prg needs a 2-byte load address followed by code",
                       input->file);
    if (input->is_first)
        input->image->entry = find_sys_address(input->bytes + 2, input->size - 2);
    return copy_to_image(input, origin == CC_NO_ADDRESS ? read_word(input->bytes) : (uint32_t)origin,
                         input->bytes + 2, input->size - 2);
}

static bool add_hex(const image_file *input) {
    enum { DATA, END, FRAME_BYTES = 5 };
    g_autofree char *text = g_strndup((const char *)input->bytes, input->size);
    g_auto(cc_lines) lines = cc_lines_open(text, input->file, 1);
    for (const char *line; (line = cc_lines_next(&lines));) {
        uint8_t record[UINT8_MAX + FRAME_BYTES] = {0};
        uint32_t count = 0;
        uint32_t sum = 0;
        const char *c = line + 1;
        for (; g_ascii_isxdigit(c[0]) && g_ascii_isxdigit(c[1]) && count < sizeof record; c += 2)
            sum += record[count++] = (uint8_t)(g_ascii_xdigit_value(c[0]) << 4 | g_ascii_xdigit_value(c[1]));
        if (*line != ':' || *c || count != record[0] + (uint32_t)FRAME_BYTES || sum % 256)
            return cc_lines_fail(&lines, input->error, "this Intel HEX record is truncated or damaged");
        if (record[3] == END)
            return true;
        if (record[3] == DATA &&
            !copy_to_image(input, (uint32_t)record[1] << 8 | record[2], record + 4, record[0]))
            return false;
    }
    return cc_lines_fail(&lines, input->error, "the file is truncated: Intel HEX must end with :00000001FF");
}

// Returns the operand of the last USR in a Spectrum BASIC program, written as digits or as VAL "digits", or
// CC_NO_ADDRESS.
static int32_t find_usr_address(const uint8_t *bytes, size_t size) {
    enum { USR = 0xC0 };
    for (size_t i = size; i-- > 0;) {
        g_autofree char *rest =
            bytes[i] == USR ? g_strndup((const char *)bytes + i + 1, size - i - 1) : nullptr;
        const long address = rest ? strtol(rest + strspn(rest, " \xB0\""), nullptr, 10) : 0;
        if (address >= 0x4000 && address < CC_MEMORY_SIZE)
            return (int32_t)address;
    }
    return CC_NO_ADDRESS;
}

// A .tap block consists of a length, a flag byte, data and a checksum. A header block describes the next
// block.
static bool add_tape(const image_file *input) {
    enum { HEADER_SIZE = 17, HEADER_ADDRESS = 13, BASIC = 0, CODE = 3 };
    const uint8_t *header = nullptr;
    for (size_t offset = 0; offset < input->size || header;) {
        const size_t length = offset + 2 <= input->size ? read_word(input->bytes + offset) : 0;
        if (length < 2 || offset + 2 + length > input->size)
            return cc_fail(input->error, "%s: the file is truncated in the block at byte %zu", input->file,
                           offset);
        const uint8_t *data = input->bytes + offset + 3;
        if (header && *header == CODE &&
            !copy_to_image(input, read_word(header + HEADER_ADDRESS), data, length - 2))
            return false;
        if (header && *header == BASIC && input->is_first)
            input->image->entry = find_usr_address(data, length - 2);
        header = data[-1] == 0 && length - 2 == HEADER_SIZE ? data : nullptr;
        offset += 2 + length;
    }
    return true;
}

static void read_registers(const uint8_t *header, uint16_t *registers) {
    enum { HEADER_I = 0, HEADER_INTERRUPTS = 19, HEADER_IM = 25 };
    static const uint8_t pairs[][2] = {{CC_Z80_ALTERNATE_HL, 1},
                                       {CC_Z80_ALTERNATE_DE, 3},
                                       {CC_Z80_ALTERNATE_BC, 5},
                                       {CC_Z80_ALTERNATE_AF, 7},
                                       {CC_Z80_HL, 9},
                                       {CC_Z80_DE, 11},
                                       {CC_Z80_BC, 13},
                                       {CC_Z80_IY, 15},
                                       {CC_Z80_IX, 17},
                                       {CC_Z80_AF, 21},
                                       {CC_SP, 23}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        registers[pairs[i][0]] = (uint16_t)read_word(header + pairs[i][1]);
    registers[CC_Z80_I] = header[HEADER_I];
    registers[CC_Z80_IM] = header[HEADER_IM] & 3;
    registers[CC_Z80_IFF1] = registers[CC_Z80_IFF2] = header[HEADER_INTERRUPTS] >> 2 & 1;
}

// A .sna file has a register header followed by the RAM. The resume address is on top of the stack.
static bool add_snapshot(const image_file *input) {
    enum { HEADER_SIZE = 27, RAM = 0x4000 };
    if (input->size != HEADER_SIZE + CC_MEMORY_SIZE - RAM)
        return cc_fail(input->error,
                       "%s: the file is truncated, or is not a 48K snapshot, which has %d bytes", input->file,
                       HEADER_SIZE + CC_MEMORY_SIZE - RAM);
    copy_to_image(input, RAM, input->bytes + HEADER_SIZE, CC_MEMORY_SIZE - RAM);
    if (!input->is_first)
        return true;
    cc_image *image = input->image;
    uint16_t *registers = image->registers.values;
    read_registers(input->bytes, registers);
    image->is_snapshot = registers[CC_SP] >= RAM && registers[CC_SP] + 2 <= CC_MEMORY_SIZE;
    if (image->is_snapshot) {
        image->entry = registers[CC_PC] = (uint16_t)read_word(image->bytes + registers[CC_SP]);
        registers[CC_SP] += 2;
    }
    return true;
}

static bool add_by_format(const image_file *input, int32_t origin) {
    const char *extension = strrchr(input->file, '.');
    if (cc_token_equals(extension, ".prg"))
        return add_prg(input, origin);
    if (origin != CC_NO_ADDRESS)
        return copy_to_image(input, (uint32_t)origin, input->bytes, input->size);
    if (cc_token_equals(extension, ".ihx") || cc_token_equals(extension, ".hex"))
        return add_hex(input);
    if (cc_token_equals(extension, ".sna"))
        return add_snapshot(input);
    if (cc_token_equals(extension, ".tap"))
        return add_tape(input);
    return cc_fail(input->error, "%s: a raw image needs its address, as in 'image = FILE at $8000'",
                   input->file);
}

void cc_image_mark_complete(cc_image *image) {
    image->is_end_verified = true;
    image->unverified_end = 0;
}

bool cc_image_add_file(cc_image *image, const char *file, const uint8_t *bytes, size_t size, int32_t origin,
                       GError **error) {
    const bool may_be_truncated = origin != CC_NO_ADDRESS || cc_token_equals(strrchr(file, '.'), ".prg");
    const image_file input = {image, file, bytes, size, !image->end, may_be_truncated, error};
    if (input.is_first) {
        image->entry = CC_NO_ADDRESS;
        image->is_end_verified = !may_be_truncated;
    }
    return add_by_format(&input, origin) &&
           ((size && image->end) ||
            cc_fail(error, "%s: the file is empty or truncated: it contains no code", file));
}
