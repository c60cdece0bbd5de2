// A minimal mover for tests of the rule builder. It is valid as old C, as C23 and as C++.
#pragma once

#include "tests/support/cli.h"

// The body is free from x = 8 to x = 24, and starts at 16.
#define CORRIDOR_MAP "WWWWW\nW.@.W\nWWWWW\n"

// Before this adapter, the test's code must define `int move_body(int x, int direction)`, which returns the
// next x.
#define CORRIDOR_ADAPTER                                                                                     \
    "\n#include \"clipcheck.h\"\n"                                                                           \
    "static int body_x, body_y;\n"                                                                           \
    "static const char *load(const cc_level *level) {\n"                                                     \
    "    body_x = level->start_x - 4, body_y = level->start_y - 8;\n"                                        \
    "    return 0;\n"                                                                                        \
    "}\n"                                                                                                    \
    "static void step(cc_u32 held) { body_x = move_body(body_x, (int)(held >> 1 & 1) - (int)(held & 1)); "   \
    "}\n"                                                                                                    \
    "static void observe(cc_body *body) { body->x = body_x, body->y = body_y, body->w = body->h = 8; }\n"    \
    "const cc_mover clipcheck_mover = {.load = load, .step = step, .observe = observe,\n"                    \
    "                                  .buttons = \"left right\"};\n"

// Defines `int clamp_move(int x, int direction)`, a correct move_body.
#define CLAMP_MOVE                                                                                           \
    "static int clamp_move(int x, int direction) {\n"                                                        \
    "    return x + direction < 8 || x + direction > 24 ? x : x + direction;\n"                              \
    "}\n"

static inline command_result explore_corridor(const char *rule) {
    write_file("corridor.map", CORRIDOR_MAP);
    return run_shell("clipcheck explore %s corridor.map --exhaustive --time 20 --jobs 1 --json", rule);
}

static inline command_result replay_corridor(const char *rule, const char *script) {
    write_file("corridor.map", CORRIDOR_MAP);
    write_file("corridor.joy", script);
    return run_shell("clipcheck replay %s corridor.map corridor.joy --json", rule);
}
