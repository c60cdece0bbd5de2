// A configurable walker in a corridor, for tests of how clipcheck runs a user's code.
#pragma once

#include "tests/support/cli.h"

#define WIDE_CORRIDOR_MAP "WWWWWWWWWW\nW@.......W\nWWWWWWWWWW\n"

// Writes rule.c, corridor.map and go.joy. The rule is a 4 by 4 body in a corridor, where x ranges from 10 to
// 70. `globals` is its file-scope code, `step` the body of its step function, and `descriptor` extra cc_mover
// initializers.
static inline void write_rule(const char *globals, const char *step, const char *descriptor) {
    write_file("rule.c",
               g_strdup_printf(
                   "#include \"clipcheck.h\"\n"
                   "static int x;\n"
                   "%s\n"
                   "static const char *load(const cc_level *level) { x = level->start_x; return 0; }\n"
                   "static void step(cc_u32 held) { %s }\n"
                   "static void observe(cc_body *b) { b->x = x - 2; b->y = 12; b->w = b->h = 4; }\n"
                   "const cc_mover clipcheck_mover = {.load = load, .step = step, .observe = observe, %s};\n",
                   globals, step, descriptor));
    write_file("corridor.map", WIDE_CORRIDOR_MAP);
    write_file("go.joy", "40 right\n");
}

#define WALK "if (held & CC_RIGHT && x < 70) x++; else if (held & CC_LEFT && x > 10) x--;"

static inline command_result explore_rule(const char *options) {
    return run_shell("clipcheck explore rule.c corridor.map --json %s", options);
}

static inline json_t *assert_replayable(command_result result, const char *property, int frames,
                                        const char *detail) {
    assert_exit(result, 1);
    json_t *finding = require_finding(result, property);
    if (frames >= 0)
        cr_assert_eq(require_int(finding, "frames"), frames, "%s", result.out);
    if (detail)
        assert_contains(require_string(finding, "detail"), detail);
    command_result replayed = run_shell("clipcheck replay %s --json", require_string(finding, "file"));
    require_finding(replayed, property);
    return finding;
}
