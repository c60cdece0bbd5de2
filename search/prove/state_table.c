// The shared state table of a proof. Entries are never removed, so its linked lists are lock-free.
#include "search/prove/state_table.h"

#include "sim/process/workers.h"

#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), BUCKET_BITS = 20 };

// Header of a stored state. The cc_proof_state follows it in memory.
typedef struct entry {
    cc_table_offset next, next_pending;
    cc_map_set known;              // maps on which the state was reached in earlier rounds
    _Atomic cc_map_set arrived;    // maps first reached in this round
    _Atomic cc_table_offset links; // parent links of this round
    uint32_t first_visit;          // index of the state's first visit; 0 until the state is visited
    _Atomic uint64_t order;        // smallest (parent visit, successor index) of this round
} entry;

typedef struct parent_link {
    cc_table_offset next;
    uint32_t visit;
} parent_link;

typedef struct violation_link {
    cc_table_offset next;
    cc_violation violation;
} violation_link;

typedef struct tables {
    _Atomic uint64_t used; // allocated size, in words
    _Atomic bool full;
    alignas(64) _Atomic cc_table_offset pending, violations;
    uint32_t visit_count;
    _Atomic uint32_t max_cycles;
    atomic_flag violations_lock;
    cc_alarm_groups alarms;
    _Atomic cc_table_offset buckets[1 << BUCKET_BITS];
    uint64_t words[];
} tables;

struct cc_state_table {
    cc_mdd *mdd;
    tables *shared;
    cc_visit *visits;
    uint32_t max_words, max_visits;
};

static size_t get_tables_size(const cc_state_table *self) {
    return sizeof(tables) + (size_t)self->max_words * WORD_BYTES;
}

cc_state_table *cc_state_table_new(cc_mdd *mdd, size_t size, GError **error) {
    g_autoptr(cc_state_table) self = g_new0(cc_state_table, 1);
    self->mdd = mdd;
    self->max_words = (uint32_t)MIN(size / 5 * 4 / WORD_BYTES, INT32_MAX);
    self->max_visits = (uint32_t)MIN(size / 5 / sizeof(cc_visit), INT32_MAX);
    self->shared = cc_shared_pages_new(get_tables_size(self), error);
    self->visits = self->shared ? cc_shared_pages_new(self->max_visits * sizeof(cc_visit), error) : nullptr;
    if (!self->visits)
        return nullptr;
    self->shared->used = 1;
    return g_steal_pointer(&self);
}

void cc_state_table_free(cc_state_table *table) {
    if (!table)
        return;
    cc_pages_free(table->shared, get_tables_size(table));
    cc_pages_free(table->visits, table->max_visits * sizeof(cc_visit));
    g_free(table);
}

bool cc_state_table_is_full(const cc_state_table *table) {
    return table->shared->full;
}

static void *get_pointer(const cc_state_table *self, cc_table_offset offset) {
    return &self->shared->words[offset];
}

static cc_table_offset allocate_words(cc_state_table *self, size_t size) {
    const size_t words = (size + WORD_BYTES - 1) / WORD_BYTES;
    const uint64_t first = atomic_fetch_add(&self->shared->used, words);
    if (first + words <= self->max_words)
        return (cc_table_offset)first;
    self->shared->full = true;
    return 0;
}

static const cc_proof_state *get_entry_state(const entry *item) {
    return (const cc_proof_state *)(item + 1);
}

