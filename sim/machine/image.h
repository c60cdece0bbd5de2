// Program files: .prg, Intel HEX (.ihx, .hex), Spectrum tapes and 48K snapshots (.tap, .sna) and raw images.
#pragma once

#include "sim/cpu/bus.h"
#include "sim/support/error.h"

enum { CC_NO_ADDRESS = -1 };

/// The memory contents loaded from one or more program files.
typedef struct cc_image {
    uint8_t bytes[CC_MEMORY_SIZE];
    bool loaded[CC_MEMORY_SIZE];
    int32_t origin, end;    // address range of the first file; `end` is 0 until a file is added
    int32_t entry;          // start address from a BASIC line or snapshot, or CC_NO_ADDRESS
    bool is_end_verified;   // the file format or the `size` key excludes truncation
    int32_t unverified_end; // lowest end address of a possibly truncated .prg or raw file, or 0
    bool is_snapshot;       // execution resumes at `entry` with `registers`
    cc_registers registers;
} cc_image;

/// Loads a file into `image`, which must initially be zeroed. The extension of `file` selects the format. If
/// `origin` is not CC_NO_ADDRESS, any file other than a .prg is loaded as raw bytes.
bool cc_image_add_file(cc_image *image, const char *file, const uint8_t *bytes, size_t size, int32_t origin,
                       GError **error);

/// Declares that no file of `image` is truncated, which disables truncation detection.
void cc_image_mark_complete(cc_image *image);
