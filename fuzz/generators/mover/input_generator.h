// Generates and mutates the button input of a mover case.
#pragma once

#include "fuzz/generators/mover/mover_case.h"
#include "sim/support/random.h"

/// The bit masks of a rule's direction buttons. A mask is 0 if no such button is known.
typedef struct cc_button_roles {
    uint32_t left, right, down;
    uint32_t steady; // mask of the buttons under which `jitter` is checked
    uint32_t count;
} cc_button_roles;

cc_button_roles cc_get_button_roles(const cc_rule *rule);

void cc_mover_case_generate_holds(cc_mover_case *mover_case, const cc_button_roles *roles, cc_random *random);
void cc_mover_case_mutate_holds(cc_mover_case *mover_case, const cc_button_roles *roles, cc_random *random);
