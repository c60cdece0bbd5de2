// Collects the evidence of a mover's finding.
#include "search/replay/mover_evidence.h"

#include "oracles/error_distance.h"
#include "reports/model/scene.h"
#include "search/replay/inspector.h"
#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

enum {
    MAX_FRAMES = 1000, // number of final frames recorded in full; earlier frames are sampled into the trail
    MAX_TRAJECTORY_POINTS = 1000,
    MAX_LABELS = 64,
    LABEL_SIZE = 48,
    MAX_VIEWS = 1024,
    MAX_FRAME_MARKS = 96, // maximum number of marks per frame and kind
    MAX_MARKS = CC_MARK_KIND_COUNT * MAX_FRAME_MARKS * MAX_FRAMES,
    CHANGE_RADIUS_CELLS = 8, // radius around the foot in which changed cells are detected
};

typedef struct recording_args {
    cc_rule *rule;
    const cc_level *level;
    const cc_script *script;
    cc_property property;
    uint32_t first_frame, last_frame; // the frames to record in full, inclusive
} recording_args;

// Allocated in the worker's arena, so the frames recorded before a crash are kept.
typedef struct recording {
    recording_args args;
    uint32_t frame; // number of the current frame
    // `simulation`, `marked_tiles` and `marked_views` are valid only in the worker. The tables map a cell
    // index to the value last marked in that cell.
    const cc_simulation *simulation;
    GHashTable *marked_tiles, *marked_views;
    bool inspector_failed;
    cc_body last_body;
    uint32_t frame_count, mark_count, trajectory_count, label_count, view_count;
    uint32_t frame_marks[CC_MARK_KIND_COUNT]; // the number of marks of each kind on the current frame
    cc_cell_view views[MAX_VIEWS];
    char labels[MAX_LABELS][LABEL_SIZE];
    cc_trajectory_point trail[MAX_TRAJECTORY_POINTS];
    cc_frame frames[MAX_FRAMES];
    cc_annotation marks[MAX_MARKS];
} recording;

static void add_mark(recording *self, cc_mark_kind kind, cc_rect rect, uint32_t value) {
    if (self->mark_count < MAX_MARKS && self->frame_marks[kind]++ < MAX_FRAME_MARKS)
        self->marks[self->mark_count++] = (cc_annotation){self->frame, kind, rect, value};
}

static cc_rect get_cell_rect(const cc_level *level, int32_t col, int32_t row) {
    return cc_rect_translate((cc_rect){0, 0, level->tile_w, level->tile_h}, col * level->tile_w,
                             row * level->tile_h);
}

static void mark_read(void *context, int32_t col, int32_t row, uint32_t) {
    recording *self = context;
    const cc_rect rect = get_cell_rect(self->args.level, col, row);
    for (uint32_t i = self->mark_count; i > 0 && self->marks[i - 1].frame == self->frame; i--)
        if (self->marks[i - 1].rect.left == rect.left && self->marks[i - 1].rect.top == rect.top)
            return;
    add_mark(self, CC_MARK_READ, rect, 0);
}

// Map reads are traced only during the step, because the oracles' calls of `observe` and `glyph_at` also read
// the map.
static void start_tracing(void *context, const cc_simulation *simulation) {
    recording *self = context;
    self->frame = simulation->frames;
    __builtin_memset(self->frame_marks, 0, sizeof self->frame_marks);
    if (self->frame >= self->args.first_frame)
        cc_stored_map_set_observer(&simulation->rule->instance.map, mark_read, self);
}

static void stop_tracing(void *, const cc_simulation *simulation) {
    cc_stored_map_set_observer(&simulation->rule->instance.map, nullptr, nullptr);
}

// Returns the range of cells within `beside` columns, `above` rows and `below` rows of the foot's cell.
static cc_rect get_cells_around_foot(const recording *self, int32_t beside, int32_t above, int32_t below) {
    const cc_level *level = self->args.level;
    const int32_t col = cc_pixel_to_cell(self->simulation->pose->rect.foot_x, level->tile_w);
    const int32_t row = cc_pixel_to_cell(self->simulation->pose->rect.box.bottom, level->tile_h);
    return cc_rect_intersect((cc_rect){col - beside, row - above, col + beside + 1, row + below + 1},
                             (cc_rect){0, 0, level->cols, level->rows});
}

