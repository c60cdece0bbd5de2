// The field descriptors from which serialize_*.c files build schemas. One table gives a struct its JSON
// writer, strict reader, deep copy and destructor (see schema.h):
//
//     const cc_schema cc_room_schema = CC_STRUCT_SCHEMA(cc_room,
//         CC_FIELD(cc_room, cols, "cols"),                       // the type is deduced
//         CC_FIELD(cc_room, is_partial, "partial", CC_OMIT_ZERO),
//         CC_LIST_FIELD(cc_room, faults, "faults", &fault_schema),
//         CC_POINTER_FIELD(cc_room, heat, "evidence.heat", &heat_schema));
//
// A key of the form "a.b" is the key b of the nested object a. The key CC_INLINE puts the keys of a struct or
// pointer member into the parent object. A null pointer, a null string and an absent optional value have no
// key; every other key is always written, and required on reading, unless its flags say otherwise.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"
#include "sim/support/json.h"

#define CC_INLINE nullptr

typedef enum cc_field_flag : uint32_t {
    CC_OMIT_ZERO =
        1 << 0, // omits the key for 0, false, "" or an empty list or set; a missing key reads as zero
    CC_REQUIRED = 1 << 1,       // a string or pointer member whose key must be present
    CC_NULL_IF_ABSENT = 1 << 2, // an absent value is written as null
    CC_TRANSIENT = 1 << 3,      // an owning member that has no JSON form
    CC_WRITE_ONLY = 1 << 4,     // ignored on reading JSON, because it is derived from other members
    CC_MAY_BE_MISSING = 1 << 5, // always written, but a missing key reads as zero
} cc_field_flag;

typedef enum cc_schema_kind {
    CC_KIND_BOOL,
    CC_KIND_SIGNED,
    CC_KIND_UNSIGNED,
    CC_KIND_REAL,
    CC_KIND_STRING,     // char *
    CC_KIND_CHAR_ARRAY, // char[size]
    CC_KIND_STRV,       // a null-terminated char **
    CC_KIND_ENUM,       // written as one of `names`
    CC_KIND_PROPERTY,   // a cc_property, written as its name
    CC_KIND_PROPERTIES, // a cc_properties, written as a list of names
    CC_KIND_OPTIONAL,   // a cc_optional_*
    CC_KIND_STRUCT,     // written as an object
    CC_KIND_TUPLE,      // a struct written as an array; its keys only appear in error messages
    CC_KIND_POINTER,    // a pointer to one `element`
    CC_KIND_LIST,       // a CC_LIST of `element`
    CC_KIND_PACKED,     // a CC_LIST of structs of `element_size` bytes that hold only 32-bit integers
    CC_KIND_PTR_ARRAY,  // a GPtrArray of pointers to `element`
} cc_schema_kind;

typedef struct cc_field {
    const char *key;
    size_t offset;
    const cc_schema *schema;
    uint32_t flags; // bit mask of cc_field_flag values
    /// Optional predicate. If set, the field is read only when `is_applicable` returns true for the preceding
    /// members of `parent`.
    bool (*is_applicable)(const void *parent);
} cc_field;

struct cc_schema {
    cc_schema_kind kind;
    size_t size;
    const cc_field *fields; // field array, terminated by a field that has no schema
    const cc_schema *element;
    size_t element_size;
    const char *const *names; // enumerator names, indexed by value; null-terminated
    /// Optional overrides of the JSON form. `kind` still determines how the value is copied, freed and
    /// encoded. `to_json` returns nullptr to omit the key. `from_json` parses `json` into the zeroed `value`.
    json_t *(*to_json)(const void *value);
    bool (*from_json)(const json_t *json, void *value, GError **error);
    /// Optional. Called on the zeroed `value` when its key is optional and missing.
    void (*set_default)(void *value);
    /// Optional check of a value that has just been read from JSON.
    bool (*validate)(const void *value, GError **error);
    /// For a struct in a GPtrArray: the array's free function.
    GDestroyNotify free_function;
};

extern const cc_schema cc_bool_schema, cc_int8_schema, cc_int16_schema, cc_int32_schema, cc_int64_schema,
    cc_uint8_schema, cc_uint16_schema, cc_uint32_schema, cc_uint64_schema, cc_float_schema, cc_double_schema,
    cc_string_schema, cc_strv_schema, cc_string_list_schema, cc_string_map_schema, cc_optional_int_schema,
    cc_optional_bool_schema, cc_optional_double_schema, cc_optional_properties_schema, cc_property_schema,
    cc_properties_schema;

#define CC_MEMBER(type, member) (((type *)nullptr)->member)

