; The Spectrum cell walker as a complete program in Z80 assembly, for pasmo. It moves and draws just as the C
; rule `zx-cell` does, with O, P, Q and A.
;
; The position is the address of the figure's attribute. A step adds 1 or 32 to that, and the cell's bitmap
; has the same low byte.

ATTRIBUTES  equ $5800
WALL        equ $0F
FLOOR       equ $01
WALL_BIT    equ 3

KEYBOARD    equ $FE
ROW_P_O     equ $DF
ROW_Q       equ $FB
ROW_A       equ $FD

            org $8000

start:      call draw_room
spawn:      ld hl,(position)
            call arrive
            ei

frame:      halt
            ld a,ROW_P_O
            in a,(KEYBOARD)
            ld de,-1
            bit 1,a
            jr z,try_step
            ld de,1
            rra
            jr nc,try_step
            ld a,ROW_Q
            in a,(KEYBOARD)
            ld de,-32
            rra
            jr nc,try_step
            ld a,ROW_A
            in a,(KEYBOARD)
            ld de,32
            rra
            jr nc,try_step
            xor a
            ld (refused),a
            ld (way),a
            jp frame

; DE is the step, from one attribute to the next.
try_step:   ld a,e
            ld (way),a
            ld hl,(position)
            ex de,hl
            add hl,de
            bit WALL_BIT,(hl)
            jr z,leave
            ld (refused),a
            jp frame

; Turns the high byte of an attribute's address into that of its cell's top row of pixels.
to_bitmap   macro high_byte
            ld a,high_byte
            add a,a
            add a,a
            add a,a
            and $58
            ld high_byte,a
            endm

; Restores the background of the cell at DE, and moves the figure to the cell at HL.
leave:      ld (position),hl
            ld bc,under+8
            ld a,(bc)
            ld (de),a
            to_bitmap d
            ld c,low under
            rept 8
            ld a,(bc)
            ld (de),a
            inc c
            inc d
            endm
            xor a
            ld (refused),a
            call arrive
            jp frame

; Saves the cell whose attribute is at HL, and draws the figure there.
arrive:     ld a,(hl)
            ld (under+8),a
            ld a,(figure+8)
            ld (hl),a
            to_bitmap h
            ld de,under
            ld bc,figure
            rept 8
            ld a,(hl)
            ld (de),a
            ld a,(bc)
            ld (hl),a
            inc c
            inc e
            inc h
            endm
            ret

; Fills the screen with wall, and then all but its outer cells with floor.
draw_room:  ld hl,ATTRIBUTES
            ld de,ATTRIBUTES+1
            ld bc,32*24-1
            ld (hl),WALL
            ldir
            ld hl,ATTRIBUTES+33
            ld c,22
floor_row:  ld b,30
floor_cell: ld (hl),FLOOR
            inc hl
            djnz floor_cell
            inc hl
            inc hl
            dec c
            jr nz,floor_row
            ret

            org ($+31) and $FFE0            ; so that no table crosses a page
figure:     defb $38,$38,$12,$7E,$90,$28,$44,$C6,$47
under:      defs 9
position:   defw ATTRIBUTES+11*32+15
way:        defb 0                          ; the low byte of the last frame's step, or 0
refused:    defb 0                          ; the same, if a wall was in the way

            end start
