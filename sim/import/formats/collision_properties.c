// The vocabulary of collision names and properties.
#include "sim/import/formats/collision_properties.h"

#include "sim/level/level.h"

#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

typedef struct normalized_name {
    char text[CC_MAX_NAME_BYTES + 1];
} normalized_name;

// Returns the letters and digits of `name` in lower case.
static normalized_name normalize_name(const char *name) {
    normalized_name result;
    size_t length = 0;
    for (size_t i = 0; name && i < CC_MAX_NAME_BYTES && name[i]; i++)
        if (g_ascii_isalnum(name[i]) || name[i] & 0x80)
            result.text[length++] = g_ascii_tolower(name[i]);
    result.text[length] = 0;
    return result;
}

static void remove_suffix(normalized_name *name, const char *suffix) {
    if (g_str_has_suffix(name->text, suffix))
        name->text[strlen(name->text) - strlen(suffix)] = 0;
}

// Normalizes `name` and removes a trailing number, "layer" and plural "s": "Walls layer 2" gives "wall".
static normalized_name get_name_stem(const char *name) {
    normalized_name stem = normalize_name(name);
    for (size_t length = strlen(stem.text); length && g_ascii_isdigit(stem.text[length - 1]);)
        stem.text[--length] = 0;
    remove_suffix(&stem, "layer");
    remove_suffix(&stem, "s");
    return stem;
}

bool cc_names_match(const char *a, const char *b) {
    const normalized_name first = normalize_name(a);
    const normalized_name second = normalize_name(b);
    return *first.text ? g_str_equal(first.text, second.text) : *a && g_str_equal(a, b);
}

// Returns the kind other than solid that `stem` names, or 0.
static uint8_t classify_stem(const char *stem) {
    if (g_strv_contains(NAMES("oneway", "onewayplatform", "jumpthrough", "jumpthru", "semisolid"), stem))
        return CC_ONE_WAY;
    if (g_strv_contains(NAMES("ladder", "climbable"), stem))
        return CC_LADDER;
    if (g_strv_contains(NAMES("hazard", "damage", "spike", "lava"), stem))
        return CC_HAZARD;
    return g_str_equal(stem, "goal") ? CC_GOAL : 0;
}

static bool is_solid_stem(const char *stem) {
    return g_strv_contains(NAMES("solid", "wall", "block", "blocked", "obstacle"), stem);
}

static bool is_collision_stem(const char *stem) {
    return g_strv_contains(NAMES("collision", "collider", "collide", "collidable"), stem);
}

uint8_t cc_classify_name(const char *name) {
    const normalized_name stem = get_name_stem(name);
    return is_solid_stem(stem.text) || is_collision_stem(stem.text) ? CC_BLOCKS : classify_stem(stem.text);
}

// Reads the next word of `*cursor` in the singular, splitting at non-letters and at camelCase boundaries.
// Returns false at the end of the text.
static bool read_word(const char **cursor, normalized_name *word) {
    const char *c = *cursor;
    while (*c && !g_ascii_isalpha(*c))
        c++;
    size_t length = 0;
    while (g_ascii_isalpha(*c) && length < CC_MAX_NAME_BYTES &&
           !(length && g_ascii_isupper(*c) && g_ascii_islower(c[-1])))
        word->text[length++] = g_ascii_tolower(*c++);
    word->text[length] = 0;
    remove_suffix(word, "s");
    *cursor = c;
    return length > 0;
}

static bool has_word(const char *name, const char *const *words) {
    normalized_name word;
    for (const char *cursor = name ? name : ""; read_word(&cursor, &word);)
        if (g_strv_contains(words, word.text))
            return true;
    return false;
}

static bool is_negation(const char *word) {
    return g_strv_contains(NAMES("no", "non", "not", "without"), word) || g_str_has_prefix(word, "nocolli") ||
           g_str_has_prefix(word, "noncolli") || g_str_has_prefix(word, "notcolli") ||
           g_str_has_prefix(word, "withoutcolli");
}

// Returns true if `word` does not affect the kind that a name states.
static bool is_filler(const char *word) {
    return g_strv_contains(NAMES("layer", "tile", "object", "shape", "area", "zone", "map", "mask", "left",
                                 "right", "up", "down"),
                           word);
}

