// Probes a mover in an empty room, to measure how it spawns and to select the tile sizes that it supports.
#include "fuzz/generators/mover/tile_set_list.h"

#include "search/replay/body_probe.h"
#include "search/replay/level_limits.h"
#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

#include <string.h>

static constexpr int32_t ROOM_PX = 160;
static constexpr uint32_t WALK_FRAMES = 2000;
static constexpr uint32_t PROBE_TIMEOUT_MS = 100;

static const int32_t default_tile_sizes[CC_MAX_TILE_SETS][2] = {{8, 8},   {16, 16}, {32, 32},
                                                                {12, 12}, {16, 8},  {10, 24}};

// The result of probing a rule at one tile size, from worst to best.
typedef enum probe_grade {
    GRADE_REFUSED,
    GRADE_LOADED,
    GRADE_NO_ALARM,     // the body walks back and forth in an empty room without an alarm
    GRADE_REACHED_WALLS // the body also stops at the walls
} probe_grade;

typedef struct probe_result {
    bool has_spawn;
    cc_spawn_traits spawn;
    probe_grade grade;
} probe_result;

typedef struct probe_args {
    cc_rule *rule;
    const cc_tile_set_list *tile_sets;
} probe_args;

static void extend_swept_area(void *context, const cc_simulation *simulation, cc_properties) {
    cc_rect *swept_area = context;
    const cc_rect box = simulation->pose->rect.box;
    *swept_area = simulation->frames ? cc_rect_union(*swept_area, box) : box;
}

// Holds each direction in turn, for WALK_FRAMES frames in total.
static probe_grade grade_walk(cc_rule *rule, const cc_level *room, int32_t border_cells) {
    const uint32_t directions[] = {rule->directions.right, rule->directions.left, rule->directions.down,
                                   rule->directions.up};
    const cc_contract *contract = &rule->contract;
    const uint32_t direction_count = contract->top_down ? 4 : 2;
    uint32_t buttons[WALK_FRAMES];
    for (uint32_t i = 0; i < WALK_FRAMES; i++)
        buttons[i] = directions[i * direction_count / WALK_FRAMES];
    cc_rect swept_area = {};
    g_autofree cc_case_outcome *outcome = g_new0(cc_case_outcome, 1);
    const cc_script_job job = {rule,
                               room,
                               &(cc_script){.buttons = buttons, .frame_count = WALK_FRAMES},
                               .skips_details = true,
                               .on_frame = extend_swept_area,
                               .context = &swept_area};
    if (!cc_script_run(&job, outcome, nullptr) ||
        outcome->violated & (CC_BIT(CC_BAD_READ) | cc_step_oracle_get_properties(contract)))
        return GRADE_LOADED;
    const cc_rect extent =
        cc_rect_expand(swept_area, contract->tolerance.gap_px + 1, contract->tolerance.gap_px + 1);
    const bool reached_walls = extent.left <= border_cells * room->tile_w &&
                               extent.right >= (room->cols - border_cells) * room->tile_w &&
                               (!contract->top_down || extent.top <= border_cells * room->tile_h);
    return reached_walls ? GRADE_REACHED_WALLS : GRADE_NO_ALARM;
}

static cc_body_probe probe_start_position(cc_rule *rule, cc_level *room, int32_t x, int32_t y) {
    room->start_x = x;
    room->start_y = y;
    return cc_probe_body(rule, room);
}

static bool is_valid_spawn(cc_body_probe probe) {
    return probe.is_observed && !probe.is_bad_spawn;
}

static void probe_tile_set(const probe_args *args, const cc_tile_set *tile_set, probe_result *result) {
    cc_rule *rule = args->rule;
    cc_level *room = tile_set->level;
    const int32_t border_cells = MAX(cc_limits_get_border(&rule->contract.levels), 1);
    const int32_t cols = MIN(ROOM_PX / room->tile_w + 2 * border_cells + 2, CC_DEFAULT_MAX_SIDE);
    const int32_t rows = MIN(ROOM_PX / room->tile_h + 2 * border_cells + 2, CC_DEFAULT_MAX_SIDE);
    room->cols = CLAMP(cols, tile_set->min_cols, tile_set->limits.cols);
    room->rows = CLAMP(rows, tile_set->min_rows, tile_set->limits.rows);
    cc_tile_set_draw_border(tile_set, border_cells);
    const int32_t x = room->cols / 2 * room->tile_w + room->tile_w / 2;
    const int32_t y = (room->rows - border_cells) * room->tile_h;
    const cc_body_probe centered = probe_start_position(rule, room, x, y);
    if (!centered.is_observed)
        return;
    if (is_valid_spawn(centered) && args->tile_sets->count > 1)
        result->grade = grade_walk(rule, room, border_cells);
    result->spawn.body = centered.rect;
    result->has_spawn = true;
    const cc_body_probe shifted = probe_start_position(rule, room, x - 1, y);
    result->spawn.snaps = !is_valid_spawn(shifted) || shifted.rect.foot_x != centered.rect.foot_x;
    result->spawn.needs_support = !is_valid_spawn(probe_start_position(rule, room, x, y - room->tile_h));
}

