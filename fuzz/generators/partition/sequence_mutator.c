// Generates and mutates sequences of partitioner operations.
#include "fuzz/generators/partition/sequence_mutator.h"

#include <math.h>
#include <string.h>

enum { COMMON_ID_COUNT = 6, HUGE_ONE_IN = 32, FULL_ONE_IN = 300 };

typedef struct mutator {
    cc_sequence *sequence;
    const cc_rule *rule;
    const cc_proxy_limits *limits;
    cc_random *random;
    bool huge; // this mutation may generate a box that spans hundreds of cells
} mutator;

// A box along one axis.
typedef struct extent {
    float start, size;
} extent;

typedef struct axis {
    float cell, low, high;
} axis;

static uint32_t generate_random_index(const mutator *self, uint32_t count) {
    return cc_random_draw_below(self->random, count);
}

static bool roll_one_in(const mutator *self, uint32_t count) {
    return generate_random_index(self, count) == 0;
}

static float generate_random_float(const mutator *self, float low, float high) {
    return low + (high - low) * (float)generate_random_index(self, 1 << 16) / (1 << 16);
}

static float pick_integer_between(const mutator *self, int32_t low, int32_t high) {
    return (float)cc_random_draw_between(self->random, low, high);
}

static axis get_axis(const mutator *self, bool vertical) {
    const cc_bounds *area = &self->limits->area;
    return vertical ? (axis){(float)self->sequence->cell_h, area->top, area->bottom}
                    : (axis){(float)self->sequence->cell_w, area->left, area->right};
}

// Returns `boundary`, or a value one pixel or a small fraction away from it.
static float pick_near_boundary(const mutator *self, float boundary) {
    const float side = pick_integer_between(self, -1, 1);
    if (side == 0 || !self->limits->fractions || roll_one_in(self, 2))
        return boundary + side;
    return roll_one_in(self, 2) && boundary != 0 ? nextafterf(boundary, side * INFINITY)
                                                 : boundary + side / 1024;
}

static float pick_just_below(const mutator *self, axis along, float position) {
    return position - generate_random_float(self, 0, 2 * along.cell);
}

static float generate_position(const mutator *self, axis along) {
    const float sign = roll_one_in(self, 4) ? -1 : 1;
    switch (generate_random_index(self, 10)) {
    case 0: // a position near a power of two in cells, where a table ends or wraps
        return sign * pick_just_below(self, along, ldexpf(along.cell, (int)generate_random_index(self, 17)));
    case 1: // a position near a power of two in pixels, where an integer overflows or a float loses precision
        return sign * pick_just_below(self, along, ldexpf(1, 7 + (int)generate_random_index(self, 24)));
    case 2:
        return sign < 0 ? along.low : along.high - generate_random_float(self, 0, 3 * along.cell);
    case 3:
        return generate_random_float(self, along.low, along.high);
    case 4:
        return generate_random_float(self, 0, 140 * along.cell);
    case 5:
    case 6:
        return pick_near_boundary(self, pick_integer_between(self, -2, 6) * along.cell);
    default:
        return generate_random_float(self, -2 * along.cell, 6 * along.cell);
    }
}

static float generate_size(const mutator *self, axis along, float start) {
    if (self->huge && roll_one_in(self, 3))
        return roll_one_in(self, 2) ? along.high - along.low
                                    : generate_random_float(self, 0, 300 * along.cell);
    switch (generate_random_index(self, 12)) {
    case 0:
        return pick_integer_between(self, 0, 1);
    case 1:
        return pick_integer_between(self, 1, 3) * along.cell;
    case 2:
    case 3: // the far edge is near a cell boundary
        return pick_near_boundary(self, (floorf(start / along.cell) + pick_integer_between(self, 1, 3)) *
                                            along.cell) -
               start;
    case 4:
    case 5:
        return generate_random_float(self, 2 * along.cell, 12 * along.cell);
    case 6: // a size larger than the float spacing at `start`, so that the box is not empty
        return MIN(fabsf(start) / (1 << 21), 16 * along.cell) + 1;
    default:
        return generate_random_float(self, 0, 2 * along.cell);
    }
}

static extent generate_near(const mutator *self, axis along, extent other) {
    extent generated = {other.start,
                        roll_one_in(self, 2) ? other.size : generate_size(self, along, other.start)};
    switch (generate_random_index(self, 8)) {
    case 0:
        generated.start = pick_near_boundary(self, other.start + other.size);
        break;
    case 1:
        generated.start = pick_near_boundary(self, other.start - generated.size);
        break;
    case 2:
        generated.start += pick_integer_between(self, -3, 3) * along.cell;
        break;
    case 3:
        generated.start += pick_integer_between(self, -2, 2);
        break;
    case 4:
        break;
    default:
        generated.start += generate_random_float(self, -generated.size, other.size);
    }
    return generated;
}