static cc_table_offset intern_state(cc_state_table *self, const cc_proof_state *state) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < state->key_words; i++)
        hash = (hash ^ state->data[i] ^ hash >> 32) * 0x9E3779B97F4A7C15u;
    _Atomic cc_table_offset *bucket = &self->shared->buckets[hash >> (64 - BUCKET_BITS)];
    cc_table_offset first = *bucket;
    cc_table_offset created = 0;
    do {
        for (cc_table_offset other = first; other; other = ((entry *)get_pointer(self, other))->next)
            if (cc_proof_state_equals(state, get_entry_state(get_pointer(self, other))))
                return other;
        if (!created)
            created = allocate_words(self, sizeof(entry) + cc_proof_state_get_size(state));
        if (!created)
            return 0;
        entry *item = get_pointer(self, created);
        item->next = first;
        item->order = UINT64_MAX;
        memcpy(item + 1, state, cc_proof_state_get_size(state));
    } while (!atomic_compare_exchange_weak(bucket, &first, created));
    return created;
}

void cc_state_table_add_successor(cc_state_table *table, uint32_t visit, uint32_t successor_index,
                                  const cc_proof_state *state, cc_map_set maps) {
    const cc_table_offset offset = intern_state(table, state);
    entry *item = get_pointer(table, offset);
    maps = offset ? cc_mdd_subtract(table->mdd, maps, item->known) : CC_NO_MAPS;
    if (maps == CC_NO_MAPS)
        return;
    const cc_table_offset link = allocate_words(table, sizeof(parent_link));
    if (!link)
        return;
    const cc_table_offset other_links = atomic_exchange(&item->links, link);
    *(parent_link *)get_pointer(table, link) = (parent_link){other_links, visit};
    if (!other_links)
        item->next_pending = atomic_exchange(&table->shared->pending, offset);
    cc_map_set arrived = item->arrived;
    while (!atomic_compare_exchange_weak(&item->arrived, &arrived, cc_mdd_union(table->mdd, arrived, maps))) {
    }
    const uint64_t order = (uint64_t)visit << 32 | successor_index;
    uint64_t lowest = item->order;
    while (order < lowest && !atomic_compare_exchange_weak(&item->order, &lowest, order)) {
    }
}

// If `alarm` is null, `violation` is a worst-frame candidate.
static void add_violation(cc_state_table *self, cc_violation violation, const cc_alarm *alarm) {
    tables *shared = self->shared;
    const cc_table_offset offset = allocate_words(self, sizeof(violation_link));
    if (!offset)
        return;
    while (atomic_flag_test_and_set(&shared->violations_lock))
        g_thread_yield();
    violation.group = alarm ? cc_alarm_groups_insert(&shared->alarms, alarm) : CC_WORST_FRAME_GROUP;
    shared->max_cycles = MAX(shared->max_cycles, violation.cycles);
    *(violation_link *)get_pointer(self, offset) = (violation_link){shared->violations, violation};
    shared->violations = offset;
    atomic_flag_clear(&shared->violations_lock);
}

void cc_state_table_add_alarm(cc_state_table *table, uint32_t visit, const cc_alarm *alarm, cc_map_set maps) {
    add_violation(table, (cc_violation){.visit = visit, .maps = maps}, alarm);
}

void cc_state_table_add_cost(cc_state_table *table, uint32_t visit, uint32_t cycles, cc_map_set maps) {
    if (cycles >= table->shared->max_cycles)
        add_violation(table, (cc_violation){.visit = visit, .maps = maps, .cycles = cycles}, nullptr);
}

static void add_visit(cc_state_table *self, cc_visit visit) {
    if (self->shared->visit_count == self->max_visits)
        self->shared->full = true;
    else
        self->visits[self->shared->visit_count++] = visit;
}

void cc_state_table_add_start(cc_state_table *table, int32_t x, int32_t y) {
    add_visit(table, (cc_visit){.maps = CC_ALL_MAPS, .x = x, .y = y});
}

static int compare_entry_order(const void *a, const void *b) {
    const uint64_t first = (*(const entry *const *)a)->order;
    const uint64_t second = (*(const entry *const *)b)->order;
    return (first > second) - (first < second);
}

