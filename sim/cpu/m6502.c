// The 6502 core, as a direct-threaded interpreter. Each opcode's handler is generated from an addressing mode
// and an operation. Registers stay in local variables until the core invokes a callback or halts.
#include "sim/cpu/m6502.h"

#include "sim/cpu/m6502_opcodes.h"

enum { CARRY = 1, ZERO = 2, NO_IRQ = 4, DECIMAL = 8, BREAK = 16, ALWAYS = 32, OVERFLOW = 64, NEGATIVE = 128 };
enum { STACK = 0x100, IRQ_VECTOR = 0xFFFE };

// `result` encodes two flags lazily: Z is set if its low byte is 0, and N if it has either bit of SIGN_BITS.
enum { SIGN_BITS = 0x180 };

enum { IMP_LENGTH = 1, IMM_LENGTH = 2, ZP_LENGTH = 2, ZPX_LENGTH = 2, ZPY_LENGTH = 2 };
enum { IZX_LENGTH = 2, IZY_LENGTH = 2, ABS_LENGTH = 3, ABX_LENGTH = 3, ABY_LENGTH = 3 };

#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))

uint32_t cc_6502_get_instruction_length(uint8_t opcode) {
#define LENGTH_OF(code, operation, mode, cycles) mode##_LENGTH,
    static const uint8_t lengths[] = {CC_6502_OPCODES(LENGTH_OF)};
    return lengths[opcode];
}

static COLD uint8_t read_trapped_byte(cc_bus *bus, uint16_t address, uint16_t pc, uint64_t cycles) {
    bus->registers.values[CC_PC] = pc;
    bus->cycles = cycles;
    return bus->read(bus, address);
}

static COLD void write_trapped_byte(cc_bus *bus, uint16_t address, uint8_t value, uint16_t pc) {
    bus->registers.values[CC_PC] = pc;
    bus->write(bus, address, value);
}

static inline uint8_t load_byte(cc_bus *bus, uint16_t address, uint16_t pc, uint64_t cycles) {
    return RARELY(bus->traps[address] & CC_TRAP_READ) ? read_trapped_byte(bus, address, pc, cycles)
                                                      : bus->bytes[address];
}

static inline void store_byte(cc_bus *bus, uint16_t address, uint8_t value, uint16_t pc) {
    if (RARELY(bus->traps[address] & CC_TRAP_WRITE))
        write_trapped_byte(bus, address, value, pc);
    else
        bus->bytes[address] = value;
}

// The accumulator and flags after a decimal-mode operation.
typedef struct decimal_result {
    uint8_t a, carry, overflow;
    uint16_t result;
} decimal_result;

// Z comes from the binary sum, and N and V from the sum before its high digit is corrected.
static COLD decimal_result add_decimal(uint32_t a, uint32_t value, uint32_t carry) {
    uint32_t low = (a & 0x0F) + (value & 0x0F) + carry;
    if (low > 9)
        low = ((low + 6) & 0x0F) + 0x10;
    const uint32_t sum = (a & 0xF0) + (value & 0xF0) + low;
    return (decimal_result){.a = (uint8_t)(sum >= 0xA0 ? sum + 0x60 : sum),
                            .carry = sum >= 0xA0,
                            .overflow = (uint8_t)((a ^ sum) & (value ^ sum)),
                            .result =
                                (uint16_t)((sum & NEGATIVE) << 1 | ((uint8_t)(a + value + carry) != 0))};
}

// The flags are those of a binary subtraction.
static COLD uint8_t subtract_decimal(int32_t a, int32_t value, int32_t carry) {
    int32_t low = (a & 0x0F) - (value & 0x0F) + carry - 1;
    if (low < 0)
        low = ((low - 6) & 0x0F) - 0x10;
    const int32_t difference = (a & 0xF0) - (value & 0xF0) + low;
    return (uint8_t)(difference < 0 ? difference - 0x60 : difference);
}

static COLD decimal_result compute_arr(uint32_t masked, uint32_t carry, bool is_decimal) {
    const uint32_t rotated = masked >> 1 | carry << 7;
    decimal_result out = {(uint8_t)rotated, rotated >> 6 & 1, (uint8_t)((rotated ^ masked) << 1),
                          (uint16_t)rotated};
    if (!is_decimal)
        return out;
    if ((masked & 0x0F) + (masked & 0x01) > 0x05)
        out.a = (uint8_t)((rotated & 0xF0) | ((rotated + 6) & 0x0F));
    out.carry = (masked & 0xF0) + (masked & 0x10) > 0x50;
    out.a = (uint8_t)(out.a + 0x60 * out.carry);
    return out;
}

