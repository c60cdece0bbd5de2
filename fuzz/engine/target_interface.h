// How clipcheck passes a rule to a fuzz target. During a campaign, environment variables name the rule.
// Without them the target is an exported one, and loads the rule from the directory of libcc_fuzz.so.
#pragma once

#define CC_TARGET_RULE "CLIPCHECK_TARGET_RULE"       // a RULE argument
#define CC_TARGET_OFF "CLIPCHECK_TARGET_OFF"         // the disabled properties, as a decimal bit mask
#define CC_TARGET_LIBRARY "CLIPCHECK_TARGET_LIBRARY" // the path of the instrumented rule
#define CC_TARGET_UNINSTRUMENTED                                                                             \
    "CLIPCHECK_TARGET_UNINSTRUMENTED"        // path of the uninstrumented rule, for afl-fuzz's mutator
#define CC_TARGET_CPU "CLIPCHECK_TARGET_CPU" // cc_rule_options.cpu
#define CC_TARGET_COMPILER "CLIPCHECK_TARGET_COMPILER"             // cc_rule_options.compiler
#define CC_TARGET_REPLAY_REQUEST "CLIPCHECK_TARGET_REPLAY_REQUEST" // see sanitizer_replay.h

// The files in the .parts directory of an exported target.
#define CC_TARGET_CORE_FILE "libcc_fuzz.so"
#define CC_TARGET_RULE_FILE "rule.ini"
#define CC_TARGET_LIBRARY_FILE "instrumented.so"
#define CC_TARGET_UNINSTRUMENTED_FILE "plain.so"