void cc_state_table_end_round(cc_state_table *table, uint32_t frames, bool follow) {
    tables *shared = table->shared;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (cc_table_offset offset = atomic_exchange(&shared->pending, 0); offset;
         offset = ((entry *)get_pointer(table, offset))->next_pending)
        g_ptr_array_add(pending, get_pointer(table, offset));
    g_ptr_array_sort(pending, compare_entry_order);
    for (uint32_t i = 0; i < pending->len; i++) {
        entry *item = pending->pdata[i];
        const cc_body_rect rect = cc_proof_state_get_rect(get_entry_state(item));
        if (follow && !item->first_visit)
            item->first_visit = shared->visit_count;
        if (follow)
            add_visit(table, (cc_visit){(cc_table_offset)((uint64_t *)item - shared->words), item->arrived,
                                        item->links, frames, rect.foot_x, rect.box.bottom});
        item->known = cc_mdd_union(table->mdd, item->known, item->arrived);
        item->arrived = CC_NO_MAPS;
        item->links = 0;
        item->order = UINT64_MAX;
    }
}

uint32_t cc_state_table_count_visits(const cc_state_table *table) {
    return table->shared->visit_count;
}

const cc_visit *cc_state_table_get_visit(const cc_state_table *table, uint32_t index) {
    return &table->visits[index];
}

const cc_proof_state *cc_state_table_get_state(const cc_state_table *table, const cc_visit *visit) {
    return get_entry_state(get_pointer(table, visit->entry));
}

bool cc_state_table_is_first_visit(const cc_state_table *table, uint32_t index) {
    const cc_table_offset offset = table->visits[index].entry;
    return offset && ((const entry *)get_pointer(table, offset))->first_visit == index;
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

GArray *cc_state_table_list_parents(const cc_state_table *table, const cc_visit *visit) {
    GArray *parents = g_array_new(false, false, sizeof(uint32_t));
    for (cc_table_offset offset = visit->links; offset;
         offset = ((const parent_link *)get_pointer(table, offset))->next)
        g_array_append_val(parents, ((const parent_link *)get_pointer(table, offset))->visit);
    g_array_sort(parents, compare_indices);
    return parents;
}

typedef struct ranking {
    const cc_alarm_groups *alarms;
    uint32_t first_visits[CC_WORST_FRAME_GROUP + 1];
} ranking;

static int compare_violations(const void *a, const void *b, void *context) {
    const cc_violation *x = a;
    const cc_violation *y = b;
    const ranking *ranks = context;
    if (x->group == y->group)
        return compare_indices(&x->visit, &y->visit);
    if (x->group == CC_WORST_FRAME_GROUP || y->group == CC_WORST_FRAME_GROUP)
        return compare_indices(&x->group, &y->group);
    const cc_alarm *groups = ranks->alarms->alarms;
    int order = compare_indices(&ranks->first_visits[x->group], &ranks->first_visits[y->group]);
    order = order ? order : (int)groups[x->group].property - (int)groups[y->group].property;
    return order ? order : strcmp(groups[x->group].signature, groups[y->group].signature);
}

GArray *cc_state_table_list_violations(const cc_state_table *table, uint32_t end) {
    GArray *violations = g_array_new(false, false, sizeof(cc_violation));
    ranking ranks = {.alarms = &table->shared->alarms};
    memset(ranks.first_visits, 0xFF, sizeof ranks.first_visits);
    for (cc_table_offset offset = table->shared->violations; offset;
         offset = ((const violation_link *)get_pointer(table, offset))->next) {
        const cc_violation *violation = &((const violation_link *)get_pointer(table, offset))->violation;
        if (violation->visit < end && (!violation->cycles || violation->cycles == table->shared->max_cycles))
            g_array_append_val(violations, *violation);
        ranks.first_visits[violation->group] = MIN(ranks.first_visits[violation->group], violation->visit);
    }
    g_array_sort_with_data(violations, compare_violations, &ranks);
    return violations;
}

const cc_alarm *cc_state_table_get_group(const cc_state_table *table, uint32_t group) {
    return &table->shared->alarms.alarms[group];
}
