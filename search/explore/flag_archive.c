// Classifies the bytes of a rule's state as persistent or volatile, and schedules bursts among their values.
#include "search/explore/flag_archive.h"

constexpr uint32_t MAX_CHANGED_BYTES = 8192; // maximum number of changed bytes per snapshot
constexpr uint32_t MAX_VARIABLES = 1 << 16;
constexpr uint32_t MAX_FEATURES = 1 << 13;
constexpr uint32_t MAX_COMBINATIONS = 256;
constexpr uint32_t TRAINING_BURSTS = 256; // bursts observed before the first state is accepted
constexpr uint32_t MIN_SAMPLES = 8;       // a variable with fewer samples is assumed persistent
constexpr uint32_t SAMPLES_PER_FLAG_FLIP = 16;
constexpr uint32_t BURSTS_PER_SLICE = 32; // bursts run from one feature before the next is scheduled
constexpr uint32_t IDLE_BURST_WEIGHT = 4;
constexpr uint32_t CELL_BYTES = 64;          // estimated bytes per entry of `cells`, including the hash table
constexpr uint32_t COMBINATION_VARIABLE = 0; // index of the pseudo-variable that owns the combinations

// One byte of the state that some snapshot has changed.
typedef struct variable {
    uint32_t sample_count;   // number of bursts that began with the byte at a non-initial value
    uint32_t change_count;   // number of sampled bursts that changed the byte
    bool is_reversible;      // a sampled burst restored the initial value
    uint32_t flip_counts[8]; // by bit: the bursts that flipped the bit, out of the `compared_count`
                             // sampled bursts that ended with a non-initial value
    uint32_t compared_count;
    uint8_t observed_ones, observed_zeros; // masks of the bits observed as 1 and as 0
    uint8_t volatile_bits;                 // bits excluded from the byte's features
    uint64_t last_changed;                 // index of the last burst that ended with a non-initial value
    uint64_t spent_bursts;                 // number of bursts run from the byte's features
} variable;

// A value of a variable, and the states that have it.
typedef struct feature {
    uint32_t variable_index;
    uint8_t volatile_bits; // the variable's mask at creation; a change invalidates the feature
    uint32_t idle_bursts;  // number of bursts run from this feature since a state was last added
    GArray *state_ids;     // uint32_t ids of the feature's states, oldest first
} feature;

typedef struct change_list {
    uint32_t count;
    cc_changed_byte bytes[MAX_CHANGED_BYTES];
} change_list;

struct cc_flag_archive {
    const cc_snapshots *snapshots;
    GArray *variables, *features;
    GHashTable *variable_indices; // byte id -> index + 1
    GHashTable *feature_indices;  // feature key -> index + 1
    GHashTable *cells;            // hash of a feature and a position -> progress of its best state + 1
    GArray *reversible_indices;   // uint32_t indices of the variables whose initial value is also a feature
    uint64_t burst_count, id_count;
    uint32_t combination_count;
    uint32_t scheduled_feature, slice_bursts;
    change_list before, after;
    uint32_t after_variables[MAX_CHANGED_BYTES]; // variable index of each byte of `after`
};

cc_flag_archive *cc_flag_archive_new(const cc_snapshots *snapshots) {
    cc_flag_archive *self = g_new0(cc_flag_archive, 1);
    self->snapshots = snapshots;
    self->variables = g_array_new(false, true, sizeof(variable));
    g_array_set_size(self->variables, COMBINATION_VARIABLE + 1);
    self->features = g_array_new(false, false, sizeof(feature));
    self->reversible_indices = g_array_new(false, false, sizeof(uint32_t));
    self->variable_indices = g_hash_table_new(nullptr, nullptr);
    self->feature_indices = g_hash_table_new(nullptr, nullptr);
    self->cells = g_hash_table_new(nullptr, nullptr);
    return self;
}

static uint64_t combine_hash(uint64_t a, uint64_t b) {
    cc_random mixer = {a};
    mixer.state = cc_random_next(&mixer) + b;
    return cc_random_next(&mixer);
}

static variable *get_variable(const cc_flag_archive *self, uint32_t index) {
    return &g_array_index(self->variables, variable, index);
}

// Returns the variable index of `byte_id`, adding the variable if it is new. Returns COMBINATION_VARIABLE if
// it is new and the table is full.
static uint32_t intern_variable(cc_flag_archive *self, uint64_t byte_id) {
    void *key = (void *)combine_hash(byte_id, 0);
    const uint32_t stored = GPOINTER_TO_UINT(g_hash_table_lookup(self->variable_indices, key));
    if (stored || self->variables->len == MAX_VARIABLES)
        return stored ? stored - 1 : COMBINATION_VARIABLE;
    g_array_set_size(self->variables, self->variables->len + 1);
    g_hash_table_insert(self->variable_indices, key, GUINT_TO_POINTER(self->variables->len));
    return self->variables->len - 1;
}