// clang-format off
#define CC_DEDUCE_SCHEMA(value) _Generic((value), \
    bool: &cc_bool_schema, float: &cc_float_schema, double: &cc_double_schema, \
    int8_t: &cc_int8_schema, int16_t: &cc_int16_schema, int32_t: &cc_int32_schema, int64_t: &cc_int64_schema, \
    uint8_t: &cc_uint8_schema, uint16_t: &cc_uint16_schema, uint32_t: &cc_uint32_schema, \
    uint64_t: &cc_uint64_schema, \
    char *: _Generic(&(value), char **: &cc_string_schema, \
                     default: &(const cc_schema){.kind = CC_KIND_CHAR_ARRAY, .size = sizeof(value)}), \
    char **: &cc_strv_schema, cc_string_list: &cc_string_list_schema, cc_string_map: &cc_string_map_schema, \
    cc_optional_int: &cc_optional_int_schema, cc_optional_bool: &cc_optional_bool_schema, \
    cc_optional_double: &cc_optional_double_schema, cc_optional_properties: &cc_optional_properties_schema)

// The trailing arguments of each field macro are the flags and then, optionally, `.is_applicable = ...`.

/// A member that `member_schema` describes: an embedded struct, &cc_property_schema or &cc_properties_schema.
#define CC_SCHEMA_FIELD(type, member, json_key, member_schema, ...) \
    {.key = (json_key), .offset = offsetof(type, member), .schema = (member_schema), __VA_ARGS__}

/// A bool, integer, float, double, char *, char[N], char **, cc_string_list, cc_string_map or cc_optional_*.
/// An enum or a cc_properties would be written as an integer.
#define CC_FIELD(type, member, json_key, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, CC_DEDUCE_SCHEMA(CC_MEMBER(type, member)), __VA_ARGS__)

#define CC_ENUM_FIELD(type, member, json_key, value_names, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, (&(const cc_schema){.kind = CC_KIND_ENUM, \
        .size = sizeof CC_MEMBER(type, member), .names = (value_names)}), __VA_ARGS__)

#define CC_POINTER_FIELD(type, member, json_key, target_schema, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, (&(const cc_schema){.kind = CC_KIND_POINTER, \
        .size = sizeof(void *), .element = (target_schema), \
        .element_size = sizeof *CC_MEMBER(type, member)}), __VA_ARGS__)

/// The schema of a CC_LIST type. Use it directly for the elements of a list of lists.
#define CC_LIST_SCHEMA(list_type, item_schema) \
    {.kind = CC_KIND_LIST, .size = sizeof(list_type), .element = (item_schema), \
     .element_size = sizeof *CC_MEMBER(list_type, items)}

#define CC_LIST_FIELD(type, member, json_key, item_schema, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, \
        (&(const cc_schema)CC_LIST_SCHEMA(typeof(CC_MEMBER(type, member)), item_schema)), __VA_ARGS__)

/// A long CC_LIST of structs of 32-bit integers, stored compressed (serialize_packed.h).
#define CC_PACKED_FIELD(type, member, json_key, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, (&(const cc_schema){.kind = CC_KIND_PACKED, \
        .size = sizeof CC_MEMBER(type, member), \
        .element_size = sizeof *CC_MEMBER(type, member).items}), __VA_ARGS__)

#define CC_PTR_ARRAY_FIELD(type, member, json_key, item_schema, ...) \
    CC_SCHEMA_FIELD(type, member, json_key, (&(const cc_schema){.kind = CC_KIND_PTR_ARRAY, \
        .size = sizeof(GPtrArray *), .element = (item_schema)}), __VA_ARGS__)

/// A key that `function(const void *parent)` computes from the whole struct. It is never read.
#define CC_COMPUTED_FIELD(json_key, function) \
    {.key = (json_key), .flags = CC_WRITE_ONLY, \
     .schema = &(const cc_schema){.kind = CC_KIND_STRUCT, .fields = (const cc_field[]){{}}, .to_json = (function)}}

/// The designators of a struct's schema, for use with other designators: `{CC_STRUCT_FIELDS(...), .validate =
/// ...}`.
#define CC_STRUCT_FIELDS(type, ...) \
    .kind = CC_KIND_STRUCT, .size = sizeof(type), .fields = (const cc_field[]){__VA_ARGS__, {}}
#define CC_STRUCT_SCHEMA(type, ...) {CC_STRUCT_FIELDS(type, __VA_ARGS__)}
#define CC_TUPLE_SCHEMA(type, ...) \
    {.kind = CC_KIND_TUPLE, .size = sizeof(type), .fields = (const cc_field[]){__VA_ARGS__, {}}}
// clang-format on

/// A pointer member of any type.
typedef void *cc_untyped_pointer [[gnu::may_alias]];

/// The layout of every CC_LIST.
typedef struct [[gnu::may_alias]] cc_untyped_list {
    uint8_t *items;
    size_t count, capacity;
} cc_untyped_list;

/// Returns a new reference to the JSON form of `value`, or nullptr if the value is absent.
[[nodiscard]] json_t *cc_value_to_json(const cc_schema *schema, const void *value);

/// Reads `json` into the zeroed `value`. After a failure, the caller must still call cc_value_clear on
/// `value`.
[[nodiscard]] bool cc_value_from_json(const cc_schema *schema, const json_t *json, void *value,
                                      GError **error);

/// Returns the text of `json`, to be freed with g_free.
[[nodiscard]] char *cc_json_format_in_style(const json_t *json, cc_json_format_style style);
