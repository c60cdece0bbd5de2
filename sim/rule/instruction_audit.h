// Checks a compiled rule for machine instructions that can observe state outside its snapshots, such as
// rdtsc.
#pragma once

/// Returns nullptr if every instruction of the shared library `library` is known to depend only on registers
/// and memory. Otherwise returns a clause that names the first unsafe instruction, or that states why the
/// check failed.
[[nodiscard]] char *cc_audit_instructions(const char *library);