static void mark_changed_cells(recording *self) {
    const cc_level *level = self->args.level;
    const cc_rect nearby =
        get_cells_around_foot(self, CHANGE_RADIUS_CELLS, CHANGE_RADIUS_CELLS, CHANGE_RADIUS_CELLS);
    for (int32_t row = nearby.top; row < nearby.bottom; row++) {
        for (int32_t col = nearby.left; col < nearby.right; col++) {
            void *key = GINT_TO_POINTER(row * level->cols + col);
            const cc_tile *marked = g_hash_table_lookup(self->marked_tiles, key);
            const cc_tile *tile = cc_live_map_get_tile(&self->simulation->oracle.cells, col, row);
            if (tile == (marked ? marked : cc_tile_at(level, col, row)))
                continue;
            g_hash_table_insert(self->marked_tiles, key, (void *)tile);
            add_mark(self, CC_MARK_CHANGED, get_cell_rect(level, col, row), tile->glyph);
        }
    }
}

static bool is_same_view(const cc_cell_view *a, const cc_cell_view *b) {
    return a->border == b->border && g_str_equal(a->text, b->text);
}

static void mark_views(void *context) {
    recording *self = context;
    const cc_rect cells = get_cells_around_foot(self, 2, 3, 1);
    for (int32_t row = cells.top; row < cells.bottom; row++) {
        for (int32_t col = cells.left; col < cells.right; col++) {
            void *key = GINT_TO_POINTER(row * self->args.level->cols + col);
            const cc_cell_view *marked = g_hash_table_lookup(self->marked_views, key);
            const cc_cell_view view = cc_inspect_cell(self->simulation, col, row);
            if (marked && is_same_view(marked, &view))
                continue;
            uint32_t index = 0;
            while (index < self->view_count && !is_same_view(&self->views[index], &view))
                index++;
            if (index == MAX_VIEWS)
                return;
            self->views[index] = view;
            self->view_count = MAX(self->view_count, index + 1);
            g_hash_table_insert(self->marked_views, key, &self->views[index]);
            add_mark(self, CC_MARK_VIEW, get_cell_rect(self->args.level, col, row), index);
        }
    }
    self->frames[self->frame_count - 1].inspected = cc_rect_is_empty(cells) ? (cc_rect){0} : cells;
}

// Marks the pixels of `kinds` in `area`. Horizontal runs of equal extent are merged into one rectangle.
static void mark_pixels(recording *self, const cc_pixels *pixels, cc_rect area, uint32_t kinds) {
    const uint32_t first = self->mark_count;
    for (int32_t y = area.top; y < area.bottom && self->frame_marks[CC_MARK_OFFENDING] < MAX_FRAME_MARKS;
         y++) {
        cc_watchdog_reset();
        for (int32_t x = area.left; x < area.right; x++) {
            cc_rect run = {x, y, x, y + 1};
            while (x < area.right && cc_pixels_has_kind(pixels, (cc_rect){x, y, x + 1, y + 1}, kinds))
                run.right = ++x;
            cc_annotation *above = self->marks + first;
            while (
                above < self->marks + self->mark_count &&
                (above->rect.left != run.left || above->rect.right != run.right || above->rect.bottom != y))
                above++;
            if (above < self->marks + self->mark_count)
                above->rect.bottom++;
            else if (!cc_rect_is_empty(run))
                add_mark(self, CC_MARK_OFFENDING, run, 0);
        }
    }
}

// Returns the box of `pose` after the refused move, raised by the smallest step-up that avoids an overlap.
static cc_rect find_open_rect(const cc_terrain *terrain, const cc_pose *pose) {
    const cc_body_rect requested = cc_body_rect_translate(pose->rect, pose->refused_x, pose->refused_y);
    for (int32_t lift = 0; lift <= terrain->contract->step_up_px; lift++)
        if (!cc_terrain_check_overlap(terrain, cc_body_rect_translate(requested, 0, -lift)))
            return cc_rect_translate(requested.box, 0, -lift);
    return requested.box;
}

