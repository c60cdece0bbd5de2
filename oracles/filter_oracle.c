// Checks a pair filter against the reference semantics of collision groups.
#include "oracles/filter_oracle.h"

enum { MAX_GROUPS = 64, MAX_BITS = 32, MIXED_MASKS = 2 * 3 * 3 };

bool cc_masks_can_collide(const cc_proxy *a, const cc_proxy *b) {
    if (a->id == b->id)
        return false;
    if (a->lone & b->lone)
        return true;
    return a->group == b->group && (a->flags & b->flags);
}

bool cc_filter_check_pair(const cc_filter *filter, const cc_proxy *a, const cc_proxy *b, cc_alarm *alarm) {
    const bool expected = cc_masks_can_collide(a, b);
    if ((filter->collide(a, b) != 0) == expected)
        return true;
    *alarm = cc_alarm_make(expected ? CC_MISSED : CC_ASSERTION, 0);
    cc_alarm_set_signature(alarm, "filter");
    if (a->id == b->id)
        g_strlcpy(alarm->detail, "the filter lets a proxy collide with itself", sizeof alarm->detail);
    else
        g_snprintf(alarm->detail, sizeof alarm->detail,
                   "the filter %s group=%u flags=%u lone=%u with group=%u flags=%u lone=%u, which share %s",
                   expected ? "rejects" : "accepts", a->group, a->flags, a->lone, b->group, b->flags, b->lone,
                   !expected           ? "no matching flag"
                   : a->lone & b->lone ? "a lone flag"
                                       : "a group and a flag");
    return false;
}

static uint32_t generate_masks(const cc_filter *filter, cc_proxy *masks) {
    const uint32_t groups = CLAMP(filter->groups, 1, MAX_GROUPS);
    const uint32_t flags = cc_make_low_mask(filter->flag_bits);
    const uint32_t lone = cc_make_low_mask(filter->lone_bits);
    const uint32_t ends[] = {0, MAX(filter->groups, 1) - 1};
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2; end++) {
        for (uint32_t bit = 0; bit < MIN(filter->flag_bits, MAX_BITS); bit++)
            masks[count++] = (cc_proxy){.group = ends[end], .flags = 1u << bit};
        for (uint32_t bit = 0; bit < MIN(filter->lone_bits, MAX_BITS); bit++)
            masks[count++] = (cc_proxy){.group = ends[end], .lone = 1u << bit};
    }
    for (uint32_t group = 0; group < groups; group++)
        masks[count++] = (cc_proxy){.group = group, .flags = flags};
    static const uint32_t mixes[] = {0, 0x55555555, 0xAAAAAAAA};
    for (uint32_t i = 0; i < MIXED_MASKS; i++)
        masks[count++] =
            (cc_proxy){.group = ends[i / 9], .flags = flags & mixes[i % 3], .lone = lone & mixes[i / 3 % 3]};
    return count;
}

bool cc_filter_check_masks(const cc_filter *filter, cc_properties disabled, cc_alarm *alarm) {
    cc_proxy masks[4 * MAX_BITS + MAX_GROUPS + MIXED_MASKS];
    const uint32_t count = filter->collide ? generate_masks(filter, masks) : 0;
    for (uint32_t i = 0; i < count; i++) {
        cc_proxy a = masks[i];
        a.bounds = (cc_bounds){0, 0, 8, 8};
        for (uint32_t k = 0; k <= count; k++) {
            cc_proxy b = masks[k % count];
            b.id = 1;
            b.bounds = a.bounds;
            if (!cc_filter_check_pair(filter, &a, k < count ? &b : &a, alarm) &&
                !(disabled & CC_BIT(alarm->property)))
                return false;
        }
    }
    return true;
}