static bool is_collision_word(const char *word) {
    return strstr(word, "collid") || strstr(word, "collis");
}

static uint8_t guess_word_kind(const char *word) {
    const char *const *obstacles =
        NAMES("platform", "border", "boundary", "boundarie", "bound", "barrier", "blocker", "blocking",
              "impassable", "unwalkable", "hitbox", "slope");
    return g_strv_contains(obstacles, word) ? CC_BLOCKS : cc_classify_name(word);
}

static bool mentions_one_way(const char *name) {
    const normalized_name joined = normalize_name(name);
    return strstr(joined.text, "oneway") || strstr(joined.text, "jumpthr") ||
           strstr(joined.text, "semisolid");
}

// Returns true if `name` has a negation, or a word that places it outside the playfield.
static bool is_excluded_name(const char *name) {
    normalized_name word;
    for (const char *cursor = name ? name : ""; read_word(&cursor, &word);)
        if (is_negation(word.text) || g_strv_contains(NAMES("camera", "background", "bg"), word.text))
            return true;
    return false;
}

bool cc_is_non_solid_name(const char *name) {
    return has_word(name, NAMES("water", "liquid", "camera", "trigger", "sensor", "enemy", "enemie", "npc",
                                "bullet", "projectile", "coin", "pickup"));
}

uint8_t cc_classify_qualified_name(const char *name) {
    normalized_name stem = {};
    normalized_name word;
    for (const char *cursor = name ? name : ""; read_word(&cursor, &word);) {
        for (const char *const *suffix = NAMES("collision", "collider"); *suffix; suffix++)
            remove_suffix(&word, *suffix);
        remove_suffix(&word, "s");
        if (!is_filler(word.text))
            g_strlcat(stem.text, word.text, sizeof stem.text);
    }
    return classify_stem(stem.text);
}

// The last significant word of `name` determines the kind, so "SecretWall" is collision-like and "Wall
// shadows" is not. "Collision" determines it only if no other word does.
uint8_t cc_guess_kind(const char *name) {
    if (is_excluded_name(name))
        return 0;
    uint8_t last_kind = 0;
    bool names_collision = false;
    normalized_name word;
    for (const char *cursor = name ? name : ""; read_word(&cursor, &word);) {
        names_collision |= is_collision_word(word.text) || g_str_equal(word.text, "solid");
        if (!is_filler(word.text) && !is_collision_word(word.text))
            last_kind = guess_word_kind(word.text);
    }
    if (mentions_one_way(name))
        return CC_ONE_WAY;
    return last_kind && last_kind != CC_GOAL ? last_kind : names_collision ? CC_BLOCKS : 0;
}

// Like cc_guess_kind, but returns 0 for a property that describes behaviour, such as "turnAtWalls": one that
// starts with an unrelated word and does not mention collision.
static uint8_t guess_property_kind(const char *name) {
    const char *const *modifiers = NAMES("i", "ha", // "is" and "has" after read_word removes the "s"
                                         "invisible", "hidden", "secret", "moving", "static", "breakable");
    const normalized_name joined = normalize_name(name);
    normalized_name word;
    const char *cursor = name ? name : "";
    while (read_word(&cursor, &word))
        if (!is_filler(word.text) && !g_strv_contains(modifiers, word.text))
            break;
    return guess_word_kind(word.text) || is_collision_word(joined.text) || mentions_one_way(name) ||
                   has_word(name, NAMES("solid"))
               ? cc_guess_kind(name)
               : 0;
}

// Like cc_guess_kind, but any word counts, as in "Walls Top", unless another word marks the layer as art.
static uint8_t guess_layer_kind(const char *name) {
    uint8_t kind = cc_guess_kind(name);
    if (kind || is_excluded_name(name) ||
        has_word(name, NAMES("shadow", "shading", "light", "glow", "art", "deco", "decor", "decoration",
                             "decal", "detail")))
        return kind;
    normalized_name word;
    for (const char *cursor = name ? name : ""; !kind && read_word(&cursor, &word);) {
        kind = guess_word_kind(word.text) & (uint8_t)~CC_GOAL;
        if (g_str_has_suffix(word.text, "wall") || g_str_has_prefix(word.text, "walls") ||
            strstr(word.text, "platform") || strstr(word.text, "obstacle"))
            kind = g_str_equal(word.text, "platformer") ? 0 : CC_BLOCKS;
    }
    return kind;
}

