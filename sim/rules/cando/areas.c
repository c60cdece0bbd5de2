/* The pair filter for collision groups. */
#include "areas.h"

int cando_can_collide(const struct cando_area *a, const struct cando_area *b) {
    const unsigned short shared = a->mask & b->mask;
    if (a == b)
        return 0;
    if ((a->mask ^ b->mask) & CANDO_GROUP_BITS)
        return (shared & CANDO_LONE_BITS) != 0;
    return (shared & (CANDO_FLAG_BITS | CANDO_LONE_BITS)) != 0;
}
