// The error message for a rule that used an undefined function or variable.
#pragma once

/// Returns a message that names `used`, lists each of `names` with the code that refers to it, and ends with
/// stub definitions. `used` and `names` are mangled names. Parses the rule's sources with libclang.
char *cc_format_stub_report(const char *rule_argument, char **names, const char *used);
