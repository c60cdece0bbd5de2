// Bursts: short pseudo-random input sequences that resemble human input, each determined by a seed.
#pragma once

#include "sim/rule/rule.h"

enum { CC_BURST_FRAMES = 96 };

/// Fills `buttons` from `seed`. With probability 1/2 the burst starts by holding `previous_input`.
void cc_burst_generate(const cc_rule *rule, uint64_t seed, uint32_t previous_input,
                       uint32_t buttons[CC_BURST_FRAMES]);

/// Returns a new script of `count` consecutive bursts.
cc_script *cc_burst_generate_script(const cc_rule *rule, uint64_t seed, uint32_t count);
