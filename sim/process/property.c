// The properties' names and meanings.
#include "sim/process/property.h"

#include "sim/support/text.h"

static const struct {
    const char *name, *summary;
} properties[CC_PROPERTY_COUNT] = {
    [CC_CRASH] = {"crash", "a step returns, with no signal, sanitizer report or call to exit"},
    [CC_HANG] = {"hang", "a step returns within its limit of CPU time or cycles"},
    [CC_NONDETERMINISTIC] = {"nondeterministic", "the same run gives the same result twice"},
    [CC_MISMATCH] = {"mismatch", "6502 or Z80 code moves the body just as its C rule does"},
    [CC_BAD_SPAWN] = {"bad-spawn", "the start is inside the level, free and, if grounded, supported"},
    [CC_OUT_OF_BOUNDS] = {"out-of-bounds", "the body crosses no closed edge and reaches no sealed air"},
    [CC_THROUGH_WALL] = {"through-wall", "every move has a free path, and no wall is left by its far side"},
    [CC_BAD_READ] = {"bad-read", "the rule reads nothing outside the level or an array"},
    [CC_FELL_THROUGH] = {"fell-through", "the feet pass down through a one-way surface only in a drop"},
    [CC_IN_WALL] = {"in-wall", "the box overlaps no wall pixel"},
    [CC_IN_GROUND] = {"in-ground", "with point footing, the foot column holds no ground pixel"},
    [CC_TRAPPED] = {"trapped", "a goal can always be reached or, with no goal, the body can always move"},
    [CC_MISSED] = {"missed", "a partitioner or a pair filter passes all that a linear scan finds"},
    [CC_STALE] = {"stale", "a partitioner reports no removed proxy"},
    [CC_POOL_LEAK] = {"pool-leak", "a partitioner's live entries equal those of a fresh instance"},
    [CC_DUPLICATE_PAIR] = {"duplicate-pair", "a partitioner reports no pair twice"},
    [CC_WRONG_ANSWER] = {"wrong-answer", "a mover's pure queries agree with a scan of the pixels"},
    [CC_SCREEN_DAMAGE] = {"screen-damage",
                          "the figure is drawn in its own cell and all others are untouched"},
    [CC_OFF_SURFACE] = {"off-surface", "a grounded body stands on a surface that the column scan finds"},
    [CC_PHANTOM_BLOCK] = {"phantom-block", "a refused move was not open"},
    [CC_JITTER] = {"jitter", "under constant input against an obstacle, the body settles"},
    [CC_ASSERTION] = {"assertion", "the rule's own checks hold"},
    [CC_EXPECTATION] = {"expectation", "the script's stated positions and counters are met"},
};

const char *cc_property_get_name(cc_property property) {
    return properties[property].name;
}

const char *cc_property_get_summary(cc_property property) {
    return properties[property].summary;
}

int32_t cc_property_find(const char *name) {
    for (int32_t property = 0; property < CC_PROPERTY_COUNT; property++)
        if (cc_token_equals(name, properties[property].name))
            return property;
    return -1;
}

bool cc_properties_parse(const char *list, cc_properties *set, GError **error) {
    g_auto(GStrv) names = cc_split_tokens(list, ",");
    for (char **name = names; *name; name++) {
        const int32_t property = cc_property_find(*name);
        if (property < 0)
            return cc_fail(error, "unknown property '%s'; 'clipcheck list' shows them", *name);
        *set |= CC_BIT(property);
    }
    return true;
}
