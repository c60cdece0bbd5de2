// The table-driven serializer, on a struct that has a member of each kind.
#include "tests/support/cli.h"

#include "reports/model/serialize_fields.h"

typedef struct point {
    int32_t x, y;
} point;

typedef enum shape : uint8_t { SHAPE_BOX, SHAPE_SLOPE } shape;

typedef struct sample {
    char *name;
    int8_t offset;
    shape shape;
    cc_properties violated;
    cc_optional_int count;
    bool is_partial;
    char tag[8];
    char **buttons;
    cc_string_map files;
    CC_LIST(point) path, trail;
    point *start;
    char *scratch;
    double unlisted;
} sample;

static const char *const shape_names[] = {"box", "slope", nullptr};
static const cc_schema point_schema = CC_STRUCT_SCHEMA(point,
    CC_FIELD(point, x, "x"),
    CC_FIELD(point, y, "y"));
static const cc_schema pair_schema = CC_TUPLE_SCHEMA(point,
    CC_FIELD(point, x, "x"),
    CC_FIELD(point, y, "y"));

static const cc_schema sample_schema = CC_STRUCT_SCHEMA(sample,
    CC_FIELD(sample, name, "name", CC_REQUIRED),
    CC_FIELD(sample, offset, "offset"),
    CC_ENUM_FIELD(sample, shape, "shape", shape_names, CC_OMIT_ZERO),
    CC_SCHEMA_FIELD(sample, violated, "violated", &cc_properties_schema, CC_OMIT_ZERO),
    CC_FIELD(sample, count, "count"),
    CC_FIELD(sample, is_partial, "partial", CC_OMIT_ZERO),
    CC_FIELD(sample, tag, "tag", CC_OMIT_ZERO),
    CC_FIELD(sample, buttons, "buttons"),
    CC_FIELD(sample, files, "files", CC_OMIT_ZERO),
    CC_LIST_FIELD(sample, path, "evidence.path", &pair_schema, CC_OMIT_ZERO),
    CC_PACKED_FIELD(sample, trail, "trail", CC_TRANSIENT),
    CC_POINTER_FIELD(sample, start, CC_INLINE, &point_schema),
    CC_FIELD(sample, scratch, nullptr, CC_TRANSIENT));

static const char full_json[] =
    "{\"name\":\"a\",\"offset\":-128,\"shape\":\"slope\",\"violated\":[\"crash\",\"in-wall\"],\"count\":0,"
    "\"partial\":true,\"tag\":\"t\",\"buttons\":[\"left\"],\"files\":{\"a.c\":\"x\"},"
    "\"evidence\":{\"path\":[[1,2],[3,4]]},\"x\":5,\"y\":6}";

static sample *parse_sample(const char *text) {
    GError *error = nullptr;
    sample *value = cc_value_parse_json(&sample_schema, text, &error);
    cr_assert_not_null(value, "%s", error->message);
    return value;
}

Test(serializer, every_kind_is_read_and_written_back) {
    sample *value = parse_sample(full_json);
    cr_assert_eq(value->offset, -128);
    cr_assert_eq(value->violated, CC_BIT(CC_CRASH) | CC_BIT(CC_IN_WALL));
    cr_assert(value->count.is_set);
    cr_assert_eq(value->path.items[1].y, 4);
    cr_assert_eq(value->start->x, 5);
    cr_assert_str_eq(cc_value_format_json(&sample_schema, value, CC_JSON_STORED), full_json);
    cc_value_free(&sample_schema, value);
}

Test(serializer, absent_values_have_no_key) {
    const char *text = "{\"name\":\"a\",\"offset\":0}";
    const sample *value = parse_sample(text);
    cr_assert(!value->count.is_set && !value->start && !value->buttons);
    cr_assert_str_eq(cc_value_format_json(&sample_schema, value, CC_JSON_STORED), text);
}

Test(serializer, an_error_names_the_key) {
    static const char *const cases[][2] = {
        {"{'offset': 0}", "the key 'name' is missing"},
        {"{'name': 'a'}", "the key 'offset' is missing"},
        {"{'name': 'a', 'offset': 128}", "offset: expected an integer from -128 to 127, not 128"},
        {"{'name': 'a', 'offset': 0, 'shape': 'disc'}", "shape: unknown value 'disc'"},
        {"{'name': 'a', 'offset': 0, 'violated': ['walls']}", "violated[0]: unknown property 'walls'"},
        {"{'name': 'a', 'offset': 0, 'partial': 1}", "partial: expected true or false"},
        {"{'name': 'a', 'offset': 0, 'buttons': ['up', 2]}", "buttons[1]: expected a string"},
        {"{'name': 'a', 'offset': 0, 'evidence': {'path': [[1]]}}",
         "evidence.path[0]: expected an array of 2 values, not 1"},
        {"{'name': 'a', 'offset': 0, 'x': 5}", "the key 'y' is missing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = nullptr;
        cr_assert_null(
            cc_value_parse_json(&sample_schema, g_strdelimit(g_strdup(cases[i][0]), "'", '"'), &error));
        cr_assert_str_eq(error->message, cases[i][1]);
    }
}

Test(serializer, the_encoding_keeps_what_json_would_lose) {
    sample *value = parse_sample(full_json);
    value->scratch = g_strdup("\xFF is not UTF-8");
    value->unlisted = 0.1;
    cc_list_append(&value->trail, (point){7, 8});
    const char *text = cc_value_encode(&sample_schema, value);
    cc_value_free(&sample_schema, value);
    const sample *decoded = cc_value_decode(&sample_schema, text, nullptr);
    cr_assert_not_null(decoded);
    cr_assert_str_eq(decoded->scratch, "\xFF is not UTF-8");
    cr_assert_eq(decoded->unlisted, 0.1);
    cr_assert_eq(decoded->trail.items[0].y, 8);
    cr_assert_str_eq(cc_value_format_json(&sample_schema, decoded, CC_JSON_STORED), full_json);
}

Test(serializer, every_truncated_encoding_is_refused) {
    const char *text = cc_value_encode(&sample_schema, parse_sample(full_json));
    for (size_t length = 0; length < strlen(text); length += 4) {
        GError *error = nullptr;
        cr_assert_null(cc_value_decode(&sample_schema, g_strndup(text, length), &error));
        assert_contains(error->message, "truncated or corrupt");
    }
}

Test(serializer, a_copy_shares_no_memory) {
    sample *value = parse_sample(full_json);
    const sample *copy = cc_value_copy(&sample_schema, value);
    value->name[0] = value->buttons[0][0] = value->files.items[0].value[0] = '?';
    value->path.items[0].x = value->start->x = -1;
    cr_assert_str_eq(cc_value_format_json(&sample_schema, copy, CC_JSON_STORED), full_json);
}