// Returns the mask of volatile bits in `byte`. A volatile byte may still contain a persistent flag: a bit
// that has had both values and almost never flips.
static uint8_t compute_volatile_bits(const variable *byte) {
    if (byte->sample_count < MIN_SAMPLES || byte->change_count < byte->sample_count / 3)
        return 0;
    uint32_t bits = ~(uint32_t)(byte->observed_ones & byte->observed_zeros);
    for (uint32_t bit = 0; bit < 8; bit++)
        bits |= (uint32_t)(byte->flip_counts[bit] >= byte->compared_count / SAMPLES_PER_FLAG_FLIP) << bit;
    return (uint8_t)bits;
}

// Updates a byte's statistics from its values `before` and `after` a burst. `after` is nullptr if the burst
// restored the byte's initial value.
static void add_sample(cc_flag_archive *self, const cc_changed_byte *before, const cc_changed_byte *after) {
    const uint32_t index = intern_variable(self, before->id);
    if (index == COMBINATION_VARIABLE)
        return;
    variable *byte = get_variable(self, index);
    byte->sample_count++;
    byte->change_count += !after || after->value != before->value;
    if (after) {
        byte->compared_count++;
        byte->observed_ones |= before->value | after->value;
        byte->observed_zeros |= (uint8_t)~(before->value & after->value);
        for (uint32_t flips = before->value ^ after->value; flips; flips &= flips - 1)
            byte->flip_counts[__builtin_ctz(flips)]++;
    }
    byte->volatile_bits = compute_volatile_bits(byte);
    if (!after && !byte->is_reversible) {
        byte->is_reversible = true;
        g_array_append_val(self->reversible_indices, index);
    }
}

void cc_flag_archive_observe_burst(cc_flag_archive *archive, const uint64_t *before, uint32_t before_words,
                                   const uint64_t *after, uint32_t after_words) {
    change_list *old_changes = &archive->before;
    change_list *new_changes = &archive->after;
    old_changes->count = cc_snapshot_list_changes(archive->snapshots, before, before_words,
                                                  old_changes->bytes, MAX_CHANGED_BYTES);
    new_changes->count = cc_snapshot_list_changes(archive->snapshots, after, after_words, new_changes->bytes,
                                                  MAX_CHANGED_BYTES);
    archive->burst_count++;
    for (uint32_t i = 0, k = 0; i < old_changes->count; i++) { // both lists are sorted by id
        while (k < new_changes->count && new_changes->bytes[k].id < old_changes->bytes[i].id)
            k++;
        const bool is_still_changed =
            k < new_changes->count && new_changes->bytes[k].id == old_changes->bytes[i].id;
        add_sample(archive, &old_changes->bytes[i], is_still_changed ? &new_changes->bytes[k] : nullptr);
    }
    for (uint32_t i = 0; i < new_changes->count; i++) {
        archive->after_variables[i] = intern_variable(archive, new_changes->bytes[i].id);
        get_variable(archive, archive->after_variables[i])->last_changed = archive->burst_count;
    }
}

// Returns the feature, adding it if it is new. Returns nullptr if it is new and the feature limit is reached.
static feature *intern_feature(cc_flag_archive *self, uint32_t variable_index, uint64_t key) {
    const uint32_t stored = GPOINTER_TO_UINT(g_hash_table_lookup(self->feature_indices, (void *)key));
    if (stored)
        return &g_array_index(self->features, feature, stored - 1);
    const bool is_combination = variable_index == COMBINATION_VARIABLE;
    // Variables with a high burst count, such as slow timers, must not use the capacity reserved for new
    // variables.
    const bool is_established = get_variable(self, variable_index)->spent_bursts > 0;
    if (self->features->len >= (is_established ? MAX_FEATURES / 2 : MAX_FEATURES) ||
        (is_combination && self->combination_count == MAX_COMBINATIONS))
        return nullptr;
    self->combination_count += is_combination;
    const feature added = {.variable_index = variable_index,
                           .volatile_bits = get_variable(self, variable_index)->volatile_bits,
                           .state_ids = g_array_new(false, false, sizeof(uint32_t))};
    g_array_append_val(self->features, added);
    g_hash_table_insert(self->feature_indices, (void *)key, GUINT_TO_POINTER(self->features->len));
    return &g_array_index(self->features, feature, self->features->len - 1);
}

typedef struct offer {
    uint64_t position_key;
    uint32_t id;
    uint32_t progress; // the number of irreversible variables that the state has changed
} offer;

