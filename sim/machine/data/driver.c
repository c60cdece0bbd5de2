/* The main program of a rule compiled for an 8-bit CPU: it publishes the addresses of the target's
   functions, and then calls clipcheck's breakpoint address. The target files are included above this text. */
#include "clipcheck_target.h"

typedef void (*cc_routine)(void);

int main(void) {
    volatile cc_routine *routines = (volatile cc_routine *)0xA020;
    routines[0] = cc_target_load;
    routines[1] = cc_target_step;
    routines[2] = cc_target_observe;
    routines[3] = (cc_routine)0xA0FF;
    routines[3]();
    return routines[3] == 0; /* prevents a tail call, which would release this stack frame */
}
