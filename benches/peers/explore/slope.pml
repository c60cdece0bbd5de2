/* Every joystick value on every frame, each as one transition. */
c_decl {
\#include "benches/peers/explore/spin_rule.h"
}
c_track "spin_walker" "8";
c_track "spin_oracle_state" "4";

#define STEP(buttons) :: c_code { if (!spin_run_step(buttons)) uerror("a property is violated"); }
#define FOUR_STEPS(buttons) STEP(buttons) STEP(buttons + 1) STEP(buttons + 2) STEP(buttons + 3)

active proctype joystick() {
    do
    FOUR_STEPS(0) FOUR_STEPS(4) FOUR_STEPS(8) FOUR_STEPS(12)
    FOUR_STEPS(16) FOUR_STEPS(20) FOUR_STEPS(24) FOUR_STEPS(28)
    od
}