static bool offer_to_feature(cc_flag_archive *self, const offer *state, uint32_t variable_index,
                             uint64_t value) {
    const uint64_t feature_key = combine_hash(
        (uint64_t)variable_index << 8 | get_variable(self, variable_index)->volatile_bits, value);
    void *cell_key = (void *)combine_hash(feature_key, state->position_key);
    if (GPOINTER_TO_UINT(g_hash_table_lookup(self->cells, cell_key)) > state->progress)
        return false;
    feature *owner = intern_feature(self, variable_index, feature_key);
    if (!owner)
        return false;
    g_hash_table_insert(self->cells, cell_key, GUINT_TO_POINTER(state->progress + 1));
    g_array_append_val(owner->state_ids, state->id);
    owner->idle_bursts = 0;
    self->id_count++;
    return true;
}

static bool is_feature_variable(const cc_flag_archive *self, uint32_t index) {
    return index != COMBINATION_VARIABLE && get_variable(self, index)->volatile_bits != UINT8_MAX;
}

// Returns the persistent bits of changed byte `i` of the last `after` snapshot.
static uint32_t get_feature_value(const cc_flag_archive *self, uint32_t i) {
    return self->after.bytes[i].value &
           ~(uint32_t)get_variable(self, self->after_variables[i])->volatile_bits;
}

bool cc_flag_archive_offer_state(cc_flag_archive *archive, uint64_t position_key, uint32_t id) {
    constexpr uint64_t initial_value = UINT8_MAX + 1; // distinct from every changed value
    if (archive->burst_count < TRAINING_BURSTS)
        return false;
    offer state = {.position_key = position_key, .id = id};
    uint64_t combination = 0;
    for (uint32_t i = 0; i < archive->after.count; i++) {
        const uint32_t index = archive->after_variables[i];
        if (is_feature_variable(archive, index)) {
            const variable *byte = get_variable(archive, index);
            state.progress += !byte->is_reversible && !byte->volatile_bits;
            combination = combine_hash(combination, (uint64_t)index << 8 | get_feature_value(archive, i));
        }
    }
    bool is_novel = combination && offer_to_feature(archive, &state, COMBINATION_VARIABLE, combination);
    for (uint32_t i = 0; i < archive->after.count; i++)
        if (is_feature_variable(archive, archive->after_variables[i]))
            is_novel |=
                offer_to_feature(archive, &state, archive->after_variables[i], get_feature_value(archive, i));
    for (uint32_t i = 0; i < archive->reversible_indices->len; i++) {
        const uint32_t index = g_array_index(archive->reversible_indices, uint32_t, i);
        const variable *byte = get_variable(archive, index);
        if (!byte->volatile_bits && byte->last_changed != archive->burst_count)
            is_novel |= offer_to_feature(archive, &state, index, initial_value);
    }
    return is_novel;
}

// Schedules the next feature. Distributes bursts about evenly among the persistent variables, and within a
// variable prioritizes features with recently added states. Returns false if no persistent variable has a
// feature.
static bool schedule_feature(cc_flag_archive *self) {
    uint64_t min_cost = UINT64_MAX;
    for (uint32_t i = 0; i < self->features->len; i++) {
        const feature *candidate = &g_array_index(self->features, feature, i);
        const variable *owner = get_variable(self, candidate->variable_index);
        const uint64_t cost = owner->spent_bursts + (uint64_t)IDLE_BURST_WEIGHT * candidate->idle_bursts;
        if (candidate->volatile_bits == owner->volatile_bits && cost <= min_cost) {
            min_cost = cost;
            self->scheduled_feature = i;
        }
    }
    self->slice_bursts = BURSTS_PER_SLICE;
    return min_cost != UINT64_MAX;
}

bool cc_flag_archive_select_state(cc_flag_archive *archive, cc_random *random, uint32_t *id) {
    if (!archive->slice_bursts && !schedule_feature(archive)) {
        archive->slice_bursts = 0;
        return false;
    }
    archive->slice_bursts--;
    feature *scheduled = &g_array_index(archive->features, feature, archive->scheduled_feature);
    scheduled->idle_bursts++;
    get_variable(archive, scheduled->variable_index)->spent_bursts++;
    // Samples from the newest 2^k states for a random k, because new states are on the frontier.
    const uint32_t count = scheduled->state_ids->len;
    const uint32_t scale = cc_random_draw_below(random, g_bit_storage(count) + 1);
    const uint32_t age = cc_random_draw_below(random, (uint32_t)MIN(count, UINT64_C(2) << scale));
    *id = g_array_index(scheduled->state_ids, uint32_t, count - 1 - age);
    return true;
}

uint64_t cc_flag_archive_count_bytes(const cc_flag_archive *archive) {
    return archive->id_count * CELL_BYTES;
}
