// Every 6502 opcode, as X(opcode, operation, addressing mode, cycles before penalties).
#pragma once

// clang-format off
#define CC_6502_OPCODES(X) \
    X(00, BRK, IMP, 7)       X(01, ORA, IZX, 6)       X(02, JAM, IMP, 0)       X(03, SLO, IZX, 8)       \
    X(04, SKIP, ZP, 3)       X(05, ORA, ZP, 3)        X(06, ASL, ZP, 5)        X(07, SLO, ZP, 5)        \
    X(08, PHP, IMP, 3)       X(09, ORA, IMM, 2)       X(0A, ASL_A, IMP, 2)     X(0B, ANC, IMM, 2)       \
    X(0C, SKIP, ABS, 4)      X(0D, ORA, ABS, 4)       X(0E, ASL, ABS, 6)       X(0F, SLO, ABS, 6)       \
    X(10, BPL, IMM, 2)       X(11, ORA, IZY, 5)       X(12, JAM, IMP, 0)       X(13, SLO, IZY, 8)       \
    X(14, SKIP, ZPX, 4)      X(15, ORA, ZPX, 4)       X(16, ASL, ZPX, 6)       X(17, SLO, ZPX, 6)       \
    X(18, CLC, IMP, 2)       X(19, ORA, ABY, 4)       X(1A, NOP, IMP, 2)       X(1B, SLO, ABY, 7)       \
    X(1C, SKIP, ABX, 4)      X(1D, ORA, ABX, 4)       X(1E, ASL, ABX, 7)       X(1F, SLO, ABX, 7)       \
    X(20, JSR, ABS, 6)       X(21, AND, IZX, 6)       X(22, JAM, IMP, 0)       X(23, RLA, IZX, 8)       \
    X(24, BIT, ZP, 3)        X(25, AND, ZP, 3)        X(26, ROL, ZP, 5)        X(27, RLA, ZP, 5)        \
    X(28, PLP, IMP, 4)       X(29, AND, IMM, 2)       X(2A, ROL_A, IMP, 2)     X(2B, ANC, IMM, 2)       \
    X(2C, BIT, ABS, 4)       X(2D, AND, ABS, 4)       X(2E, ROL, ABS, 6)       X(2F, RLA, ABS, 6)       \
    X(30, BMI, IMM, 2)       X(31, AND, IZY, 5)       X(32, JAM, IMP, 0)       X(33, RLA, IZY, 8)       \
    X(34, SKIP, ZPX, 4)      X(35, AND, ZPX, 4)       X(36, ROL, ZPX, 6)       X(37, RLA, ZPX, 6)       \
    X(38, SEC, IMP, 2)       X(39, AND, ABY, 4)       X(3A, NOP, IMP, 2)       X(3B, RLA, ABY, 7)       \
    X(3C, SKIP, ABX, 4)      X(3D, AND, ABX, 4)       X(3E, ROL, ABX, 7)       X(3F, RLA, ABX, 7)       \
    X(40, RTI, IMP, 6)       X(41, EOR, IZX, 6)       X(42, JAM, IMP, 0)       X(43, SRE, IZX, 8)       \
    X(44, SKIP, ZP, 3)       X(45, EOR, ZP, 3)        X(46, LSR, ZP, 5)        X(47, SRE, ZP, 5)        \
    X(48, PHA, IMP, 3)       X(49, EOR, IMM, 2)       X(4A, LSR_A, IMP, 2)     X(4B, ALR, IMM, 2)       \
    X(4C, JMP, ABS, 3)       X(4D, EOR, ABS, 4)       X(4E, LSR, ABS, 6)       X(4F, SRE, ABS, 6)       \
    X(50, BVC, IMM, 2)       X(51, EOR, IZY, 5)       X(52, JAM, IMP, 0)       X(53, SRE, IZY, 8)       \
    X(54, SKIP, ZPX, 4)      X(55, EOR, ZPX, 4)       X(56, LSR, ZPX, 6)       X(57, SRE, ZPX, 6)       \
    X(58, CLI, IMP, 2)       X(59, EOR, ABY, 4)       X(5A, NOP, IMP, 2)       X(5B, SRE, ABY, 7)       \
    X(5C, SKIP, ABX, 4)      X(5D, EOR, ABX, 4)       X(5E, LSR, ABX, 7)       X(5F, SRE, ABX, 7)       \
    X(60, RTS, IMP, 6)       X(61, ADC, IZX, 6)       X(62, JAM, IMP, 0)       X(63, RRA, IZX, 8)       \
    X(64, SKIP, ZP, 3)       X(65, ADC, ZP, 3)        X(66, ROR, ZP, 5)        X(67, RRA, ZP, 5)        \
    X(68, PLA, IMP, 4)       X(69, ADC, IMM, 2)       X(6A, ROR_A, IMP, 2)     X(6B, ARR, IMM, 2)       \
    X(6C, JMP_AT, ABS, 5)    X(6D, ADC, ABS, 4)       X(6E, ROR, ABS, 6)       X(6F, RRA, ABS, 6)       \
    X(70, BVS, IMM, 2)       X(71, ADC, IZY, 5)       X(72, JAM, IMP, 0)       X(73, RRA, IZY, 8)       \
    X(74, SKIP, ZPX, 4)      X(75, ADC, ZPX, 4)       X(76, ROR, ZPX, 6)       X(77, RRA, ZPX, 6)       \
    X(78, SEI, IMP, 2)       X(79, ADC, ABY, 4)       X(7A, NOP, IMP, 2)       X(7B, RRA, ABY, 7)       \
    X(7C, SKIP, ABX, 4)      X(7D, ADC, ABX, 4)       X(7E, ROR, ABX, 7)       X(7F, RRA, ABX, 7)       \
    X(80, SKIP, IMM, 2)      X(81, STA, IZX, 6)       X(82, SKIP, IMM, 2)      X(83, SAX, IZX, 6)       \
    X(84, STY, ZP, 3)        X(85, STA, ZP, 3)        X(86, STX, ZP, 3)        X(87, SAX, ZP, 3)        \
    X(88, DEY, IMP, 2)       X(89, SKIP, IMM, 2)      X(8A, TXA, IMP, 2)       X(8B, UNSTABLE, IMP, 0)  \
    X(8C, STY, ABS, 4)       X(8D, STA, ABS, 4)       X(8E, STX, ABS, 4)       X(8F, SAX, ABS, 4)       \
    X(90, BCC, IMM, 2)       X(91, STA, IZY, 6)       X(92, JAM, IMP, 0)       X(93, UNSTABLE, IMP, 0)  \
    X(94, STY, ZPX, 4)       X(95, STA, ZPX, 4)       X(96, STX, ZPY, 4)       X(97, SAX, ZPY, 4)       \
    X(98, TYA, IMP, 2)       X(99, STA, ABY, 5)       X(9A, TXS, IMP, 2)       X(9B, UNSTABLE, IMP, 0)  \
    X(9C, UNSTABLE, IMP, 0)  X(9D, STA, ABX, 5)       X(9E, UNSTABLE, IMP, 0)  X(9F, UNSTABLE, IMP, 0)  \
    X(A0, LDY, IMM, 2)       X(A1, LDA, IZX, 6)       X(A2, LDX, IMM, 2)       X(A3, LAX, IZX, 6)       \
    X(A4, LDY, ZP, 3)        X(A5, LDA, ZP, 3)        X(A6, LDX, ZP, 3)        X(A7, LAX, ZP, 3)        \
    X(A8, TAY, IMP, 2)       X(A9, LDA, IMM, 2)       X(AA, TAX, IMP, 2)       X(AB, UNSTABLE, IMP, 0)  \
    X(AC, LDY, ABS, 4)       X(AD, LDA, ABS, 4)       X(AE, LDX, ABS, 4)       X(AF, LAX, ABS, 4)       \
    X(B0, BCS, IMM, 2)       X(B1, LDA, IZY, 5)       X(B2, JAM, IMP, 0)       X(B3, LAX, IZY, 5)       \
    X(B4, LDY, ZPX, 4)       X(B5, LDA, ZPX, 4)       X(B6, LDX, ZPY, 4)       X(B7, LAX, ZPY, 4)       \
    X(B8, CLV, IMP, 2)       X(B9, LDA, ABY, 4)       X(BA, TSX, IMP, 2)       X(BB, LAS, ABY, 4)       \
    X(BC, LDY, ABX, 4)       X(BD, LDA, ABX, 4)       X(BE, LDX, ABY, 4)       X(BF, LAX, ABY, 4)       \
    X(C0, CPY, IMM, 2)       X(C1, CMP, IZX, 6)       X(C2, SKIP, IMM, 2)      X(C3, DCP, IZX, 8)       \
    X(C4, CPY, ZP, 3)        X(C5, CMP, ZP, 3)        X(C6, DEC, ZP, 5)        X(C7, DCP, ZP, 5)        \
    X(C8, INY, IMP, 2)       X(C9, CMP, IMM, 2)       X(CA, DEX, IMP, 2)       X(CB, SBX, IMM, 2)       \
    X(CC, CPY, ABS, 4)       X(CD, CMP, ABS, 4)       X(CE, DEC, ABS, 6)       X(CF, DCP, ABS, 6)       \
    X(D0, BNE, IMM, 2)       X(D1, CMP, IZY, 5)       X(D2, JAM, IMP, 0)       X(D3, DCP, IZY, 8)       \
    X(D4, SKIP, ZPX, 4)      X(D5, CMP, ZPX, 4)       X(D6, DEC, ZPX, 6)       X(D7, DCP, ZPX, 6)       \
    X(D8, CLD, IMP, 2)       X(D9, CMP, ABY, 4)       X(DA, NOP, IMP, 2)       X(DB, DCP, ABY, 7)       \
    X(DC, SKIP, ABX, 4)      X(DD, CMP, ABX, 4)       X(DE, DEC, ABX, 7)       X(DF, DCP, ABX, 7)       \
    X(E0, CPX, IMM, 2)       X(E1, SBC, IZX, 6)       X(E2, SKIP, IMM, 2)      X(E3, ISC, IZX, 8)       \
    X(E4, CPX, ZP, 3)        X(E5, SBC, ZP, 3)        X(E6, INC, ZP, 5)        X(E7, ISC, ZP, 5)        \
    X(E8, INX, IMP, 2)       X(E9, SBC, IMM, 2)       X(EA, NOP, IMP, 2)       X(EB, SBC, IMM, 2)       \
    X(EC, CPX, ABS, 4)       X(ED, SBC, ABS, 4)       X(EE, INC, ABS, 6)       X(EF, ISC, ABS, 6)       \
    X(F0, BEQ, IMM, 2)       X(F1, SBC, IZY, 5)       X(F2, JAM, IMP, 0)       X(F3, ISC, IZY, 8)       \
    X(F4, SKIP, ZPX, 4)      X(F5, SBC, ZPX, 4)       X(F6, INC, ZPX, 6)       X(F7, ISC, ZPX, 6)       \
    X(F8, SED, IMP, 2)       X(F9, SBC, ABY, 4)       X(FA, NOP, IMP, 2)       X(FB, ISC, ABY, 7)       \
    X(FC, SKIP, ABX, 4)      X(FD, SBC, ABX, 4)       X(FE, INC, ABX, 7)       X(FF, ISC, ABX, 7)
// clang-format on
