// The parent process of the exact search: allocates shared memory, runs the workers and collects the result.
#include "search/explore/exact_worker.h"

#include "sim/process/workers.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    MAX_SUCCESSORS = CC_BATCH_CHUNKS * CC_CHUNK_STATES * 32,
    MAX_BATCH_BYTES = 64 << 20,
    // A search with fewer than SINGLE_WORKER_STEPS steps uses one worker, because barrier waits would
    // dominate its run time.
    SINGLE_WORKER_STEPS = 30000 * 32,
};

// Allocates page-aligned regions of `block`. If `block` is null, it only computes the total `size`.
typedef struct bump_allocator {
    uint8_t *block;
    size_t size;
} bump_allocator;

static void *allocate_region(bump_allocator *allocator, size_t size) {
    void *part = allocator->block ? allocator->block + allocator->size : nullptr;
    allocator->size += (size + 4095) / 4096 * 4096;
    return part;
}

static cc_exact_state *allocate_regions(const cc_exact_state *plan, bump_allocator *allocator) {
    cc_exact_state *exact = allocate_region(allocator, sizeof *exact);
    cc_exact_state placed = *plan;
    const size_t nodes = (size_t)plan->nodes_per_job * plan->jobs;
    placed.worker_buffers = allocate_region(allocator, plan->jobs * sizeof(cc_worker_buffers));
    placed.parent_links = allocate_region(allocator, nodes * sizeof(cc_parent_link));
    placed.is_dead_end = allocate_region(allocator, nodes);
    placed.edges = allocate_region(allocator, plan->max_edges * sizeof(cc_graph_edge));
    for (size_t i = 0; i < G_N_ELEMENTS(placed.frontiers); i++) {
        placed.frontiers[i].words = allocate_region(allocator, plan->frontier_words * sizeof(uint64_t));
        placed.frontiers[i].chunk_starts = allocate_region(
            allocator, (plan->frontier_words / CC_RECORD_WORDS / CC_CHUNK_STATES + 1) * sizeof(uint64_t));
    }
    for (uint32_t job = 0; job < plan->jobs; job++) {
        cc_successor *successors = allocate_region(allocator, plan->max_successors * sizeof(cc_successor));
        uint64_t *records = allocate_region(allocator, plan->record_words * sizeof(uint64_t));
        uint32_t *lookups = allocate_region(allocator, plan->max_successors * sizeof(uint32_t));
        if (exact) {
            placed.worker_buffers[job].successors = successors;
            placed.worker_buffers[job].records = records;
            placed.worker_buffers[job].lookups = lookups;
        }
    }
    if (exact)
        *exact = placed;
    return exact;
}

// Returns the bytes of address space to reserve for a region that typically uses `percent` of the budget. Any
// region may grow to the whole budget, unless `ulimit -v` leaves too little address space for that.
static uint64_t compute_region_bytes(const cc_search *search, uint64_t percent) {
    struct rlimit address_space = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    const uint64_t scale = CLAMP(address_space.rlim_cur / 2 / search->memory_bytes, 1, 100);
    return search->memory_bytes / 100 * MIN(percent * scale, 100);
}

// Returns the memory layout for `search`. The regions' percentages, including both frontiers, sum to less
// than 100.
static cc_exact_state plan_memory(const cc_search *search) {
    const uint32_t jobs = search->jobs;
    const bool has_goal = search->has_goal;
    cc_exact_state plan = {
        .search = search, .jobs = jobs, .inputs = 1u << search->rule->button_count, .has_goal = has_goal};
    plan.tracks_edges = !(search->rule->off & CC_BIT(CC_TRAPPED));
    const uint64_t node_bytes =
        CC_VISITED_BYTES_PER_STATE + sizeof(cc_parent_link) + sizeof *plan.is_dead_end;
    plan.nodes_per_job =
        (uint32_t)(MIN(compute_region_bytes(search, has_goal ? 32 : 54) / node_bytes, CC_NO_PARENT) / jobs);
    plan.max_edges = MIN(compute_region_bytes(search, has_goal ? 26 : 4) / sizeof(cc_graph_edge), UINT32_MAX);
    plan.frontier_words = compute_region_bytes(search, 14) / sizeof(uint64_t);
    plan.record_words = MIN(compute_region_bytes(search, 8) / jobs / sizeof(uint64_t), UINT32_MAX);
    plan.batch_words = MIN(search->memory_bytes / 100 * 8 / jobs, MAX_BATCH_BYTES) / sizeof(uint64_t);
    plan.max_successors =
        (uint32_t)MAX(MIN(plan.batch_words / 16, MAX_SUCCESSORS), CC_CHUNK_STATES * plan.inputs);
    return plan;
}