static void set_kind(cc_collision_properties *properties, uint8_t kind) {
    if (!properties->kind)
        properties->kind = kind & (uint8_t)~properties->denied_kinds;
}

static void set_unrecognized(cc_collision_properties *properties, const char *name, uint8_t guessed_kind) {
    if (properties->unrecognized || !guessed_kind)
        return;
    properties->unrecognized = name;
    properties->guessed_kind = guessed_kind;
}

static void set_flag(cc_collision_properties *properties, const char *property, bool collides,
                     uint8_t priority) {
    if (priority <= properties->priority)
        return;
    properties->flag = collides ? CC_COLLISION_ON : CC_COLLISION_OFF;
    properties->property = property;
    properties->priority = priority;
}

void cc_collision_properties_add_class(cc_collision_properties *properties, const char *name) {
    const uint8_t kind = cc_classify_name(name) ? cc_classify_name(name) : cc_classify_qualified_name(name);
    set_kind(properties, kind);
    if (!properties->non_solid_class && cc_is_non_solid_name(name))
        properties->non_solid_class = name;
    set_unrecognized(properties, name, kind ? 0 : cc_guess_kind(name));
}

void cc_collision_properties_add_entity_type(cc_collision_properties *properties, const char *name) {
    if (cc_classify_name(name) == CC_BLOCKS)
        set_unrecognized(properties, name, CC_BLOCKS);
    else
        cc_collision_properties_add_class(properties, name);
}

// Adds a property whose value is a class, or a comma-separated list of them as Tiled stores enum flags.
// A specific kind in the list takes precedence over solid.
static void add_class_list(cc_collision_properties *properties, const char *name, const char *value,
                           bool is_collision_key) {
    g_auto(GStrv) classes = g_strsplit(value, ",", -1);
    uint8_t kind = 0;
    for (char **class_name = classes; *class_name; class_name++) {
        const uint8_t next = cc_classify_name(*class_name);
        kind = next && (!kind || kind == CC_BLOCKS) ? next : kind;
    }
    set_kind(properties, kind);
    const uint8_t guessed_kind = cc_guess_kind(value);
    if (!kind)
        set_unrecognized(properties, name, !guessed_kind && is_collision_key ? CC_BLOCKS : guessed_kind);
}

static bool is_positive_number(const char *text) {
    char *end = nullptr;
    return g_ascii_strtod(text, &end) > 0 && !*end;
}

void cc_collision_properties_add(cc_collision_properties *properties, const char *name, const char *value) {
    static const char *const flag_keys[] = {"collidable", "collides", "collide", "collision",
                                            "collider",   "solid",    "blocked", nullptr};
    if (!value || !*value)
        return;
    const normalized_name normalized = normalize_name(name);
    const bool is_nez =
        g_str_has_prefix(normalized.text, "nezis") || g_str_has_prefix(normalized.text, "nezslope");
    const char *key = normalized.text + (is_nez ? strlen("nez") : 0);
    key += g_str_has_prefix(key, "is") ? strlen("is") : 0;
    const bool is_true = cc_token_find(NAMES("true", "1", "yes"), value) >= 0;
    const bool is_false = cc_token_find(NAMES("false", "0", "no", "none"), value) >= 0;
    const int32_t flag_index = cc_token_find(flag_keys, key);
    const uint8_t key_kind = cc_classify_name(key);
    properties->has_nez_property |= is_nez;
    properties->has_damage_property |= g_str_equal(key, "damage");
    if (flag_index >= 0 && (is_true || is_false))
        set_flag(properties, flag_keys[flag_index], is_true, flag_index == 0 ? 2 : 1);
    else if (g_str_equal(key, "nocollide") && is_true)
        set_flag(properties, "nocollide", false, 1);
    else if (g_str_equal(key, "bodytype") && cc_token_equals(value, "static"))
        set_flag(properties, "bodyType", true, 1);
    else if (g_str_equal(key, "bodytype") && cc_token_equals(value, "dynamic"))
        properties->is_dynamic = true;
    else if (g_str_equal(key, "bodytype"))
        set_unrecognized(properties, name, CC_BLOCKS);
    else if (g_str_equal(key, "clipcheckkind") && cc_token_find(cc_kind_names, value) >= 0)
        properties->kind = (uint8_t)(1 << cc_token_find(cc_kind_names, value));
    else if (flag_index >= 0 || g_strv_contains(NAMES("class", "type", "kind", "tag", "tags"), key))
        add_class_list(properties, name, value, flag_index >= 0);
    else if (g_strv_contains(NAMES("sensor", "trigger"), key) && is_true)
        properties->sensor_property = name;
    else if ((key_kind && is_true) || (key_kind == CC_HAZARD && is_positive_number(value)))
        set_kind(properties, key_kind);
    else if (key_kind && is_false)
        properties->denied_kinds |= key_kind;
    else if (g_strv_contains(NAMES("passable", "walkable"), key))
        set_unrecognized(properties, name, is_false ? CC_BLOCKS : 0);
    else if (!is_false && !is_nez)
        set_unrecognized(properties, name, guess_property_kind(name));
}

