// Drifter's spatial hash: each cell that holds a sprite has a bucket on the heap.
#include "drifter.h"

#include <math.h>
#include <stdlib.h>

#define CELL 32.0f
#define SLOTS 64

typedef struct Member {
    int sprite;
    struct Member *next;
} Member;

typedef struct Bucket {
    int col, row;
    Member *members;
    struct Bucket *next;
} Bucket;

typedef struct {
    int left, top, right, bottom;
} Cells;

static Bucket *slots[SLOTS];
static Cells sprite_cells[MAX_SPRITES];
int space_buckets;

static Cells get_covered_cells(Rect box) {
    return (Cells){(int)floorf(box.x / CELL), (int)floorf(box.y / CELL), (int)floorf((box.x + box.w) / CELL),
                   (int)floorf((box.y + box.h) / CELL)};
}

static Bucket **find_bucket(int col, int row) {
    Bucket **link = &slots[((unsigned)col * 31 + (unsigned)row) % SLOTS];
    while (*link && ((*link)->col != col || (*link)->row != row))
        link = &(*link)->next;
    return link;
}

static void add_to_cell(int sprite, int col, int row) {
    Bucket **link = find_bucket(col, row);
    if (!*link) {
        *link = malloc(sizeof **link);
        **link = (Bucket){.col = col, .row = row};
        space_buckets++;
    }
    Member *member = malloc(sizeof *member);
    *member = (Member){sprite, (*link)->members};
    (*link)->members = member;
}

static void remove_from_cell(int sprite, int col, int row) {
    Bucket **link = find_bucket(col, row);
    Bucket *bucket = *link;
    Member **member_link = &bucket->members;
    while ((*member_link)->sprite != sprite)
        member_link = &(*member_link)->next;
    Member *member = *member_link;
    *member_link = member->next;
    free(member);
    if (!bucket->members) {
        *link = bucket->next;
        free(bucket);
        space_buckets--;
    }
}

static void for_each_cell(int sprite, void (*callback)(int sprite, int col, int row)) {
    for (int row = sprite_cells[sprite].top; row <= sprite_cells[sprite].bottom; row++)
        for (int col = sprite_cells[sprite].left; col <= sprite_cells[sprite].right; col++)
            callback(sprite, col, row);
}

void space_add(int sprite, Rect box) {
    sprite_cells[sprite] = get_covered_cells(box);
    for_each_cell(sprite, add_to_cell);
}

void space_remove(int sprite) {
    for_each_cell(sprite, remove_from_cell);
}

void space_move(int sprite, Rect box) {
    const Cells old = sprite_cells[sprite];
    const Cells current = get_covered_cells(box);
    if (current.left == old.left && current.top == old.top && current.right == old.right &&
        current.bottom == old.bottom)
        return;
    space_remove(sprite);
    space_add(sprite, box);
}

void space_query(Rect box, void (*found)(unsigned sprite)) {
    const Cells cells = get_covered_cells(box);
    bool reported[MAX_SPRITES] = {false};
    for (int slot = 0; slot < SLOTS; slot++) {
        for (const Bucket *bucket = slots[slot]; bucket; bucket = bucket->next) {
            if (bucket->col < cells.left || bucket->col > cells.right || bucket->row < cells.top ||
                bucket->row > cells.bottom)
                continue;
            for (const Member *member = bucket->members; member; member = member->next) {
                if (!reported[member->sprite])
                    found((unsigned)member->sprite);
                reported[member->sprite] = true;
            }
        }
    }
}