// The macros below expand to statement lists and are used only in cc_6502_run, inside braces.
#define SP bus->registers.values[CC_SP]
#define MODES bus->registers.values[CC_6502_P] // the P register; only its I and D flags are current
#define READ(address) load_byte(bus, (uint16_t)(address), pc, cycles)
#define WRITE(address, value) store_byte(bus, (uint16_t)(address), (uint8_t)(value), pc)
#define BYTE bus->bytes[(uint16_t)(pc + 1)]
#define WORD (BYTE | (uint32_t)bus->bytes[(uint16_t)(pc + 2)] << 8)
#define POINTER(at)                                                                                          \
    base = READ(at);                                                                                         \
    base |= (uint32_t)READ(((at) & 0xFF00) | (((at) + 1) & 0xFF)) << 8
#define PUSH(value)                                                                                          \
    WRITE(STACK + SP, value);                                                                                \
    SP = (uint8_t)(SP - 1)
#define PULL() (SP = (uint8_t)(SP + 1), (uint32_t)READ(STACK + SP))
#define FLAGS                                                                                                \
    (carry | ((uint8_t)result ? 0 : ZERO) | (MODES & (NO_IRQ | DECIMAL)) | ALWAYS |                          \
     (overflow >> 1 & OVERFLOW) | (result & SIGN_BITS ? NEGATIVE : 0))
#define SET_FLAGS(from)                                                                                      \
    value = (from);                                                                                          \
    carry = value & CARRY;                                                                                   \
    overflow = value << 1;                                                                                   \
    result = (value & NEGATIVE) << 1 | (~value & ZERO);                                                      \
    MODES = (uint16_t)value
#define TAKE(from)                                                                                           \
    {                                                                                                        \
        const decimal_result out = (from);                                                                   \
        a = out.a;                                                                                           \
        carry = out.carry;                                                                                   \
        overflow = out.overflow;                                                                             \
        result = out.result;                                                                                 \
    }
#define NEXT                                                                                                 \
    if (RARELY(bus->traps[pc] & CC_TRAP_FETCH))                                                              \
        goto trapped;                                                                                        \
    goto *blocks[bus->bytes[pc]]
// Every loop contains a jump, so only jumps test the cycle limit.
#define JUMP(to)                                                                                             \
    bus->jumped_from = pc;                                                                                   \
    pc = (uint16_t)(to);                                                                                     \
    cycles += base_cycles;                                                                                   \
    if (RARELY(cycles > bus->cycle_limit)) {                                                                 \
        goto stop;                                                                                           \
    }                                                                                                        \
    NEXT

// Addressing modes set `address`. Those with an index also set `base`, for the page-crossing penalty.
#define IMP_MODE
#define IMM_MODE
#define ZP_MODE address = BYTE
#define ZPX_MODE address = (uint8_t)(BYTE + x)
#define ZPY_MODE address = (uint8_t)(BYTE + y)
#define ABS_MODE address = WORD
#define ABX_MODE                                                                                             \
    base = WORD;                                                                                             \
    address = base + x
#define ABY_MODE                                                                                             \
    base = WORD;                                                                                             \
    address = base + y
#define IZX_MODE                                                                                             \
    address = (uint8_t)(BYTE + x);                                                                           \
    POINTER(address);                                                                                        \
    address = base
#define IZY_MODE                                                                                             \
    address = BYTE;                                                                                          \
    POINTER(address);                                                                                        \
    address = base + y

#define IMM_GET value = BYTE
#define ZP_GET value = READ(address)
#define ZPX_GET ZP_GET
#define ZPY_GET ZP_GET
#define ABS_GET ZP_GET
#define IZX_GET ZP_GET
#define ABX_GET                                                                                              \
    ZP_GET;                                                                                                  \
    cycles += (base ^ address) >> 8 & 1
#define ABY_GET ABX_GET
#define IZY_GET ABX_GET

#define SHIFT_LEFT(v, in)                                                                                    \
    result = (uint8_t)((v) << 1 | (in));                                                                     \
    carry = (v) >> 7;                                                                                        \
    (v) = result
#define SHIFT_RIGHT(v, in)                                                                                   \
    result = (v) >> 1 | (in) << 7;                                                                           \
    carry = (v) & 1;                                                                                         \
    (v) = result
#define STEP(v, by) result = (v) = (uint8_t)((v) + (by))
#define MODIFY(change)                                                                                       \
    value = READ(address);                                                                                   \
    change;                                                                                                  \
    WRITE(address, value)
