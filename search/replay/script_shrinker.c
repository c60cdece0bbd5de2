// Shrinks a mover's failing case. Each pass tries large removals first, and the passes repeat to a fixed
// point.
#include "search/replay/script_shrinker.h"

#include "search/replay/level_limits.h"
#include "search/replay/script_runner.h"
#include "search/replay/shrink_budget.h"
#include "sim/level/text_map.h"
#include "sim/process/isolated.h"

#include <string.h>

enum {
    MAX_WORK = 12000000, // work limit, in frames
    CELLS_PER_FRAME = 8, // number of cells that cost about one frame to load
    FORK_WORK = 4000,
    HANG_WORK = 100000,
    START_CANDIDATE_FRAMES = 64, // number of final frames that are each tried as the start
};

typedef struct shrinker {
    const cc_script_shrink_job *job;
    cc_level *level; // the simplest failing level so far
    cc_script *script;
    cc_script *candidate; // script buffer with capacity for any candidate
    bool imposes_limits;
    cc_shrink_budget budget;
    uint64_t improvement_count;
    cc_body_rect *path; // the body after each frame; index 0 is the start
    uint32_t path_length;
    cc_rect clearance; // minimum distance from the body to each edge of the level
    cc_case_outcome outcome;
} shrinker;

static bool raises_alarm(shrinker *self, const cc_level *level, const cc_script *script, uint32_t *frames) {
    const cc_alarm *expected = self->job->alarm;
    const bool checks_determinism = expected->property == CC_NONDETERMINISTIC;
    const bool needs_worker = g_str_equal(expected->signature, CC_DIED);
    const cc_script_job script_job = {self->job->rule, level, script,
                                      .checks_determinism = checks_determinism, .skips_details = true};
    self->budget.work += needs_worker ? FORK_WORK : 0;
    if (!(needs_worker ? cc_script_run_isolated : cc_script_run)(&script_job, &self->outcome, nullptr))
        return false;
    const cc_alarm *alarm = cc_shrink_check_candidate(&self->budget, 0, &self->outcome, expected);
    if (alarm && !checks_determinism)
        *frames = MIN(*frames, alarm->frames);
    return alarm != nullptr;
}

static void record_position(void *context, const cc_simulation *simulation, cc_properties) {
    shrinker *self = context;
    self->path[simulation->frames] = simulation->pose->rect;
    self->path_length = simulation->frames + 1;
}

// Checks the start position of `level` with `job->body`. If `load` fails, no body is observed, so the oracle
// does not perform this check.
static void assume_start_position(shrinker *self, const cc_level *level) {
    cc_terrain terrain = {.contract = &self->job->rule->contract};
    cc_pixels_init(&terrain.pixels, level, terrain.contract->edges);
    self->path[0] = cc_body_rect_translate(*self->job->body, level->start_x, level->start_y);
    self->path_length = !cc_terrain_check_overlap(&terrain, self->path[0]);
}

// Runs `script` to fill `path`. Returns the minimum distance from the body to each edge of `level`.
static cc_rect trace_path(shrinker *self, const cc_level *level, const cc_script *script) {
    const cc_alarm *alarm = self->job->alarm;
    const bool is_last_frame_fatal =
        alarm && (alarm->property == CC_HANG || g_str_equal(alarm->signature, CC_DIED));
    const cc_script prefix = {.buttons = script->buttons,
                              .frame_count =
                                  script->frame_count - (is_last_frame_fatal && script->frame_count)};
    self->path_length = 0;
    self->budget.work += script->frame_count;
    cc_script_run(&(cc_script_job){self->job->rule, level, &prefix, .skips_details = true,
                                   .on_frame = record_position, .context = self},
                  &self->outcome, nullptr);
    if (!self->path_length && self->job->body)
        assume_start_position(self, level);
    cc_rect clearance = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    for (const cc_body_rect *rect = self->path; rect < self->path + self->path_length; rect++)
        clearance = (cc_rect){MIN(clearance.left, rect->box.left), MIN(clearance.top, rect->box.top),
                              MIN(clearance.right, cc_level_get_width_px(level) - rect->box.right),
                              MIN(clearance.bottom, cc_level_get_height_px(level) - rect->box.bottom)};
    return clearance;
}

