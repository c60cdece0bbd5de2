// The emulator backend: runs a 6502 or Z80 program as a mover. The program is either a binary that an .ini
// file describes, or a cross-compiled C rule that runs in lockstep with its host build. A process steps one
// machine at a time: that of the rule that was reset last.
#pragma once

#include "sim/machine/computer.h"
#include "sim/rule/rule.h"

/// Boots the binary that `rule->spec` describes and makes it the rule's mover. Takes ownership of
/// `reference_rule`, a mover to compare each frame with, or nullptr. `cpu` is the --cpu option, or nullptr.
[[nodiscard]] bool cc_machine_open_binary(cc_rule *rule, cc_rule *reference_rule, const char *cpu,
                                          GError **error);

/// Cross-compiles the loaded source rule for `options->cpu`. Each frame then runs on both builds, and a
/// difference between their bodies is a `mismatch`.
[[nodiscard]] bool cc_machine_attach(cc_rule *rule, const cc_rule_options *options, GError **error);

/// Returns the emulated computer of a rule that has CC_CAPABILITY_CYCLE_COUNT, for profiling.
cc_computer *cc_rule_get_computer(const cc_rule *rule);