// Clamps an extent to the rule's proxy limits, and rounds it if the rule accepts only integer coordinates.
static extent clamp_extent(const mutator *self, axis along, extent generated, bool is_proxy) {
    const cc_proxy_limits *limits = self->limits;
    if (!limits->fractions || roll_one_in(self, 2))
        generated = (extent){roundf(generated.start), roundf(generated.size)};
    generated.size =
        is_proxy ? CLAMP(generated.size, limits->min_size, limits->max_size) : MAX(generated.size, 0);
    generated.size = MIN(generated.size, along.high - along.low) + 0.0f;
    generated.start =
        CLAMP(generated.start, along.low, along.high - generated.size) + 0.0f; // adding 0 turns -0 into +0
    return generated;
}

static void generate_axis(const mutator *self, cc_operation *operation, const cc_operation *near,
                          bool vertical) {
    const axis along = get_axis(self, vertical);
    extent generated;
    if (near) {
        generated =
            generate_near(self, along, vertical ? (extent){near->y, near->h} : (extent){near->x, near->w});
    } else {
        generated.start = generate_position(self, along);
        generated.size = generate_size(self, along, generated.start);
    }
    generated = clamp_extent(self, along, generated, operation->kind != CC_QUERY);
    *(vertical ? &operation->y : &operation->x) = generated.start;
    *(vertical ? &operation->h : &operation->w) = generated.size;
}

// Returns a random operation that has a box, or nullptr if there is none.
static const cc_operation *pick_operation_with_box(const mutator *self) {
    const cc_sequence *sequence = self->sequence;
    const uint32_t from = generate_random_index(self, sequence->count);
    for (uint32_t i = 0; i < sequence->count; i++)
        if (cc_operation_has_box(sequence->operations[(from + i) % sequence->count].kind))
            return &sequence->operations[(from + i) % sequence->count];
    return nullptr;
}

static uint32_t generate_bits(const mutator *self, uint32_t count) {
    return roll_one_in(self, 3)   ? 0
           : roll_one_in(self, 2) ? 1u << generate_random_index(self, MIN(count, 32))
                                  : (uint32_t)cc_random_next(self->random);
}

static void generate_mask(const mutator *self, cc_operation *operation) {
    const cc_filter *filter = &self->rule->partitioner->filter;
    operation->group = generate_random_index(self, roll_one_in(self, 2) ? 2 : filter->groups);
    operation->flags = generate_bits(self, filter->flag_bits);
    operation->lone = generate_bits(self, filter->lone_bits);
}

static void generate_batch(const mutator *self, cc_operation *operation) {
    operation->repeats = roll_one_in(self, 2);
    operation->count = 2 + generate_random_index(self, roll_one_in(self, 8) ? CC_MAX_BATCH_SIZE - 1 : 10);
    operation->across = roll_one_in(self, 2) ? (uint16_t)(2 + generate_random_index(self, 6)) : 0;
    operation->dx = pick_integer_between(self, -self->sequence->cell_w, 2 * self->sequence->cell_w);
    operation->dy = pick_integer_between(self, -self->sequence->cell_h, 2 * self->sequence->cell_h);
}

static cc_operation generate_operation(const mutator *self) {
    static const uint8_t verbs[] = {CC_INSERT, CC_INSERT, CC_INSERT, CC_INSERT, CC_MOVE,  CC_MOVE,  CC_MOVE,
                                    CC_MOVE,   CC_REMOVE, CC_REMOVE, CC_QUERY,  CC_QUERY, CC_PAIRS, CC_CHECK};
    const cc_operation *other = pick_operation_with_box(self);
    cc_operation operation = {.kind = verbs[other ? generate_random_index(self, G_N_ELEMENTS(verbs)) : 0],
                              .count = 1};
    const uint32_t proxies = self->limits->proxies;
    operation.id =
        (uint16_t)(roll_one_in(self, 16)
                       ? (roll_one_in(self, 2) ? proxies - 1 : generate_random_index(self, proxies))
                       : generate_random_index(self, COMMON_ID_COUNT));
    if (other && operation.kind != CC_INSERT)
        operation.id = (uint16_t)cc_operation_get_id(other, generate_random_index(self, other->count));
    const cc_operation *near = roll_one_in(self, 6)   ? nullptr
                               : roll_one_in(self, 2) ? other
                                                      : pick_operation_with_box(self);
    generate_axis(self, &operation, near, false);
    generate_axis(self, &operation, near, true);
    generate_mask(self, &operation);
    if (roll_one_in(self, 12))
        generate_batch(self, &operation);
    return operation;
}

