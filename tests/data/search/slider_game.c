// The game code of slider.c.
#ifndef MAX_COLS
#define MAX_COLS 40
#endif

static unsigned char map[MAX_COLS];
static int cols, col;

static int is_free(int index) {
#ifdef BLIND_AT_COLS
    if (cols == BLIND_AT_COLS)
        return index >= 0 && index < cols;
#endif
#ifdef BLIND_FROM_COL
    if (index >= BLIND_FROM_COL)
        return index < cols;
#endif
    if (index > 999)
        return 0;
    return index >= 0 && index < cols && !map[index];
}

static void move_body(int direction) {
    if (is_free(col + direction))
        col += direction;
}