static void mark_violation(recording *self, const cc_simulation *simulation, const cc_frame *frame) {
    const cc_terrain *terrain = &simulation->oracle.terrain;
    const cc_pixels *pixels = &terrain->pixels;
    const cc_body_rect to = simulation->pose->rect;
    const cc_body_rect from =
        cc_step_oracle_unwrap_body(&simulation->oracle, simulation->previous_pose->rect, to);
    const cc_rect footing = cc_terrain_get_footing(terrain, to);
    const cc_rect nearby = cc_rect_expand(to.box, CC_MAX_TILE_SIDE, CC_MAX_TILE_SIDE);
    const cc_property property = self->args.property;
    if (property == CC_IN_WALL || property == CC_BAD_SPAWN || property == CC_OUT_OF_BOUNDS)
        mark_pixels(self, pixels, to.box, cc_terrain_get_wall_kinds(terrain));
    if (property == CC_IN_GROUND || property == CC_BAD_SPAWN)
        mark_pixels(self, pixels, footing, CC_GROUND);
    const cc_rect swept =
        cc_rect_intersect(cc_rect_union(cc_terrain_get_footing(terrain, from), footing), nearby);
    if (property == CC_THROUGH_WALL) {
        mark_pixels(self, pixels, cc_rect_intersect(cc_rect_union(from.box, to.box), nearby), CC_WALL);
        mark_pixels(self, pixels, swept, CC_GROUND);
    }
    if (property == CC_FELL_THROUGH)
        mark_pixels(self, pixels, swept, CC_ONE_WAY);
    if (property == CC_OFF_SURFACE && frame->surface_y != CC_NO_SURFACE)
        add_mark(self, CC_MARK_OFFENDING,
                 (cc_rect){footing.left, MIN(frame->surface_y, footing.bottom), footing.right,
                           MAX(frame->surface_y, footing.bottom)},
                 0);
    if (property == CC_PHANTOM_BLOCK)
        add_mark(self, CC_MARK_OPEN, find_open_rect(terrain, simulation->pose), 0);
}

static int32_t intern_label(recording *self, const char *label) {
    if (!label)
        return -1;
    for (uint32_t i = 0; i < self->label_count; i++)
        if (strncmp(self->labels[i], label, LABEL_SIZE - 1) == 0)
            return (int32_t)i;
    if (self->label_count == MAX_LABELS)
        return -1;
    g_strlcpy(self->labels[self->label_count], label, LABEL_SIZE);
    return (int32_t)self->label_count++;
}

static void record_frame(void *context, const cc_simulation *simulation, cc_properties violated) {
    recording *self = context;
    const cc_pose *pose = simulation->pose;
    const cc_terrain *terrain = &simulation->oracle.terrain;
    if (!self->simulation) {
        self->simulation = simulation;
        self->marked_tiles = g_hash_table_new(nullptr, nullptr);
        self->marked_views = g_hash_table_new(nullptr, nullptr);
    }
    if (simulation->frames < self->args.first_frame) {
        const uint32_t index = simulation->frames / (self->args.first_frame / MAX_TRAJECTORY_POINTS + 1);
        self->trail[index] = (cc_trajectory_point){pose->rect.foot_x, pose->rect.box.bottom};
        self->trajectory_count = index + 1;
        return;
    }
    if (pose->flags & CC_INVALID_BOX)
        return;
    self->last_body = simulation->body;
    cc_frame frame = {.box = pose->rect.box,
                      .foot_x = pose->rect.foot_x,
                      .buttons = simulation->buttons,
                      .flags = pose->flags,
                      .label = intern_label(self, simulation->body.label),
                      .violated = violated,
                      .refused_x = pose->refused_x,
                      .refused_y = pose->refused_y};
    if (terrain->contract->top_down ||
        !cc_terrain_find_nearest_surface(terrain, pose->rect, &frame.surface_y))
        frame.surface_y = CC_NO_SURFACE;
    self->frames[self->frame_count++] = frame;
    for (int32_t i = 0; i < pose->solid_count; i++)
        add_mark(self, CC_MARK_SOLID, pose->solids[i].rect, pose->solids[i].kind);
    if (simulation->oracle.cells.glyph_at)
        mark_changed_cells(self);
    if (violated & CC_BIT(self->args.property))
        mark_violation(self, simulation, &frame);
    self->inspector_failed = self->inspector_failed || !cc_run_guarded(mark_views, self);
}

