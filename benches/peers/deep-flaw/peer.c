// A libFuzzer target that mutates scripts for one level. Its coverage is the rule's control-flow edges and
// the cells that the foot has visited. It uses clipcheck's loader and oracles, and no sanitizer.
#include "search/replay/level_source.h"
#include "search/replay/script_runner.h"
#include "sim/loader/loader.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_CELLS = 1 << 15, MAX_HOLD_FRAMES = 32, MAX_FRAMES = 1 << 14 };

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t cells[MAX_CELLS];

static cc_rule *rule;
static cc_level *level;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *, char ***) {
    static const char *const coverage[] = {"-fsanitize-coverage=inline-8bit-counters,pc-table", nullptr};
    const cc_rule_options options = {.break_name = getenv("BREAK"),
                                     .variant = {.flags = coverage, .needs_host_symbols = true}};
    GError *error = nullptr;
    const cc_rule *base_rule = cc_rule_open(getenv("RULE"), &(cc_rule_options){0}, &error);
    g_autofree char *library = base_rule ? cc_rule_build(base_rule, &options, &error) : nullptr;
    rule = library ? cc_rule_open_library(getenv("RULE"), library, &options, &error) : nullptr;
    level = rule ? cc_rule_read_level(rule, getenv("LEVEL"), &(cc_level_options){0}, &error) : nullptr;
    if (!level || level->cols * level->rows > MAX_CELLS) {
        fprintf(stderr, "%s\n", error ? error->message : "the level is too large");
        exit(2);
    }
    return 0;
}

static void mark_foot_cell(void *, const cc_simulation *simulation, cc_properties) {
    const cc_body_rect rect = simulation->pose->rect;
    if (cc_step_oracle_is_foot_inside(&simulation->oracle, simulation->pose))
        cells[(rect.box.bottom - 1) / level->tile_h * level->cols + rect.foot_x / level->tile_w] = 1;
}

// Each pair of bytes is a button mask and the number of frames for which it is held.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint32_t buttons[MAX_FRAMES];
    static cc_case_outcome outcome;
    cc_script script = {.buttons = buttons};
    for (size_t i = 0; i + 1 < size; i += 2)
        for (int32_t remaining = data[i + 1] % MAX_HOLD_FRAMES;
             remaining >= 0 && script.frame_count < MAX_FRAMES; remaining--)
            buttons[script.frame_count++] = data[i] & ((1u << rule->button_count) - 1);
    cc_script_run(&(cc_script_job){rule, level, &script, .skips_details = true, .on_frame = mark_foot_cell},
                  &outcome, nullptr);
    if (outcome.violated) {
        printf("%u\n", outcome.groups.alarms[0].frames);
        fflush(stdout);
        _Exit(1);
    }
    return 0;
}