// Rejects a candidate in which the body touches a level edge that it did not touch before, so that an edge
// never substitutes for a wall or a floor.
static bool keeps_clearance(shrinker *self, const cc_level *level, const cc_script *script) {
    const cc_rect clearance = trace_path(self, level, script);
    const cc_rect previous = self->clearance;
    if (!self->path_length || clearance.left < MIN(previous.left, 1) ||
        clearance.top < MIN(previous.top, 1) || clearance.right < MIN(previous.right, 1) ||
        clearance.bottom < MIN(previous.bottom, 1))
        return false;
    self->clearance = clearance;
    return true;
}

// Runs the first `frames` frames of `self->candidate` on `level`. If the candidate still fails, makes it the
// current script and returns true.
static bool try_candidate(shrinker *self, const cc_level *level, uint32_t frames) {
    const cc_script_shrink_job *job = self->job;
    cc_script *script = self->candidate;
    script->frame_count = frames;
    self->budget.work += frames + (uint64_t)(level->cols * level->rows / CELLS_PER_FRAME) + 1;
    if (!(job->still_fails ? job->still_fails(job->context, level, script, &script->frame_count)
                           : raises_alarm(self, level, script, &script->frame_count)))
        return false;
    if (level != self->level && !keeps_clearance(self, level, script))
        return false;
    self->candidate = self->script;
    self->script = script;
    self->improvement_count++;
    return true;
}

// Copies the script to the candidate without `count` frames from `first`. Returns the new length.
static uint32_t copy_script_without(shrinker *self, uint32_t first, uint32_t count) {
    const cc_script *script = self->script;
    for (uint32_t i = 0; i < script->frame_count - count; i++)
        self->candidate->buttons[i] = script->buttons[i < first ? i : i + count];
    return script->frame_count - count;
}

// Takes ownership of `candidate_level`, and tries it without the script's first `skipped` frames.
static bool try_level(shrinker *self, cc_level *candidate_level, uint32_t skipped) {
    g_autoptr(cc_level) level = candidate_level;
    const cc_rule *rule = self->job->rule;
    self->budget.work += (uint64_t)(level->cols * level->rows / CELLS_PER_FRAME + level->tile_count);
    if (!cc_level_merge_layers(level, nullptr) ||
        (self->imposes_limits && !cc_limits_impose(&rule->contract.levels, level)) ||
        !cc_rule_check_level(rule, level, nullptr) ||
        !try_candidate(self, level, copy_script_without(self, 0, skipped)))
        return false;
    cc_level_free(self->level);
    self->level = g_steal_pointer(&level);
    return true;
}

// Moves the start position to the body's position on a later frame, and drops the frames before it.
static void move_start_forward(shrinker *self) {
    self->clearance = trace_path(self, self->level, self->script);
    const uint32_t last = MIN(self->path_length, self->script->frame_count);
    g_autofree cc_body_rect *path = g_memdup2(self->path, last * sizeof *path);
    for (uint32_t back = 1; back < last && !cc_shrink_budget_is_exhausted(&self->budget);
         back += back < START_CANDIDATE_FRAMES ? 1 : back / 8) {
        cc_level *moved = cc_level_copy(self->level);
        moved->start_x = path[last - back].foot_x;
        moved->start_y = path[last - back].box.bottom;
        if (try_level(self, moved, last - back))
            return;
    }
}

static void *get_position_key(cc_body_rect rect) {
    return GUINT_TO_POINTER((uint32_t)rect.foot_x << 16 ^ (uint32_t)rect.box.bottom);
}

// Removes the frames between two visits to one position. A successful removal leaves the rest of `path`
// valid.
static void remove_loops(shrinker *self) {
    self->clearance = trace_path(self, self->level, self->script);
    const uint32_t last = MIN(self->path_length, self->script->frame_count);
    g_autoptr(GHashTable) last_visit = g_hash_table_new(nullptr, nullptr);
    for (uint32_t i = 0; i < last; i++)
        g_hash_table_insert(last_visit, get_position_key(self->path[i]), GUINT_TO_POINTER(i));
    for (uint32_t i = 0, removed = 0, misses = 0; i < last && !cc_shrink_budget_is_exhausted(&self->budget);
         i += 1 + misses / 8) {
        const uint32_t revisit =
            GPOINTER_TO_UINT(g_hash_table_lookup(last_visit, get_position_key(self->path[i])));
        if (revisit == i || revisit - removed >= self->script->frame_count)
            continue;
        misses++;
        if (try_candidate(self, self->level, copy_script_without(self, i - removed, revisit - i))) {
            removed += revisit - i;
            i = revisit;
            misses = 0;
        }
    }
}