#define COMPARE(with)                                                                                        \
    carry = (with) >= value;                                                                                 \
    result = (uint8_t)((with) - value)
#define ADD_BINARY                                                                                           \
    result = a + value + carry;                                                                              \
    overflow = (a ^ result) & (value ^ result);                                                              \
    carry = result >> 8;                                                                                     \
    result = a = (uint8_t)result
#define ADD                                                                                                  \
    if (RARELY(MODES & DECIMAL))                                                                             \
        TAKE(add_decimal(a, value, carry)) else {                                                            \
            ADD_BINARY;                                                                                      \
        }
#define SUBTRACT                                                                                             \
    base = RARELY(MODES & DECIMAL) ? 0x100u | subtract_decimal(a, value, carry) : 0;                         \
    value ^= 0xFF;                                                                                           \
    ADD_BINARY;                                                                                              \
    if (base)                                                                                                \
    a = (uint8_t)base
#define BRANCH(taken)                                                                                        \
    if (taken) {                                                                                             \
        base = pc + 2u;                                                                                      \
        address = base + (int8_t)BYTE;                                                                       \
        cycles += 1 + ((base ^ address) >> 8 & 1);                                                           \
        JUMP(address);                                                                                       \
    }

#define LDA(get)                                                                                             \
    get;                                                                                                     \
    result = a = value
#define LDX(get)                                                                                             \
    get;                                                                                                     \
    result = x = value
#define LDY(get)                                                                                             \
    get;                                                                                                     \
    result = y = value
#define LAX(get)                                                                                             \
    get;                                                                                                     \
    result = a = x = value
#define LAS(get)                                                                                             \
    get;                                                                                                     \
    result = a = x = SP &= (uint16_t)value
#define ORA(get)                                                                                             \
    get;                                                                                                     \
    result = a |= value
#define AND(get)                                                                                             \
    get;                                                                                                     \
    result = a &= value
#define EOR(get)                                                                                             \
    get;                                                                                                     \
    result = a ^= value
#define ADC(get)                                                                                             \
    get;                                                                                                     \
    ADD
#define SBC(get)                                                                                             \
    get;                                                                                                     \
    SUBTRACT
#define CMP(get)                                                                                             \
    get;                                                                                                     \
    COMPARE(a)
#define CPX(get)                                                                                             \
    get;                                                                                                     \
    COMPARE(x)
#define CPY(get)                                                                                             \
    get;                                                                                                     \
    COMPARE(y)
#define BIT(get)                                                                                             \
    get;                                                                                                     \
    overflow = value << 1;                                                                                   \
    result = (value & NEGATIVE) << 1 | (a & value)
#define ANC(get)                                                                                             \
    AND(get);                                                                                                \
    carry = a >> 7
#define ALR(get)                                                                                             \
    AND(get);                                                                                                \
    SHIFT_RIGHT(a, 0)
#define ARR(get)                                                                                             \
    get;                                                                                                     \
    TAKE(compute_arr(a &value, carry, MODES &DECIMAL))
#define SBX(get)                                                                                             \
    get;                                                                                                     \
    COMPARE(a &x);                                                                                           \
    x = result
