; The slope walker in 6502 assembly, for ca65. Its movement is identical to the C rule `slope`.
;
; The map is stored by columns, 32 bytes apart, inside a border of walls. One pointer follows the body, so
; every cell that a frame needs is at a fixed offset from it. The body is free before every move, so a move
; tests only the cells that it enters.

        .export slope_start, slope_update, map
        .exportzp foot_x, foot_y, action

; Cells. Each is a multiple of 8, so that it indexes `tops` together with a pixel column.
ONE_WAY = $38
GROUND  = $40                   ; plus 8 times the slope type
WALL    = $80

JOY_DOWN  = $02
JOY_LEFT  = $04
JOY_RIGHT = $08
JOY_FIRE  = $10

        .enum
        STAND
        WALK
        STOP_LEFT
        STOP_RIGHT
        FALL                    ; the walker is airborne from here on
        DROP
        .endenum

STEP      = 2                   ; the most that the foot follows the ground by, up or down
MAX_SPEED = 16
SHORT     = 5                   ; from this depth on, the body's 21 rows lie in three cells and not four

; Offsets from `cells`: a column, plus a row.
STRIDE = 32
LEFT   = 0
OWN    = STRIDE
RIGHT  = 2 * STRIDE
HEAD   = 0
KNEES  = 2
FEET   = 3                      ; the row that holds the body's last pixel
BELOW  = 4

map = $4000                     ; 42 columns, the border included. It must start on a multiple of 32

        .zeropage
foot_x:    .res 2               ; the body's middle column
foot_y:    .res 1               ; the row just below the body
action:    .res 1
cells:     .res 2
fine_x:    .res 1               ; foot_x within its cell
row_y:     .res 1               ; the top of the FEET row
depth:     .res 1               ; foot_y - row_y, from 1 to 8
quarters:  .res 1               ; of a pixel, below foot_y
speed:     .res 1               ; in quarter pixels a frame
fire_held: .res 1
new_depth: .res 1               ; the depth after this frame's fall, if nothing stops it

; Both macros leave the new fine_x in A, and jump to `crossed` if the foot has entered another cell.
.macro move_right crossed
        .local moved, within
        inc foot_x
        bne moved
        inc foot_x+1
moved:  lda foot_x
        and #7
        sta fine_x
        bne within
        lda cells
        clc
        adc #STRIDE
        sta cells
        bcc crossed
        inc cells+1
        bcs crossed
within:
.endmacro

.macro move_left crossed
        .local moved, within
        lda foot_x
        bne moved
        dec foot_x+1
moved:  dec foot_x
        dec fine_x
        bpl within
        lda #7
        sta fine_x
        lda cells
        sec
        sbc #STRIDE
        sta cells
        bcs crossed
        dec cells+1
        bcc crossed
within: lda fine_x
.endmacro

; Puts in A the depth of the first surface in the FEET row or the row below, which may be up to 15.
.macro find_surface found, none
        .local lower, flat
        ldy #OWN+FEET
        lda (cells),y
        cmp #GROUND
        bcc lower
        ora fine_x
        tax
        lda tops-ONE_WAY,x
        bcs found
lower:  ldx fine_x
        ldy side_below,x
        lda (cells),y
        bmi flat
        ldy #OWN+BELOW
        lda (cells),y
        beq none
        ora fine_x
        tax
        lda tops-ONE_WAY,x
        ora #8
        bne found
flat:   lda #8
.endmacro

        .code

; Runs one frame. A holds the buttons, active high.
.proc slope_update
        tax
        and #JOY_FIRE
        ldy action
        cpy #FALL
        bcs @airborne
        ldy depth
        cpy #8
        beq @on_a_top
        sta fire_held
@steer: txa
        and #JOY_LEFT|JOY_RIGHT
        cmp #JOY_LEFT
        beq walk_left
        bcs walk_right
        sta action              ; STAND
        rts

@airborne:
        sta fire_held
        jmp fall

@on_a_top:                      ; only here can it be on a platform
        cmp fire_held
        sta fire_held
        beq @steer
        ldy #OWN+BELOW
        lda (cells),y
        cmp #ONE_WAY
        bne @steer
        txa
        and #JOY_DOWN|JOY_FIRE
        cmp #JOY_DOWN|JOY_FIRE
        bne @steer
        ldy fine_x
        lda side_below,y
        tay
        lda (cells),y
        bmi @steer
        lda #DROP
        sta action
        lda #9
        jmp set_depth
.endproc

.proc walk_right
        lda #STOP_RIGHT
        sta action
        move_right enter_column
        cmp #6
        bne follow_ground
        ldy #RIGHT+FEET
        bne test_edge
.endproc

.proc walk_left
        lda #STOP_LEFT
        sta action
        move_left enter_column
        cmp #1
        bne follow_ground
        ldy #LEFT+FEET
.endproc

; The body's edge has entered the column whose FEET cell is at Y. Only walls matter there.
.proc test_edge
        lda (cells),y
        tax
        dey
        lda (cells),y
        dey
        ora (cells),y
        bmi blocked
        lda depth
        cmp #SHORT
        bcs @feet
        dey
        lda (cells),y
        bmi blocked