// Inserts the maximum number of proxies on a square grid, spaced so that few of them overlap.
static cc_operation generate_full_pool(const mutator *self) {
    const uint32_t proxies = self->limits->proxies;
    cc_operation operation = {.kind = CC_INSERT, .count = proxies, .across = (uint16_t)ceil(sqrt(proxies))};
    const float cells = pick_integer_between(self, 0, 3);
    for (uint32_t vertical = 0; vertical < 2; vertical++) {
        const axis along = get_axis(self, vertical);
        const extent first = clamp_extent(
            self, along, (extent){generate_random_float(self, 0, along.cell - 1), MAX(cells * along.cell, 1)},
            true);
        const float max_spacing = (along.high - first.start - first.size) / (float)operation.across;
        *(vertical ? &operation.y : &operation.x) = first.start;
        *(vertical ? &operation.h : &operation.w) = first.size;
        *(vertical ? &operation.dy : &operation.dx) = floorf(MIN(max_spacing, MAX(first.size, along.cell)));
    }
    generate_mask(self, &operation);
    return operation;
}

static void insert_operation(const mutator *self, uint32_t index, cc_operation operation) {
    cc_sequence *sequence = self->sequence;
    if (sequence->count == CC_MAX_GENERATED_OPERATIONS)
        return;
    cc_operation *slot = sequence->operations + index;
    memmove(slot + 1, slot, (sequence->count++ - index) * sizeof *slot);
    *slot = operation;
}

static void remove_operation(cc_sequence *sequence, uint32_t index) {
    cc_operation *slot = sequence->operations + index;
    memmove(slot, slot + 1, (--sequence->count - index) * sizeof *slot);
}

static void generate_cell_size(const mutator *self) {
    static const int32_t sizes[] = {16, 16, 16, 8, 8, 32, 64, 1, 10, 24, 100};
    cc_sequence *sequence = self->sequence;
    sequence->cell_w =
        self->limits->cell ? self->limits->cell : sizes[generate_random_index(self, G_N_ELEMENTS(sizes))];
    sequence->cell_h = self->limits->cell || !roll_one_in(self, 4)
                           ? sequence->cell_w
                           : sizes[generate_random_index(self, G_N_ELEMENTS(sizes))];
}

static mutator make_mutator(cc_sequence *sequence, const cc_rule *rule, cc_random *random) {
    return (mutator){sequence, rule, &rule->proxy_limits, random,
                     cc_random_draw_below(random, HUGE_ONE_IN) == 0};
}

void cc_sequence_generate(cc_sequence *sequence, const cc_rule *rule, cc_random *random) {
    const mutator self = make_mutator(sequence, rule, random);
    sequence->count = 0;
    generate_cell_size(&self);
    for (uint32_t fills = roll_one_in(&self, FULL_ONE_IN) ? 1 + generate_random_index(&self, 2) : 0; fills;
         fills--)
        insert_operation(&self, sequence->count, generate_full_pool(&self));
    for (uint32_t remaining = 2 + generate_random_index(&self, roll_one_in(&self, 8) ? 40 : 12); remaining;
         remaining--)
        insert_operation(&self, sequence->count, generate_operation(&self));
    cc_sequence_normalize(sequence, rule);
}

static void mutate_operation(const mutator *self, cc_operation *operation) {
    const cc_operation original = *operation;
    switch (generate_random_index(self, 8)) {
    case 0:
        operation->id = (uint16_t)generate_random_index(self, COMMON_ID_COUNT);
        break;
    case 1:
        generate_mask(self, operation);
        break;
    case 2:
        generate_batch(self, operation);
        break;
    case 3:
        generate_axis(self, operation, nullptr, roll_one_in(self, 2));
        break;
    default: {
        const cc_operation *near = roll_one_in(self, 2) ? &original : pick_operation_with_box(self);
        generate_axis(self, operation, near, roll_one_in(self, 2));
    }
    }
}

static void apply_mutation(const mutator *self) {
    cc_sequence *sequence = self->sequence;
    const uint32_t index = generate_random_index(self, sequence->count);
    const uint32_t insertion_index = generate_random_index(self, sequence->count + 1);
    const uint32_t choice = sequence->count ? generate_random_index(self, 16) : 0;
    if (choice < 6)
        insert_operation(self, insertion_index, generate_operation(self));
    else if (choice < 7)
        generate_cell_size(self);
    else if (choice < 10 || sequence->operations[index].count > CC_MAX_BATCH_SIZE)
        remove_operation(sequence, index);
    else if (choice < 11)
        insert_operation(self, insertion_index, sequence->operations[index]);
    else
        mutate_operation(self, &sequence->operations[index]);
}

void cc_sequence_mutate(cc_sequence *sequence, const cc_rule *rule, cc_random *random) {
    const mutator self = make_mutator(sequence, rule, random);
    // Engines keep full-pool cases for their coverage, but those are slow to check: usually remove the batch.
    for (uint32_t i = roll_one_in(&self, 16) ? 0 : sequence->count; i > 0; i--)
        if (sequence->operations[i - 1].count > CC_MAX_BATCH_SIZE)
            remove_operation(sequence, i - 1);
    for (uint32_t edits = 1 + generate_random_index(&self, 3); edits; edits--)
        apply_mutation(&self);
    cc_sequence_normalize(sequence, rule);
}
