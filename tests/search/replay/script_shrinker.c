// Shrinking a level and a script. Each test's process acts as the worker.
#include "search/replay/script_shrinker.h"
#include "search/replay/script_runner.h"
#include "sim/level/text_map.h"
#include "tests/support/fuzzing.h"

static const char beam_map[] = "start 20 48\n"
                               "W..............W\n"
                               "W...==.....##..W\n"
                               "W..............W\n"
                               "W........W.....W\n"
                               "W..............W\n"
                               "W............./W\n"
                               "################\n";
static const char long_script[] = "9 left+up\n30 right+fire\n20 left\n7 none\n90 right+down\n";

typedef struct shrunk_case {
    char *level, *script;
} shrunk_case;

static shrunk_case shrink_beam_case(cc_script_shrink_job job) {
    static cc_case_outcome outcome;
    job.rule = open_guarded_rule("c64-slope");
    job.level = cc_text_map_parse(beam_map, "beam", 1, nullptr, nullptr);
    job.script = cc_script_parse(long_script, "script", 1, &job.rule->names, nullptr);
    cc_script_run(&(cc_script_job){job.rule, job.level, job.script, .skips_details = true}, &outcome,
                  nullptr);
    job.alarm = &outcome.groups.alarms[0];
    cr_assert_eq(job.alarm->property, CC_IN_WALL);
    cc_level *level = nullptr;
    cc_script *script = nullptr;
    cr_assert(cc_script_shrink_isolated(&job, &level, &script, nullptr));
    return (shrunk_case){cc_text_map_format(level),
                         cc_script_format(script, script->frame_count, &job.rule->names)};
}

static void assert_script(const char *script, const char *expected) {
    g_auto(GStrv) tokens = cc_split_tokens(script, "");
    cr_assert_str_eq(g_strjoinv(" ", tokens), expected);
}

Test(script_shrinker, keeps_one_frame_and_only_the_necessary_tiles) {
    const shrunk_case result = shrink_beam_case((cc_script_shrink_job){0});
    cr_assert_str_eq(result.level, "start 5 24\n.W\n..\n..\n#.\n");
    assert_script(result.script, "1 right");
}

Test(script_shrinker, keep_level_shrinks_only_the_script) {
    const shrunk_case result = shrink_beam_case((cc_script_shrink_job){.keep_level = true});
    cr_assert_str_eq(result.level, beam_map);
    assert_script(result.script, "50 right");
}

static bool has_platform_and_fire(void *, const cc_level *level, const cc_script *script, uint32_t *frames) {
    bool platform = false;
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        platform |= level->tiles[level->cells[i]].glyph == '=';
    for (uint32_t i = 0; platform && i < *frames; i++)
        if (script->buttons[i] & CC_FIRE)
            return true;
    return false;
}

Test(script_shrinker, uses_a_custom_predicate) {
    const shrunk_case result = shrink_beam_case((cc_script_shrink_job){.still_fails = has_platform_and_fire});
    cr_assert_str_eq(strchr(result.level, '\n'), "\n=.\n..\n..\n..\n"); // the empty cells fit the body
    assert_script(result.script, "1 fire");
}
