// Builds a portable C rule for the 6502 or the Z80.
#pragma once

#include "sim/machine/description.h"
#include "sim/rule/rule.h"

/// Reads the .ini file that describes every cross-compiled rule.
[[nodiscard]] cc_ini *cc_cross_build_read_ini(GError **error);

/// Builds the rule for `options->cpu`, and loads the system, image and symbols of the result into
/// `description`.
[[nodiscard]] bool cc_cross_build_compile(const cc_rule_spec *spec, const cc_rule_options *options,
                                          cc_machine_description *description, GError **error);
