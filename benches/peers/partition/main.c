// Benchmarks the shipped grid against other indexes, and the oracle's vectorized scan against scalar loops.
#include "benches/peers/partition/scalar.h"
#include "benches/peers/partition/spatial_index.h"
#include "oracles/reference_model.h"
#include "sim/support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_FRAMES = 64, FRAMES = 128, QUERIES = 10000, SCANS = 1000, ROUNDS = 3, PX_PER_BODY = 40 };

typedef struct timing {
    const char *name;
    double ns;
} timing;

typedef struct measurement {
    double frame_ns, query_ns; // frame time per body, and time per query
    result_digest pairs, found;
} measurement;

static body bodies[MAX_BODIES];
static grid_box queries[QUERIES];
static float side_px;

static double get_cpu_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static float random_float(cc_random *random, float low, float high) {
    return low + (high - low) * (float)cc_random_draw_below(random, 1 << 20) / (1 << 20);
}

static grid_box generate_box(cc_random *random, float min_px, float max_px) {
    const float x = random_float(random, 0, side_px - max_px);
    const float y = random_float(random, 0, side_px - max_px);
    const float w = random_float(random, min_px, max_px);
    return (grid_box){x, y, x + w, y + random_float(random, min_px, max_px)};
}

static void generate_scene(uint32_t count) {
    cc_random random = {count};
    side_px = sqrtf((float)count) * PX_PER_BODY;
    for (body *next = bodies; next < bodies + count; next++) {
        next->box = generate_box(&random, 8, 24);
        next->dx = random_float(&random, -2, 2);
        next->dy = random_float(&random, -2, 2);
    }
    for (uint32_t i = 0; i < QUERIES; i++)
        queries[i] = generate_box(&random, 16, 48);
}

static void move_bodies(uint32_t count) {
    for (body *next = bodies; next < bodies + count; next++) {
        const grid_box box = next->box;
        if (box.left + next->dx < 0 || box.right + next->dx > side_px)
            next->dx = -next->dx;
        if (box.top + next->dy < 0 || box.bottom + next->dy > side_px)
            next->dy = -next->dy;
        next->box =
            (grid_box){box.left + next->dx, box.top + next->dy, box.right + next->dx, box.bottom + next->dy};
    }
}

static measurement measure_index(const spatial_index *index, uint32_t count, float setting) {
    measurement result = {0};
    generate_scene(count);
    index->open(bodies, count, setting);
    for (uint32_t frame = 0; frame < WARM_FRAMES + FRAMES; frame++) {
        move_bodies(count);
        const double start = get_cpu_time_ns();
        index->frame(&result.pairs);
        result.frame_ns += frame < WARM_FRAMES ? 0 : (get_cpu_time_ns() - start) / FRAMES / count;
    }
    const double start = get_cpu_time_ns();
    for (uint32_t i = 0; i < QUERIES; i++)
        index->query(&queries[i], &result.found);
    result.query_ns = (get_cpu_time_ns() - start) / QUERIES;
    index->close();
    return result;
}

static void require_same_results(const char *name, result_digest actual, result_digest expected) {
    if (actual.count && actual.count == expected.count && actual.sum == expected.sum)
        return;
    fprintf(stderr, "%s returned %ju results, expected %ju\n", name, (uintmax_t)actual.count,
            (uintmax_t)expected.count);
    exit(1);
}

static void keep_fastest(timing *best, const char *name, double ns) {
    if (!best->name || ns < best->ns)
        *best = (timing){name, ns};
}

static void print_row(const char *work, uint32_t count, const char *unit, const timing *sides, int target) {
    printf("%s\t%u proxies\t%s\t%.3g\t%s\t%.3g\t%.2f\t%d\n", work, count, unit, sides[0].ns, sides[1].name,
           sides[1].ns, sides[1].ns / sides[0].ns, target);
}

static void compare_indexes(uint32_t count) {
    static const spatial_index *const all[] = {&shipped_grid, &chipmunk_tree, &chipmunk_hash, &chipmunk_sweep,
                                               &box2d_tree};
    const measurement reference = measure_index(&shipped_grid, count, shipped_grid.settings[0]);
    timing frames[2] = {{0}}; // frame times of the shipped grid and of the fastest peer
    timing query_times[2] = {{0}};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
            for (const float *setting = all[i]->settings; *setting != 0; setting++) {
                const measurement result = measure_index(all[i], count, *setting);
                require_same_results(all[i]->name, result.pairs, reference.pairs);
                require_same_results(all[i]->name, result.found, reference.found);
                keep_fastest(&frames[i > 0], all[i]->name, result.frame_ns);
                keep_fastest(&query_times[i > 0], all[i]->name, result.query_ns);
            }
        }
    }
    print_row("grid, move and all pairs", count, "ns a proxy", frames, 3);
    print_row("grid, box queries", count, "ns a query", query_times, 2);
}

static cc_bounds to_bounds(grid_box box) {
    return (cc_bounds){box.left, box.top, box.right, box.bottom};
}

// Times `scalar`, or the oracle's scan if `scalar` is nullptr. Returns nanoseconds per box.
static double time_scans(const cc_reference_model *model, const cc_bounds *boxes, scalar_scan scalar,
                         result_digest *found) {
    static uint32_t results[MAX_BODIES + 1];
    const double start = get_cpu_time_ns();
    for (uint32_t i = 0; i < SCANS; i++) {
        if (scalar) {
            for (uint32_t left = scalar(boxes, model->count, to_bounds(queries[i]), results); left; left--)
                add_result(found, results[left - 1], i, 1);
        } else {
            cc_scan_find_overlaps(model->blocks, model->word_count, to_bounds(queries[i]), results);
            for (uint32_t id = 0; cc_id_set_next(results, model->word_count, &id); id++)
                add_result(found, id, i, 1);
        }
    }
    return (get_cpu_time_ns() - start) / SCANS / model->count;
}

static void compare_scans(uint32_t count) {
    static const scalar_scan scans[] = {nullptr, scan_with_branches, scan_without_branches};
    static cc_reference_model model;
    static cc_bounds boxes[MAX_BODIES];
    generate_scene(count);
    cc_reference_model_clear(&model, false);
    for (uint32_t id = 0; id < count; id++) {
        boxes[id] = to_bounds(bodies[id].box);
        cc_reference_model_put(&model, &(cc_proxy){id, .bounds = boxes[id]});
    }
    timing sides[2] = {{0}};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        result_digest found[G_N_ELEMENTS(scans)] = {{0}};
        for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
            keep_fastest(&sides[i > 0], "scalar loop", time_scans(&model, boxes, scans[i], &found[i]));
            require_same_results("a scalar loop", found[i], found[0]);
        }
    }
    print_row("linear-scan oracle", count, "ns a box", sides, 8);
}

int main(void) {
    for (uint32_t count = MAX_BODIES / 10; count <= MAX_BODIES; count *= 10) {
        compare_indexes(count);
        compare_scans(count);
    }
    return 0;
}