static bool probe_tile_sets(const void *arguments, void *result, cc_arena *, GError **) {
    const probe_args *args = arguments;
    probe_result *results = result;
    cc_watchdog_set_timeout_ms(PROBE_TIMEOUT_MS);
    for (uint32_t i = 0; i < args->tile_sets->count; i++)
        probe_tile_set(args, &args->tile_sets->items[i], &results[i]);
    return true;
}

// Keeps the tile sets graded GRADE_REACHED_WALLS or, if there are none, the first with the best grade.
static void filter_tile_sets(cc_tile_set_list *tile_sets, const probe_result *results) {
    uint32_t best = 0;
    for (uint32_t i = 0; i < tile_sets->count; i++)
        best = results[i].grade > results[best].grade ? i : best;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < tile_sets->count; i++) {
        cc_level *level = tile_sets->items[i].level;
        if (results[i].has_spawn)
            tile_sets->items[i].spawn = results[i].spawn;
        if (i == best || results[i].grade == GRADE_REACHED_WALLS) {
            tile_sets->items[kept_count++] = tile_sets->items[i];
            continue;
        }
        const size_t length = strlen(tile_sets->rejected_sizes);
        if (results[i].grade == GRADE_LOADED)
            g_snprintf(tile_sets->rejected_sizes + length, sizeof tile_sets->rejected_sizes - length,
                       "%s%dx%d", length ? " " : "", level->tile_w, level->tile_h);
        cc_level_free(level);
    }
    tile_sets->count = kept_count;
}

static bool probe_rule(cc_rule *rule, cc_tile_set_list *tile_sets, GError **error) {
    probe_result results[CC_MAX_TILE_SETS];
    // Termination of the worker is not an error here: a fuzz case will reproduce and report it.
    g_autofree char *termination = nullptr;
    if (!cc_run_isolated(&(cc_isolated_call){probe_tile_sets, &(probe_args){rule, tile_sets}, results,
                                             sizeof results, .termination = &termination},
                         error))
        return false;
    filter_tile_sets(tile_sets, results);
    return true;
}

cc_tile_set_list *cc_tile_set_list_new(cc_rule *rule, GError **error) {
    g_autoptr(cc_tile_set_list) tile_sets = g_new0(cc_tile_set_list, 1);
    const cc_limits *limits = &rule->contract.levels;
    const int32_t contract_size[2] = {limits->tile_w ? limits->tile_w : limits->tile_h,
                                      limits->tile_h ? limits->tile_h : limits->tile_w};
    while (tile_sets->count < (contract_size[0] ? 1 : CC_MAX_TILE_SETS)) {
        const int32_t *size = contract_size[0] ? contract_size : default_tile_sizes[tile_sets->count];
        cc_tile_set *tile_set = &tile_sets->items[tile_sets->count];
        g_autoptr(GError) failure = nullptr;
        if (cc_tile_set_init(tile_set, rule, size[0], size[1], &failure)) {
            tile_sets->count++;
            continue;
        }
        cc_level_free(tile_set->level);
        if (tile_sets->count) // the legend defines its pixel masks for one tile size only
            break;
        cc_fail(error, "%s: %s", rule->spec->argument, failure->message);
        return nullptr;
    }
    return probe_rule(rule, tile_sets, error) ? g_steal_pointer(&tile_sets) : nullptr;
}

void cc_tile_set_list_free(cc_tile_set_list *tile_sets) {
    for (uint32_t i = 0; tile_sets && i < tile_sets->count; i++)
        cc_level_free(tile_sets->items[i].level);
    g_free(tile_sets);
}
