// The state of an emulated computer, and the memory accesses that its CPU and its devices share.
#pragma once

#include "sim/cpu/z80.h"
#include "sim/machine/image.h"
#include "sim/machine/symbols.h"
#include "sim/machine/write_tracker.h"
#include "sim/process/fault_handler.h"

typedef enum cc_system { CC_BARE_6502, CC_BARE_Z80, CC_C64, CC_SPECTRUM } cc_system;
extern const char *const cc_system_names[];

static inline bool cc_is_z80(cc_system system) {
    return system == CC_BARE_Z80 || system == CC_SPECTRUM;
}

/// Bits of `cc_computer.address_flags`.
enum {
    CC_ADDRESS_DEFINED = 1,            // loaded from an image, or written before the first frame
    CC_ADDRESS_WRITTEN_THIS_FRAME = 2, // written since cc_computer_begin_frame
    CC_ADDRESS_DEVICE = 4,
    CC_ADDRESS_MAP = 8,               // reads go to `on_map_read`
    CC_ADDRESS_BREAKPOINT = 16,       // a fetch may stop the run, or start or stop cycle counting
    CC_ADDRESS_SKIPPED = 32,          // a routine that returns immediately
    CC_ADDRESS_UNDEFINED_SYMBOL = 64, // any access is a fault
};

enum { CC_KEY_LINES = 10, CC_POLL_SITES = 4 };

/// The return address that cc_computer_call pushes.
constexpr uint16_t CC_RETURN_SENTINEL = 0xFFFF;

/// Distinguishes a defect in the program from evidence that the program was not loaded completely.
typedef enum cc_fault_cause : uint8_t {
    CC_CAUSE_PROGRAM,
    CC_CAUSE_TRUNCATED_IMAGE,
    CC_CAUSE_UNDEFINED_SYMBOL,
} cc_fault_cause;

/// The half-open address range [from, until).
typedef struct cc_address_range {
    int32_t from, until;
} cc_address_range;

/// The address and time of an instruction that read a hardware timer.
typedef struct cc_poll {
    uint16_t pc;
    uint64_t cycles;
} cc_poll;

typedef struct cc_computer cc_computer;
typedef void (*cc_instruction_hook)(void *context, const cc_computer *computer);

struct cc_computer {
    cc_bus bus; // must be first: bus callbacks cast it to cc_computer
    cc_system system;
    cc_z80 *z80;
    const cc_symbols *symbols;
    uint8_t address_flags[CC_MEMORY_SIZE];
    uint8_t ports[256];         // Z80 input values, indexed by the port's low byte
    uint8_t keys[CC_KEY_LINES]; // one bit per pressed key or joystick switch

    void *context;
    void (*on_map_read)(void *context, uint16_t address);
    void (*on_pause)(void *context); // if set, called instead of the next trapped instruction
    void *pause_context;
    void *hook_context;
    cc_instruction_hook on_instruction; // instruction callback, or nullptr

    /// The code whose cycles are counted. If `until` is CC_NO_ADDRESS, `from` is a routine. If `from` is
    /// CC_NO_ADDRESS, all code is counted.
    cc_address_range counted;
    /// Executing or reading undefined bytes in `truncated_code` or `truncated_data` indicates a truncated
    /// image.
    cc_address_range truncated_code, truncated_data;
    int32_t unverified_end; // lowest end address of a possibly truncated file, or 0; see cc_image

    cc_write_tracker tracker;
    bool is_tracking; // true once the level is loaded
    uint32_t frame_write_count;
    uint16_t frame_writes[CC_MEMORY_SIZE];

    uint64_t wait_cycles, uncounted_cycles, count_start_cycle, raster_offset;
    bool is_counting;
    uint16_t count_until, count_sp;
    uint8_t poll_count;
    uint8_t frames_offset, floating_bus_offset; // Spectrum timer increments caused by busy-waiting
    cc_poll polls[CC_POLL_SITES];

    int32_t stop_at;
    uint16_t caller_sp;
    bool has_begun, has_returned, has_undefined_symbols;
    cc_fault_cause fault_cause;
    uint16_t fault_address, fault_pc; // addresses of the accessed byte and the accessing instruction
    cc_fault fault;                   // why the last run failed
};

/// Returns the byte at `address` for an oracle, and marks it live even if the current frame wrote it.
static inline uint8_t cc_computer_observe(cc_computer *self, uint16_t address) {
    if (self->is_tracking)
        cc_write_tracker_record_read(&self->tracker, address);
    return self->bus.bytes[address];
}

/// Reads the RAM at `address`, bypassing devices. Marks it live unless the current frame wrote it.
static inline uint8_t cc_computer_peek(cc_computer *self, uint16_t address) {
    return self->address_flags[address] & CC_ADDRESS_WRITTEN_THIS_FRAME ? self->bus.bytes[address]
                                                                        : cc_computer_observe(self, address);
}
