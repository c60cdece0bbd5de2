/* What a rule's target file needs: the few lines that present its game code to an 8-bit compiler, for
   `clipcheck cost --cpu`. It defines the three functions below, in C89, with CC_TARGET defined. */
#ifndef CLIPCHECK_TARGET_H
#define CLIPCHECK_TARGET_H

/* Puts the foot at the level's start. */
void cc_target_load(void);
/* Runs one frame. Its cycles are the frame's cost. */
void cc_target_step(void);
/* Sets cc_body_x and cc_body_y to the whole part of the x and y that the adapter's `observe` gives. */
void cc_target_observe(void);

/* clipcheck and the target share the memory from $A000 to $F7FF. */
#define CC_TARGET_VALUE(type, offset) (*(type *)(0xA000 + (offset)))

#define cc_cols CC_TARGET_VALUE(short, 0)
#define cc_rows CC_TARGET_VALUE(short, 2)
#define cc_start_x CC_TARGET_VALUE(short, 4)
#define cc_start_y CC_TARGET_VALUE(short, 6)
#define cc_held CC_TARGET_VALUE(unsigned char, 8) /* the first 8 buttons */
#define cc_all_held CC_TARGET_VALUE(unsigned long, 8)
#define cc_body_x CC_TARGET_VALUE(long, 12)
#define cc_body_y CC_TARGET_VALUE(long, 16)

/* The map, byte for byte as the adapter's cc_store_map left it; or, if it calls none, the level's glyphs
   row by row. */
#define cc_cells ((unsigned char *)0xA100)

/* If cc_target_load copies the map as it is to another address, it stores that address here, for `prove`. */
#define cc_cells_moved_to CC_TARGET_VALUE(unsigned short, 20)

#endif
