// The JSON form of `clipcheck list`.
#include "reports/model/rule_listing.h"
#include "reports/model/serialize_fields.h"

static const cc_schema entry_schema =
    CC_STRUCT_SCHEMA(cc_listing_entry,
    CC_FIELD(cc_listing_entry, name, "name", CC_REQUIRED),
    CC_FIELD(cc_listing_entry, summary, "summary", CC_REQUIRED));

static const cc_schema rule_schema = CC_STRUCT_SCHEMA(cc_listed_rule,
    CC_SCHEMA_FIELD(cc_listed_rule, entry, CC_INLINE, &entry_schema),
    CC_LIST_FIELD(cc_listed_rule, breaks, "breaks", &entry_schema));

const cc_schema cc_rule_listing_schema = CC_STRUCT_SCHEMA(cc_rule_listing,
    CC_LIST_FIELD(cc_rule_listing, rules, "rules", &rule_schema),
    CC_LIST_FIELD(cc_rule_listing, properties, "properties", &entry_schema));