static cc_script *build_script(const cc_exact_state *exact, cc_path path) {
    uint32_t depth = 0;
    for (uint32_t node = path.node; exact->parent_links[node].parent != CC_NO_PARENT;
         node = exact->parent_links[node].parent)
        depth++;
    cc_script *script = cc_script_new(nullptr, depth + path.frames);
    for (uint32_t frame = depth; frame < script->frame_count; frame++)
        script->buttons[frame] = path.input;
    for (uint32_t node = path.node; depth; node = exact->parent_links[node].parent)
        script->buttons[--depth] = exact->parent_links[node].input;
    return script;
}

typedef struct example {
    const cc_alarm *alarm;
    cc_path path;
} example;

static int compare_discovery_order(const void *first, const void *second) {
    const example *a = first;
    const example *b = second;
    const uint64_t keys[][2] = {{a->alarm->frames, b->alarm->frames},
                                {a->path.order, b->path.order},
                                {a->path.input, b->path.input},
                                {a->alarm->property, b->alarm->property}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void collect_alarms(const cc_exact_state *exact, cc_search_result *result) {
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(example));
    uint64_t continued[CC_PROPERTY_COUNT] = {};
    for (const cc_worker_buffers *buffers = exact->worker_buffers;
         buffers < exact->worker_buffers + exact->jobs; buffers++) {
        result->frames += buffers->frames;
        for (uint32_t i = 0; i < buffers->alarms.count; i++)
            g_array_append_vals(examples, &(example){&buffers->alarms.alarms[i], buffers->paths[i]}, 1);
        for (int32_t property = 0; property < CC_PROPERTY_COUNT; property++)
            continued[property] += buffers->continued[property];
    }
    g_array_sort(examples, compare_discovery_order);
    for (uint32_t i = 0; i < examples->len; i++) {
        const example *next = &g_array_index(examples, example, i);
        cc_alarm alarm = *next->alarm;
        alarm.count += continued[alarm.property];
        continued[alarm.property] = 0;
        cc_search_result_add(result, &alarm, build_script(exact, next->path));
    }
}

static void collect_peak(const cc_exact_state *exact, cc_search_result *result) {
    const cc_worker_buffers *best = nullptr;
    for (const cc_worker_buffers *buffers = exact->worker_buffers;
         buffers < exact->worker_buffers + exact->jobs; buffers++)
        if (buffers->peak.frames &&
            (!best || buffers->peak_score > best->peak_score ||
             (buffers->peak_score == best->peak_score && buffers->peak.order < best->peak.order)))
            best = buffers;
    result->peak = best ? build_script(exact, best->peak) : nullptr;
}

static void collect_trapped(const cc_exact_state *exact, cc_search_result *result) {
    cc_path path = {};
    cc_alarm alarm = cc_alarm_make(CC_TRAPPED, 0);
    if (!cc_find_trapped(exact, &path.node, &alarm.count))
        return;
    cc_script *script = build_script(exact, path);
    alarm.frames = script->frame_count;
    cc_alarm_set_signature(&alarm, exact->has_goal ? CC_NO_WAY_TO_GOAL : "cannot-move");
    cc_search_result_add(result, &alarm, script);
}

// After a worker terminates abnormally, adds each worker's current path as a candidate crash. A later replay
// determines which candidate reproduces.
static void collect_last_states(const cc_exact_state *exact, cc_search_result *result) {
    for (const cc_worker_buffers *buffers = exact->worker_buffers;
         buffers < exact->worker_buffers + exact->jobs; buffers++) {
        if (!buffers->current.frames)
            continue;
        cc_path path = buffers->current;
        if (path.input >= exact->inputs) { // the worker was in the jitter check
            path.input %= exact->inputs;
            path.frames = 2 * CC_JITTER_FRAMES;
        }
        cc_script *script = build_script(exact, path);
        cc_alarm alarm = cc_alarm_make(CC_CRASH, script->frame_count);
        g_snprintf(alarm.signature, sizeof alarm.signature, "worker-%td", buffers - exact->worker_buffers);
        cc_search_result_add(result, &alarm, script);
    }
}

// In a complete search, every state in the visited set entered a frontier and had every input applied.
static void assert_all_states_expanded(const cc_exact_state *exact, const cc_search_result *result) {
    uint64_t visited_count = 0;
    for (uint32_t job = 0; job < exact->jobs; job++)
        visited_count += exact->worker_buffers[job].visited_count;
    g_assert_cmpuint(visited_count, ==, result->states);
    g_assert_cmpuint(result->frames, ==, result->states * exact->inputs);
}

static bool run_search_once(const cc_search *search, cc_search_result *result, GError **error) {
    const cc_exact_state plan = plan_memory(search);
    bump_allocator sizes = {};
    allocate_regions(&plan, &sizes);
    bump_allocator allocator = {cc_shared_pages_new(sizes.size, error), 0};
    if (!allocator.block)
        return false;
    cc_exact_state *exact = allocate_regions(&plan, &allocator);
    g_assert(allocator.size == sizes.size);
    g_autoptr(GError) failure = nullptr;
    if (search->meter)
        search->meter->reset(search->meter->context);
    cc_layout_begin_pruning(&search->rule->instance.layout);
    const bool finished = cc_workers_run(search->jobs, cc_exact_run_worker, exact, &failure);
    if (cc_layout_end_pruning(&search->rule->instance.layout))
        exact->stop_reason = CC_STOP_RESTART_WITH_STATE;
    if (!exact->stop_reason && cc_rule_find_hidden_state(search->rule))
        exact->stop_reason = CC_STOP_NONDETERMINISTIC;
    const bool died = g_error_matches(failure, CC_ERROR, CC_ERROR_WORKER_DIED);
    cc_search_result_clear(result);
    *result = (cc_search_result){.stop_reason = died ? CC_STOP_WORKER_DIED : exact->stop_reason,
                                 .has_faulted = exact->has_faulted,
                                 .has_ignored_state = exact->has_ignored_state,
                                 .states = exact->states,
                                 .state_bytes = exact->state_bytes,
                                 .start = exact->start,
                                 .depth = exact->depth};
    collect_alarms(exact, result);
    collect_peak(exact, result);
    if (died) {
        collect_last_states(exact, result);
    } else if (finished && cc_search_result_is_complete(result)) {
        assert_all_states_expanded(exact, result);
        collect_trapped(exact, result);
    }
    cc_pages_free(allocator.block, allocator.size);
    if (!finished && !died)
        g_propagate_error(error, g_steal_pointer(&failure));
    return finished || died;
}

static bool has_goal_tile(const cc_level *level) {
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        if (level->tiles[level->cells[i]].kinds & CC_GOAL)
            return true;
    return false;
}

bool cc_run_exact_search(const cc_search *search, cc_search_result *result, GError **error) {
    if (search->rule->button_count > CC_MAX_EXACT_BUTTONS) {
        result->stop_reason = CC_STOP_TOO_MANY_BUTTONS;
        return true;
    }
    cc_search current = *search;
    current.has_goal = search->has_goal || has_goal_tile(search->level);
    const uint64_t single_worker_states = SINGLE_WORKER_STEPS >> search->rule->button_count;
    if (search->jobs > 1 && (!search->runs || search->runs > single_worker_states)) {
        current.jobs = 1;
        current.runs = single_worker_states;
    }
    while (run_search_once(&current, result, error)) {
        if (result->stop_reason == CC_STOP_RESTART_WITH_GOAL) {
            current.has_goal = true;
        } else if (result->stop_reason == CC_STOP_RESTART_WITH_STATE) {
            cc_positions_reset(search->positions);
        } else if (result->stop_reason == CC_STOP_RUN_LIMIT && current.runs != search->runs) {
            current.jobs = search->jobs;
            current.runs = search->runs;
        } else {
            return true;
        }
    }
    return false;
}
