// Signatures, groups and the formatting of pixel values.
#include "oracles/alarm.h"

#include <criterion/criterion.h>

static cc_alarm make_alarm(cc_property property, const char *signature, int32_t error_px) {
    cc_alarm alarm = cc_alarm_make(property, 1);
    cc_alarm_set_signature(&alarm, signature);
    alarm.error_px = error_px;
    return alarm;
}

Test(alarm, a_fault_signature_depends_on_the_key_and_not_on_the_message) {
    cc_fault_record(CC_BAD_READ, "read-outside-map", "any wording, at column %d", 40);
    const cc_alarm alarm = cc_alarm_from_fault(CC_BAD_READ, 3);
    cr_assert_str_eq(alarm.signature, "read-outside-map");
    cr_assert_str_eq(alarm.detail, "any wording, at column 40");
}

Test(alarm, a_group_is_one_property_and_signature_and_keeps_its_largest_error) {
    static cc_alarm_groups groups;
    const cc_alarm alarms[] = {make_alarm(CC_IN_WALL, "feet", 1), make_alarm(CC_IN_WALL, "head", 1),
                               make_alarm(CC_IN_GROUND, "feet", 1), make_alarm(CC_IN_WALL, "feet", 4),
                               make_alarm(CC_IN_WALL, "feet", 2)};
    for (size_t i = 0; i < G_N_ELEMENTS(alarms); i++)
        cc_alarm_groups_add(&groups, &alarms[i]);
    cr_assert_eq(groups.count, 3);
    const cc_alarm *example = cc_alarm_groups_find(&groups, &alarms[0]);
    cr_assert_eq(example->error_px, 4);
    cr_assert_eq(example->count, 3);
    const cc_alarm absent = make_alarm(CC_IN_GROUND, "head", 1);
    cr_assert_null(cc_alarm_groups_find(&groups, &absent));
    cr_assert_eq(cc_alarm_groups_find_property(&groups, CC_IN_GROUND), &groups.alarms[2]);
}

Test(alarm, many_signatures_of_one_property_leave_a_slot_for_every_other) {
    static cc_alarm_groups groups;
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++) {
        for (uint32_t i = 0; i < 2 * CC_MAX_GROUPS; i++) {
            cc_alarm alarm = cc_alarm_make(property, 1);
            g_snprintf(alarm.signature, sizeof alarm.signature, "frame-%u", i);
            cc_alarm_groups_add(&groups, &alarm);
        }
        cr_assert_not_null(cc_alarm_groups_find_property(&groups, property));
    }
    cr_assert_leq(groups.count, CC_MAX_GROUPS);
}

Test(alarm, pixel_values_keep_their_fractions) {
    static const struct {
        double px;
        const char *expected;
    } cases[] = {
        {0, "0"},        {100, "100"}, {-2.5, "-2.5"}, {16 + 1.0 / 32, "16.03125"}, {1.0 / 256, "0.00390625"},
        {16.1f, "16.1"}, {-1e-7, "0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const cc_px_text actual = cc_format_px(cases[i].px);
        cr_assert_str_eq(actual.text, cases[i].expected);
    }
}