@feet:  txa
        bpl follow_ground
        lda #0                  ; the wall's top
        beq step_to
.endproc

blocked:
        jmp move_back

; The foot has entered another column. The edge went first, so only ground matters here. No slope ends
; within a step of the KNEES row.
.proc enter_column
        ldy #OWN+KNEES
        lda (cells),y
        dey
        ora (cells),y
        ldx depth
        cpx #SHORT
        bcs @test
        dey
        ora (cells),y
@test:  cmp #GROUND
        bcs blocked
.endproc

.proc follow_ground
        find_surface step_to, start_falling
.endproc

; Steps to the surface at depth A, if it is near enough.
.proc step_to
        tax
        sec
        sbc depth
        bmi @up
        beq @level
        cmp #STEP+1
        bcs start_falling
@walk:  txa
        ldx #WALK
        stx action
        jmp set_depth

@up:    cmp #<-STEP
        bcc move_back
        txa
        beq @walk
        cpx #SHORT-1            ; the head rises into the HEAD row. No slope skips this depth
        bne @in_row
        ldy fine_x
        lda side_head,y
        tay
        lda (cells),y
        bmi move_back
        ldy #OWN+HEAD
        lda (cells),y
        cmp #GROUND
        bcs move_back
@in_row:
        stx depth
        txa
        ora row_y
        sta foot_y
@level: lda #WALK
        sta action
        rts
.endproc

.proc start_falling
        lda #FALL
        sta action
        rts
.endproc

; Undoes the move whose direction is in `action`.
.proc move_back
        lda action
        cmp #STOP_LEFT
        bne leftward
        move_right done
done:   rts
leftward:
        move_left done
        rts
.endproc

.proc fall
        lda speed
        cmp #MAX_SPEED
        bcs @fast
        adc #1
        sta speed
@fast:  clc
        adc quarters
        tax
        and #3
        sta quarters
        txa
        lsr
        lsr
        clc
        adc depth
        sta new_depth
        find_surface compare, fall_on
compare:
        cmp new_depth
        beq land
        bcs fall_on
land:   ldx #0
        stx quarters
        stx speed
        stx action              ; STAND
        beq set_depth
fall_on:
        lda #FALL
        sta action
        lda new_depth
.endproc

; Moves the foot to depth A, from 0 to 15.
.proc set_depth
        tax
        clc
        adc row_y
        sta foot_y
        dex
        bmi @up
        cpx #8
        bcs @down
        inx
        stx depth
        rts
@up:    lda #8
        sta depth
        dec cells
        lda row_y
        sec
        sbc #8
        sta row_y
        rts
@down:  txa
        sbc #8-1
        sta depth
        inc cells
        lda row_y
        adc #8-1                ; the carry is still set
        sta row_y
        rts
.endproc

; Call it with foot_x and foot_y at a position where the body is free.
.proc slope_start
        ldx foot_y
        dex
        txa
        and #<~7
        sta row_y
        txa
        and #7
        tax
        inx
        stx depth
        lda foot_x
        and #7
        sta fine_x
        lda foot_x+1            ; the column before the foot's is (foot_x / 8) * 32 into the map
        sta cells+1
        lda foot_x
        and #<~7
        asl
        rol cells+1
        asl
        rol cells+1
        sta cells
        lda row_y
        lsr
        lsr
        lsr
        sec
        sbc #FEET-1
        ora cells
        clc
        adc #<map
        sta cells
        lda cells+1
        adc #>map
        sta cells+1
        lda #0
        sta quarters
        sta speed
        sta fire_held
        sta action              ; STAND
        find_surface compare, airborne
compare:
        cmp depth
        bne airborne
        rts
airborne:
        jmp start_falling
.endproc

        .rodata

; For each cell from ONE_WAY on, the row of its surface in each pixel column.
tops:   .byte 0, 0, 0, 0, 0, 0, 0, 0    ; =
        .byte 0, 0, 0, 0, 0, 0, 0, 0    ; #
        .byte 7, 6, 5, 4, 3, 2, 1, 0    ; /
        .byte 0, 1, 2, 3, 4, 5, 6, 7    ; \
        .byte 7, 7, 6, 6, 5, 5, 4, 4    ; a
        .byte 3, 3, 2, 2, 1, 1, 0, 0    ; b
        .byte 0, 0, 1, 1, 2, 2, 3, 3    ; c
        .byte 4, 4, 5, 5, 6, 6, 7, 7    ; d
        .res 8                          ; unused
        .byte 0, 0, 0, 0, 0, 0, 0, 0    ; W

; For each fine_x, the other column that the body reaches into, or its own.
.macro sides row
        .byte LEFT+row, LEFT+row, OWN+row, OWN+row, OWN+row, OWN+row, RIGHT+row, RIGHT+row
.endmacro
side_below:
        sides BELOW
side_head:
        sides HEAD
