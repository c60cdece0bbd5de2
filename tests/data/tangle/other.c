#include "tangle.h"

long other_half(int tick) {
again:
    if (!(tick & 8)) {
        tick = twice(tick);
        goto again;
    }
    return tick + ramp[0] + EXTRA;
}
