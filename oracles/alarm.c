// Builds, formats and groups alarms.
#include "oracles/alarm.h"

#include <math.h>
#include <string.h>

cc_alarm cc_alarm_make(cc_property property, uint32_t frames) {
    return (cc_alarm){
        .property = property, .signature = "any", .frames = frames, .error_px = CC_NO_ERROR_PX, .count = 1};
}

void cc_alarm_set_signature(cc_alarm *alarm, const char *key) {
    size_t length = 0;
    bool is_separator = false;
    for (const char *c = key; *c && *c != ';' && length < CC_SIGNATURE_SIZE - 2; c++) {
        if (g_ascii_isalpha(*c) && is_separator && length)
            alarm->signature[length++] = '-';
        is_separator = !g_ascii_isalpha(*c);
        if (!is_separator)
            alarm->signature[length++] = g_ascii_tolower(*c);
    }
    g_strlcpy(alarm->signature + length, length ? "" : "any", CC_SIGNATURE_SIZE - length);
}

void cc_alarm_set_claim_signature(cc_alarm *alarm, const char *claim) {
    cc_alarm_set_signature(alarm, claim);
    const size_t prefix_length = MIN(strlen(alarm->signature), CC_SIGNATURE_SIZE - sizeof "-0000");
    g_snprintf(alarm->signature + prefix_length, sizeof "-0000", "-%04x", g_str_hash(claim) & 0xFFFF);
}

cc_alarm cc_alarm_from_fault(cc_property property, uint32_t frames) {
    cc_alarm alarm = cc_alarm_make(property, frames);
    g_strlcpy(alarm.detail, cc_rule_fault.detail, sizeof alarm.detail);
    if (property == CC_ASSERTION)
        cc_alarm_set_claim_signature(&alarm, cc_rule_fault.signature_key);
    else
        cc_alarm_set_signature(&alarm, cc_rule_fault.signature_key);
    return alarm;
}

bool cc_alarm_is_same_group(const cc_alarm *a, const cc_alarm *b) {
    return a->property == b->property && g_str_equal(a->signature, b->signature);
}

cc_px_text cc_format_px(double px) {
    cc_px_text result;
    const bool is_exact = px * 256 == floor(px * 256);
    g_ascii_formatd(result.text, sizeof result.text, is_exact ? "%.8f" : "%.4f", px);
    size_t length = strlen(result.text);
    while (result.text[length - 1] == '0')
        length--;
    result.text[length - (result.text[length - 1] == '.')] = 0;
    return g_str_equal(result.text, "-0") ? (cc_px_text){"0"} : result;
}

cc_px_text cc_alarm_format_error_px(const cc_alarm *alarm) {
    g_assert(alarm->error_px != CC_NO_ERROR_PX);
    cc_px_text result = cc_format_px(cc_alarm_get_exact_error_px(alarm));
    if ((alarm->property == CC_IN_WALL || alarm->property == CC_IN_GROUND) &&
        alarm->error_px == CC_MAX_DEPTH_PX)
        g_snprintf(result.text, sizeof result.text, "at least %d", CC_MAX_DEPTH_PX);
    return result;
}

const cc_alarm *cc_alarm_groups_find(const cc_alarm_groups *groups, const cc_alarm *alarm) {
    for (uint32_t i = 0; i < groups->count; i++)
        if (cc_alarm_is_same_group(&groups->alarms[i], alarm))
            return &groups->alarms[i];
    return nullptr;
}

const cc_alarm *cc_alarm_groups_find_property(const cc_alarm_groups *groups, cc_property property) {
    for (uint32_t i = 0; i < groups->count; i++)
        if (groups->alarms[i].property == property)
            return &groups->alarms[i];
    return nullptr;
}

uint32_t cc_alarm_groups_insert(cc_alarm_groups *groups, const cc_alarm *alarm) {
    uint32_t same_property = CC_MAX_GROUPS;
    for (uint32_t i = 0; i < groups->count; i++) {
        if (cc_alarm_is_same_group(&groups->alarms[i], alarm))
            return i;
        if (groups->alarms[i].property == alarm->property)
            same_property = i;
    }
    if (same_property < CC_MAX_GROUPS && groups->count >= CC_MAX_GROUPS - CC_PROPERTY_COUNT)
        return same_property;
    g_assert(groups->count < CC_MAX_GROUPS);
    groups->alarms[groups->count] = *alarm;
    groups->alarms[groups->count].count = 0;
    return groups->count++;
}

uint32_t cc_alarm_groups_add(cc_alarm_groups *groups, const cc_alarm *alarm) {
    const uint32_t index = cc_alarm_groups_insert(groups, alarm);
    cc_alarm *example = &groups->alarms[index];
    const uint64_t count = example->count + alarm->count;
    if (alarm->error_px > example->error_px)
        *example = *alarm;
    example->count = count;
    return index;
}