// If the last step faulted or produced an invalid box, its frame repeats the previous body. A run that ended
// before that step did not reproduce the failure, so all frames are discarded.
static void finish_last_frame(recording *self, const cc_script *script) {
    if (self->frame_count && self->args.first_frame + self->frame_count == self->args.last_frame) {
        cc_frame *frame = &self->frames[self->frame_count++];
        *frame = frame[-1];
        frame->buttons = script->buttons[self->args.last_frame - 1];
        frame->violated = 0;
        frame->label = -1;
    }
    if (self->args.first_frame + self->frame_count > self->args.last_frame)
        self->frames[self->frame_count - 1].violated |= CC_BIT(self->args.property);
    else
        self->frame_count = self->mark_count = 0;
}

// Replaces the evidence of `finding` with one that has no frames, and returns it.
static cc_mover_evidence *reset_evidence(cc_finding *finding, const cc_rule *rule, uint32_t first_frame) {
    cc_value_free(&cc_mover_evidence_schema, finding->mover_evidence);
    cc_mover_evidence *evidence = finding->mover_evidence = g_new0(cc_mover_evidence, 1);
    evidence->is_top_down = rule->contract.top_down;
    evidence->has_reads = cc_stored_map_has_observable_reads(&rule->instance.map);
    evidence->first_frame = first_frame;
    for (char **name = rule->names.buttons; *name; name++)
        cc_string_list_add(&evidence->button_names, *name);
    return evidence;
}

static void copy_recording(const recording *self, cc_mover_evidence *evidence) {
    for (uint32_t i = 0; i < self->label_count; i++)
        cc_string_list_add(&evidence->labels, self->labels[i]);
    cc_list_assign(&evidence->views, self->views, self->view_count);
    cc_list_assign(&evidence->frames, self->frames, self->frame_count);
    cc_list_assign(&evidence->marks, self->marks, self->mark_count);
    cc_list_assign(&evidence->trail, self->trail, self->trajectory_count);
}

static bool record_in_worker(const void *arguments, void *result, cc_arena *arena, GError **error) {
    static const cc_step_hooks hooks = {.before_step = start_tracing, .after_step = stop_tracing};
    const recording_args *args = arguments;
    recording *self = *(recording **)result = cc_arena_allocate(arena, sizeof *self);
    self->args = *args;
    cc_script prefix = *args->script;
    prefix.frame_count = args->last_frame - (args->property == CC_HANG); // skips a second watchdog timeout
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    return cc_script_run(&(cc_script_job){args->rule, args->level, &prefix, .skips_details = true,
                                          .on_frame = record_frame, .context = self, .step_hooks = &hooks},
                         outcome, error);
}

bool cc_collect_mover_evidence(cc_rule *rule, const cc_level *level, const cc_script *script,
                               cc_finding *finding, GError **error) {
    const uint32_t last_frame = MIN(finding->alarm.frames, script->frame_count);
    if (!last_frame && finding->alarm.property == CC_HANG)
        return true;
    const recording_args args = {
        rule,      level, script, finding->alarm.property, last_frame - MIN(last_frame, MAX_FRAMES - 1),
        last_frame};
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    g_autofree char *termination = nullptr; // expected if the finding is a crash
    recording *self = nullptr;
    if (!arena || !cc_run_isolated(&(cc_isolated_call){record_in_worker, &args, &self, sizeof(recording *),
                                                       arena, &termination},
                                   error))
        return false;
    if (!self)
        return cc_fail(error, "cannot record the finding's frames: %s", termination);
    finish_last_frame(self, script);
    copy_recording(self, reset_evidence(finding, rule, args.first_frame));
    cc_alarm_set_exact_position(&finding->alarm, &self->last_body); // a search sets only the rounded position
    return true;
}

void cc_set_box_evidence(const cc_rule *rule, cc_rect box, cc_finding *finding) {
    cc_mover_evidence *evidence = reset_evidence(finding, rule, finding->alarm.frames);
    cc_string_list_add(&evidence->labels, "query");
    cc_list_append(&evidence->frames, (cc_frame){.box = box,
                                                 .foot_x = (box.left + box.right) / 2,
                                                 .label = 0,
                                                 .violated = CC_BIT(finding->alarm.property),
                                                 .surface_y = CC_NO_SURFACE});
}