static void remove_frames(shrinker *self) {
    for (uint32_t count = self->script->frame_count / 2; count; count /= 2)
        for (uint32_t first = 0;
             first + count <= self->script->frame_count && !cc_shrink_budget_is_exhausted(&self->budget);)
            if (count == self->script->frame_count ||
                !try_candidate(self, self->level, copy_script_without(self, first, count)))
                first += count;
}

// Tries `(buttons & kept) | added` on frames `from` to `to`, unless that changes nothing.
static bool try_button_mask(shrinker *self, uint32_t from, uint32_t to, uint32_t kept, uint32_t added) {
    const uint32_t frames = copy_script_without(self, 0, 0);
    for (uint32_t i = from; i < MIN(to, frames); i++)
        self->candidate->buttons[i] = (self->candidate->buttons[i] & kept) | added;
    return !cc_shrink_budget_is_exhausted(&self->budget) && frames &&
           memcmp(self->candidate->buttons, self->script->buttons, frames * sizeof(uint32_t)) != 0 &&
           try_candidate(self, self->level, frames);
}

static void simplify_buttons(shrinker *self) {
    const uint32_t button_count = self->job->rule->button_count;
    for (uint32_t bit = 0; bit < button_count; bit++)
        try_button_mask(self, 0, UINT32_MAX, ~(1u << bit), 0);
    for (uint32_t from = 0, to = 0;
         from < self->script->frame_count && !cc_shrink_budget_is_exhausted(&self->budget); from = to) {
        const uint32_t buttons = self->script->buttons[from];
        const uint32_t previous_buttons = from ? self->script->buttons[from - 1] : buttons;
        while (to < self->script->frame_count && self->script->buttons[to] == buttons)
            to++;
        if (try_button_mask(self, from, to, 0, 0) ||
            (__builtin_popcount(previous_buttons) <= __builtin_popcount(buttons) &&
             try_button_mask(self, from, to, 0, previous_buttons)))
            continue;
        for (uint32_t bit = 0; bit < buttons; bit++)
            if (buttons >> bit & 1)
                try_button_mask(self, from, to, ~(1u << bit), 0);
    }
}

// Copies `level` without `count` rows or columns from `first`. A start position after the removed lines moves
// with its cell.
static cc_level *copy_level_without_lines(const cc_level *level, bool rows, int32_t first, int32_t count) {
    cc_level *smaller =
        cc_level_crop(level, 0, 0, level->cols - (rows ? 0 : count), level->rows - (rows ? count : 0));
    const int32_t skip = rows ? count * level->cols : count;
    for (int32_t layer = 0; layer < level->layer_count; layer++)
        for (int32_t row = rows ? first : 0; row < smaller->rows; row++)
            for (int32_t col = rows ? 0 : first; col < smaller->cols; col++)
                smaller->layers[layer].cells[row * smaller->cols + col] =
                    level->layers[layer].cells[row * level->cols + col + skip];
    if (rows && level->start_y >= (first + count) * level->tile_h)
        smaller->start_y -= count * level->tile_h;
    if (!rows && level->start_x >= (first + count) * level->tile_w)
        smaller->start_x -= count * level->tile_w;
    return smaller;
}

static void remove_lines(shrinker *self, bool rows) {
    const cc_limits *limits = &self->job->rule->contract.levels;
    const int32_t border = cc_limits_get_border(limits);
    const int32_t min_size = MAX(rows ? limits->min_rows : limits->min_cols, 2 * border + 1);
    for (int32_t count = 1 << 14; count; count /= 2) {
        for (int32_t first = border; !cc_shrink_budget_is_exhausted(&self->budget);) {
            const int32_t size = rows ? self->level->rows : self->level->cols;
            if (size - count < min_size || first >= size - border)
                break;
            if (!try_level(
                    self,
                    copy_level_without_lines(self->level, rows, MIN(first, size - border - count), count), 0))
                first += count;
        }
    }
}

static bool has_tiles(const cc_level *level, int32_t layer, cc_rect cells) {
    for (int32_t row = cells.top; row < cells.bottom; row++)
        for (int32_t col = cells.left; col < cells.right; col++)
            if (level->layers[layer].cells[row * level->cols + col])
                return true;
    return false;
}

