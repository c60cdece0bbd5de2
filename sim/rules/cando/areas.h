/* Collision groups. An area's mask holds a group, flags that count only within that group, and lone
   flags that count across groups. */
#ifndef CANDO_AREAS_H
#define CANDO_AREAS_H

#define CANDO_GROUP_BITS 0xF000
#define CANDO_FLAG_BITS 0x0FF0
#define CANDO_LONE_BITS 0x000F

#define CANDO_HEROES 0x0000
#define CANDO_COLLECTS 0x0010
#define CANDO_PUSHES 0x0020

#define CANDO_SCENERY 0x1000
#define CANDO_SWAYS 0x0010 /* flag bits are reused by each group */

#define CANDO_ENEMIES 0x2000

#define CANDO_STOMP 0x0001
#define CANDO_HURT 0x0002

struct cando_area {
    unsigned short mask;
};

/* Returns whether the masks of `a` and `b` allow them to collide. */
int cando_can_collide(const struct cando_area *a, const struct cando_area *b);

#endif