void cc_collision_properties_inherit(cc_collision_properties *properties,
                                     const cc_collision_properties *parent) {
    if (!properties->flag)
        set_flag(properties, parent->property, parent->flag == CC_COLLISION_ON, parent->priority);
    set_kind(properties, parent->kind);
    set_unrecognized(properties, parent->unrecognized, parent->guessed_kind);
}

// Returns true if `name` has the word "collision", and no negation before it.
static bool has_affirmed_collision(const char *name) {
    normalized_name word;
    for (const char *cursor = name ? name : ""; read_word(&cursor, &word) && !is_negation(word.text);)
        if (strstr(word.text, "collision"))
            return true;
    return false;
}

cc_name_hint cc_classify_layer_name(const char *name) {
    const normalized_name stem = get_name_stem(name);
    cc_name_hint hint = {
        .kind = classify_stem(stem.text) ? classify_stem(stem.text) : cc_classify_qualified_name(name),
        .guessed_kind = guess_layer_kind(name),
        .is_decoration = g_strv_contains(NAMES("background", "foreground", "decor", "decoration"), stem.text),
        .is_platforms = g_str_equal(stem.text, "platform"),
        .is_ground = has_word(name, NAMES("ground", "terrain", "floor", "land")) && !is_excluded_name(name) &&
                     !has_word(name, NAMES("back", "fore"))};
    hint.is_non_solid = cc_is_non_solid_name(name) || (hint.guessed_kind && hint.guessed_kind != CC_BLOCKS);
    const bool names_collision = has_affirmed_collision(name);
    // Without word boundaries, "wallsnocollision" and "volcanocollision" are indistinguishable.
    g_autofree char *lower_name = g_ascii_strdown(name ? name : "", -1);
    const bool may_be_negated =
        name && (strstr(name, "nocolli") || strstr(name, "NOCOLLI") || strstr(lower_name, "noncolli") ||
                 strstr(lower_name, "withoutcolli"));
    if (names_collision && mentions_one_way(name))
        hint.kind = CC_ONE_WAY;
    else if (names_collision && (hint.kind || hint.is_non_solid || may_be_negated))
        hint.guessed_kind = hint.guessed_kind ? hint.guessed_kind : CC_BLOCKS;
    else if (names_collision || is_collision_stem(stem.text))
        hint.strength = CC_NAMED_COLLISION;
    else if (is_solid_stem(stem.text) || hint.is_platforms)
        hint.strength = CC_NAMED_SOLID;
    else if (g_str_equal(stem.text, "intgrid"))
        hint.strength = CC_NAMED_INTGRID;
    if (!hint.guessed_kind)
        hint.guessed_kind = hint.strength >= CC_NAMED_SOLID ? CC_BLOCKS : hint.kind;
    return hint;
}

int32_t cc_rank_start_name(const char *name) {
    normalized_name stem = normalize_name(name);
    remove_suffix(&stem, "1");
    for (const char *const *suffix = NAMES("point", "position", "pos", "location", "entity"); *suffix;
         suffix++)
        remove_suffix(&stem, *suffix);
    if (g_strv_contains(NAMES("playerstart", "playerspawn", "startplayer", "spawnplayer"), stem.text))
        return 3;
    if (g_strv_contains(NAMES("player", "mainplayer", "hero"), stem.text))
        return 2;
    return g_strv_contains(NAMES("spawn", "start"), stem.text);
}