#define SKIP(get) get
#define STA(get) WRITE(address, a)
#define STX(get) WRITE(address, x)
#define STY(get) WRITE(address, y)
#define SAX(get) WRITE(address, a &x)
#define ASL(get) MODIFY(SHIFT_LEFT(value, 0))
#define ROL(get) MODIFY(SHIFT_LEFT(value, carry))
#define LSR(get) MODIFY(SHIFT_RIGHT(value, 0))
#define ROR(get) MODIFY(SHIFT_RIGHT(value, carry))
#define INC(get) MODIFY(STEP(value, 1))
#define DEC(get) MODIFY(STEP(value, -1))
#define SLO(get) ORA(ASL(get))
#define RLA(get) AND(ROL(get))
#define SRE(get) EOR(LSR(get))
#define RRA(get) ADC(ROR(get))
#define DCP(get) CMP(DEC(get))
#define ISC(get) SBC(INC(get))
#define ASL_A(get) SHIFT_LEFT(a, 0)
#define ROL_A(get) SHIFT_LEFT(a, carry)
#define LSR_A(get) SHIFT_RIGHT(a, 0)
#define ROR_A(get) SHIFT_RIGHT(a, carry)
#define INX(get) STEP(x, 1)
#define INY(get) STEP(y, 1)
#define DEX(get) STEP(x, -1)
#define DEY(get) STEP(y, -1)
#define TAX(get) result = x = a
#define TAY(get) result = y = a
#define TXA(get) result = a = x
#define TYA(get) result = a = y
#define TSX(get) result = x = SP
#define TXS(get) SP = (uint16_t)x
#define CLC(get) carry = 0
#define SEC(get) carry = 1
#define CLV(get) overflow = 0
#define CLI(get) MODES &= (uint16_t)~NO_IRQ
#define SEI(get) MODES |= NO_IRQ
#define CLD(get) MODES &= (uint16_t)~DECIMAL
#define SED(get) MODES |= DECIMAL
#define NOP(get)
#define PHA(get) PUSH(a)
#define PHP(get) PUSH(FLAGS | BREAK)
#define PLA(get) result = a = PULL()
#define PLP(get) SET_FLAGS(PULL())
#define BPL(get) BRANCH(!(result & SIGN_BITS))
#define BMI(get) BRANCH(result &SIGN_BITS)
#define BVC(get) BRANCH(!(overflow & 0x80))
#define BVS(get) BRANCH(overflow & 0x80)
#define BCC(get) BRANCH(!carry)
#define BCS(get) BRANCH(carry)
#define BNE(get) BRANCH((uint8_t)result)
#define BEQ(get) BRANCH(!(uint8_t)result)
#define JMP(get) JUMP(address)
#define JMP_AT(get)                                                                                          \
    POINTER(address);                                                                                        \
    JUMP(base)
// The target's high byte is fetched after the pushes, which may overwrite it.
#define JSR(get)                                                                                             \
    PUSH((pc + 2) >> 8);                                                                                     \
    PUSH(pc + 2);                                                                                            \
    JUMP((address & 0xFF) | (WORD & 0xFF00))
#define RTS(get)                                                                                             \
    address = PULL();                                                                                        \
    address |= PULL() << 8;                                                                                  \
    JUMP(address + 1)
#define RTI(get)                                                                                             \
    PLP(get);                                                                                                \
    address = PULL();                                                                                        \
    address |= PULL() << 8;                                                                                  \
    JUMP(address)
#define BRK(get)                                                                                             \
    PUSH((pc + 2) >> 8);                                                                                     \
    PUSH(pc + 2);                                                                                            \
    PHP(get);                                                                                                \
    SEI(get);                                                                                                \
    POINTER(IRQ_VECTOR);                                                                                     \
    JUMP(base)
#define JAM(get)                                                                                             \
    halt = CC_HALT_JAM;                                                                                      \
    goto stop
#define UNSTABLE(get)                                                                                        \
    halt = CC_HALT_UNSTABLE;                                                                                 \
    goto stop

#define ADDRESS_OF(code, operation, mode, count) &&opcode_##code,
#define BLOCK_OF(code, operation, mode, count)                                                               \
    opcode_##code : {                                                                                        \
        enum { base_cycles = (count) };                                                                      \
        mode##_MODE;                                                                                         \
        operation(mode##_GET);                                                                               \
        pc += mode##_LENGTH;                                                                                 \
        cycles += base_cycles;                                                                               \
        NEXT;                                                                                                \
    }
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
cc_halt cc_6502_run(cc_bus *bus) {
    static const void *const blocks[] = {CC_6502_OPCODES(ADDRESS_OF)};
    uint16_t pc = bus->registers.values[CC_PC];
    uint64_t cycles = bus->cycles;
    uint32_t a = bus->registers.values[CC_6502_A];
    uint32_t x = bus->registers.values[CC_6502_X];
    uint32_t y = bus->registers.values[CC_6502_Y];
    uint32_t carry, overflow, result; // V is bit 7 of `overflow`
    uint32_t address, base, value;
    cc_halt halt = CC_HALT_LIMIT;
    SET_FLAGS(MODES);
    NEXT;
    CC_6502_OPCODES(BLOCK_OF)
trapped:
    bus->registers.values[CC_PC] = pc;
    bus->cycles = cycles;
    if (bus->fetch(bus))
        goto *blocks[bus->bytes[pc]];
    halt = CC_HALT_REQUESTED;
stop:
    bus->cycles = cycles;
    bus->registers.values[CC_PC] = pc;
    bus->registers.values[CC_6502_A] = (uint16_t)a;
    bus->registers.values[CC_6502_X] = (uint16_t)x;
    bus->registers.values[CC_6502_Y] = (uint16_t)y;
    bus->registers.values[CC_6502_P] = (uint16_t)FLAGS;
    return halt;
}
// NOLINTEND(bugprone-macro-parentheses)
