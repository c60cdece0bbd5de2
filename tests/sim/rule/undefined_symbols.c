// Undefined functions and variables need no stub unless a step uses them.
#include "tests/support/corridor.h"

static const char c_engine[] =
    "typedef struct { int x, y; } point;\n"
    "void sdk_play(int sound, void (*done)(int));\n"
    "point sdk_scroll(const char *, ...);\n"
    "extern unsigned char sdk_sprites[];\n"
    "extern volatile int sdk_volume;\n"
    "void sdk_draw(void);\n"
    "void draw_frame(void) { sdk_draw(); }\n"
    "static void bump_left(void) { sdk_play(1, 0); sdk_scroll(\"\"); }\n" CLAMP_MOVE
    "int move_body(int x, int direction) {\n"
    "    if (x + direction < 8) bump_left();\n"
    "    if (x + direction > 24) sdk_volume = sdk_sprites[3];\n"
    "    return clamp_move(x, direction);\n"
    "}\n" CORRIDOR_ADAPTER;

// Appends the stubs in the output of `result` to `file`.
static void paste_stubs(command_result result, const char *file) {
    write_file("message", result.err);
    assert_exit(run_shell("grep '^    ' message >> %s", file), 0);
}

Test(undefined_symbols, those_that_no_step_reaches_need_no_stub) {
    write_file("engine.c", c_engine);
    assert_exit(replay_corridor("engine.c", "5 left\n10 right\n"), 0);
}

Test(undefined_symbols, reaching_a_function_lists_them_all_with_callers_and_stubs) {
    write_file("engine.c", c_engine);
    const command_result result = replay_corridor("engine.c", "9 left\n");
    assert_exit(result, 2);
    assert_contains(result.err, "engine.c used sdk_play,");
    assert_contains(result.err, "  sdk_play, used by bump_left (engine.c:8)\n");
    assert_contains(result.err, "  sdk_scroll, used by bump_left (engine.c:8)\n");
    assert_contains(result.err, "  sdk_volume, used by move_body (engine.c:14)\n");
    cr_assert_null(strstr(result.err, "sdk_draw"), "%s", result.err);
    paste_stubs(result, "engine.c");
    assert_exit(explore_corridor("engine.c"), 0);
}

Test(undefined_symbols, reaching_a_variable_is_an_error_in_a_search_too) {
    write_file("engine.c", c_engine);
    command_result result = replay_corridor("engine.c", "9 right\n");
    assert_exit(result, 2);
    assert_contains(result.err, "engine.c used sdk_sprites,");
    result = explore_corridor("engine.c");
    assert_exit(result, 2);
    assert_contains(result.err, "which no source defines");
}

Test(undefined_symbols, an_implicit_declaration_gets_a_stub) {
    write_file("old.c",
               CLAMP_MOVE "move_body(x, d) { beep(x); return clamp_move(x, d); }\n" CORRIDOR_ADAPTER);
    const command_result result = explore_corridor("old.c");
    assert_exit(result, 2);
    assert_contains(result.err, "  beep, used by move_body (old.c:4)\n");
    paste_stubs(result, "old.c");
    assert_exit(explore_corridor("old.c"), 0);
}

Test(undefined_symbols, cxx_members_and_virtual_functions_get_stubs) {
    write_file(
        "engine.cpp",
        "namespace sdk {\n"
        "struct Sound { Sound(int id); ~Sound(); bool play(float volume = 1) const; static int count; };\n"
        "struct Sprite { virtual void draw(); virtual int &get_frame() noexcept; virtual void hide() {} };\n"
        "void render();\n"
        "}\n"
        "struct Actor { virtual void render() { sdk::render(); } virtual int get_speed() { return 1; } };\n"
        "Actor *actor = new Actor;\n"
        "sdk::Sprite *sprite = new sdk::Sprite;\n" CLAMP_MOVE "int move_body(int x, int direction) {\n"
        "    if (x + direction < 8) sdk::Sound(sdk::Sound::count).play(), sprite->hide();\n"
        "    return clamp_move(x, direction * actor->get_speed());\n"
        "}\n" CORRIDOR_ADAPTER);
    assert_exit(replay_corridor("engine.cpp", "20 right\n"), 0);
    const command_result result = explore_corridor("engine.cpp");
    assert_exit(result, 2);
    assert_contains(result.err, "  sdk::Sound::play, used by move_body (engine.cpp:13)\n");
    assert_contains(result.err, "  sdk::render, used by Actor::render (engine.cpp:6)\n");
    paste_stubs(result, "engine.cpp");
    assert_exit(explore_corridor("engine.cpp"), 0);
}