// Tries to clear `cells` in `layer`. If the case no longer fails, recurses into each half.
static void clear_cells(shrinker *self, int32_t layer, cc_rect cells) {
    if (cc_shrink_budget_is_exhausted(&self->budget) || !has_tiles(self->level, layer, cells))
        return;
    cc_level *cleared = cc_level_copy(self->level);
    const int32_t cols = cells.right - cells.left;
    const int32_t rows = cells.bottom - cells.top;
    for (int32_t row = cells.top; row < cells.bottom; row++)
        memset(&cleared->layers[layer].cells[row * cleared->cols + cells.left], 0, cols * sizeof(uint16_t));
    if (try_level(self, cleared, 0) || cols * rows == 1)
        return;
    cc_rect first = cells;
    cc_rect second = cells;
    if (cols >= rows)
        first.right = second.left = cells.left + cols / 2;
    else
        first.bottom = second.top = cells.top + rows / 2;
    clear_cells(self, layer, first);
    clear_cells(self, layer, second);
}

static void simplify_level(shrinker *self) {
    const int32_t border = cc_limits_get_border(&self->job->rule->contract.levels);
    for (int32_t layer = 0; layer < self->level->layer_count; layer++)
        clear_cells(self, layer,
                    (cc_rect){border, border, self->level->cols - border, self->level->rows - border});
    remove_lines(self, false);
    remove_lines(self, true);
}

static void run_passes(shrinker *self) {
    for (uint64_t improvement_count = 0;
         improvement_count != self->improvement_count && !cc_shrink_budget_is_exhausted(&self->budget);) {
        improvement_count = self->improvement_count;
        if (!self->job->keep_level)
            move_start_forward(self);
        remove_loops(self);
        if (!self->job->keep_level)
            simplify_level(self);
        remove_frames(self);
        simplify_buttons(self);
    }
}

void cc_script_shrink(const cc_script_shrink_job *job, cc_level **level, cc_script **script) {
    const uint32_t frames = job->script->frame_count;
    g_autofree shrinker *self = g_new0(shrinker, 1);
    self->job = job;
    self->budget = (cc_shrink_budget){.max_work = MAX_WORK, .hang_work = HANG_WORK};
    self->level = cc_level_copy(job->level);
    self->script = cc_script_new(job->script->buttons, frames);
    self->candidate = cc_script_new(job->script->buttons, frames);
    self->path = g_new(cc_body_rect, (size_t)frames + 1);
    self->imposes_limits =
        job->level->layer_count == 1 && cc_limits_are_satisfied(&job->rule->contract.levels, job->level);
    if (!job->still_fails)
        cc_watchdog_set_timeout_ms(CC_EXPECTED_HANG_TIMEOUT_MS);
    if (try_candidate(self, self->level, frames))
        run_passes(self);
    if (!job->still_fails)
        cc_watchdog_set_timeout_ms(CC_HANG_TIMEOUT_MS);
    *level = self->level;
    *script = self->script;
    cc_script_free(self->candidate);
    g_free(self->path);
}

typedef struct shrink_result {
    const char *level_text; // text of the shrunk level; nullptr if the level is unchanged
    const uint32_t *buttons;
    uint32_t frame_count;
} shrink_result;

static bool shrink_in_worker(const void *arguments, void *result, cc_arena *arena, GError **) {
    const cc_script_shrink_job *job = arguments;
    g_autoptr(cc_level) level = nullptr;
    g_autoptr(cc_script) script = nullptr;
    cc_script_shrink(job, &level, &script);
    g_autofree char *level_text = job->keep_level ? nullptr : cc_text_map_format(level);
    *(shrink_result *)result =
        (shrink_result){cc_arena_copy_string(arena, level_text),
                        cc_arena_copy(arena, script->buttons, script->frame_count * sizeof *script->buttons),
                        script->frame_count};
    return true;
}

bool cc_script_shrink_isolated(const cc_script_shrink_job *job, cc_level **level, cc_script **script,
                               GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    g_autofree char *termination = nullptr;
    shrink_result result;
    if (!arena ||
        !cc_run_isolated(
            &(cc_isolated_call){shrink_in_worker, job, &result, sizeof result, arena, &termination}, error))
        return false;
    if (termination)
        result = (shrink_result){nullptr, job->script->buttons, job->script->frame_count};
    *level = result.level_text
                 ? cc_text_map_parse(result.level_text, job->level->name, 1, job->rule->mover->legend, error)
                 : cc_level_copy(job->level);
    if (*level)
        *script = cc_script_new(result.buttons, result.frame_count);
    return *level != nullptr;
}
