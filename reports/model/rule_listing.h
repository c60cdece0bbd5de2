// The data of `clipcheck list`: rules with their named breaks, and the properties.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

typedef struct cc_listing_entry {
    char *name;
    char *summary; // may be empty, but not nullptr
} cc_listing_entry;

typedef struct cc_listed_rule {
    cc_listing_entry entry;
    CC_LIST(cc_listing_entry) breaks;
} cc_listed_rule;

typedef struct cc_rule_listing {
    CC_LIST(cc_listed_rule) rules;
    CC_LIST(cc_listing_entry) properties; // most severe first
} cc_rule_listing;

extern const cc_schema cc_rule_listing_schema;

static inline void cc_rule_listing_clear(cc_rule_listing *listing) {
    cc_value_clear(&cc_rule_listing_schema, listing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_rule_listing, cc_rule_listing_clear)
