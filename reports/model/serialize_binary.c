// Frees, encodes and copies values by following the pointers that their schemas describe. The encoding of a
// value is its bytes, followed by the encoding of each block that it owns, in field order.
#include "reports/model/serialize_fields.h"

#include <stdckdint.h>
#include <string.h>

/// Returns the element size of the pointer or list `schema`. Asserts that the size matches that of
/// `schema->element`.
static size_t get_element_size(const cc_schema *schema) {
    g_assert(!schema->element || schema->element->size == schema->element_size);
    return schema->element_size;
}

static void clear_members(const cc_schema *schema, uint8_t *value) {
    cc_untyped_pointer *pointer = (cc_untyped_pointer *)value;
    switch (schema->kind) {
    case CC_KIND_STRUCT:
    case CC_KIND_TUPLE:
        for (const cc_field *field = schema->fields; field->schema; field++)
            clear_members(field->schema, value + field->offset);
        break;
    case CC_KIND_STRING:
        g_free(*pointer);
        break;
    case CC_KIND_STRV:
        g_strfreev(*pointer);
        break;
    case CC_KIND_POINTER:
        cc_value_free(schema->element, *pointer);
        break;
    case CC_KIND_LIST:
    case CC_KIND_PACKED: {
        const cc_untyped_list *list = (const cc_untyped_list *)value;
        for (size_t i = 0; schema->element && i < list->count; i++)
            clear_members(schema->element, list->items + i * get_element_size(schema));
        g_free(list->items);
        break;
    }
    case CC_KIND_PTR_ARRAY:
        if (*pointer)
            g_ptr_array_unref(*pointer);
        break;
    default:
        break;
    }
}

void cc_value_clear(const cc_schema *schema, void *value) {
    clear_members(schema, value);
    memset(value, 0, schema->size);
}

void cc_value_free(const cc_schema *schema, void *value) {
    if (value)
        clear_members(schema, value);
    g_free(value);
}

static void encode_members(GString *out, const cc_schema *schema, const uint8_t *value);

static void encode_count(GString *out, size_t count) {
    g_string_append_len(out, (const char *)&count, sizeof count);
}

/// Encodes `count` elements of `size` bytes into `out`. `element` may be nullptr if the elements own no
/// memory.
static void encode_block(GString *out, const cc_schema *element, size_t size, const void *block,
                         size_t count) {
    encode_count(out, count);
    if (count)
        g_string_append_len(out, block, (gssize)(count * size));
    for (size_t i = 0; element && i < count; i++)
        encode_members(out, element, (const uint8_t *)block + i * size);
}

static void encode_members(GString *out, const cc_schema *schema, const uint8_t *value) {
    const cc_untyped_pointer *pointer = (const cc_untyped_pointer *)value;
    switch (schema->kind) {
    case CC_KIND_STRUCT:
    case CC_KIND_TUPLE:
        for (const cc_field *field = schema->fields; field->schema; field++)
            encode_members(out, field->schema, value + field->offset);
        break;
    case CC_KIND_STRING:
        encode_block(out, nullptr, 1, *pointer, *pointer ? strlen(*pointer) + 1 : 0);
        break;
    case CC_KIND_STRV:
        encode_block(out, &cc_string_schema, sizeof(char *), *pointer,
                     *pointer ? g_strv_length(*pointer) + 1 : 0);
        break;
    case CC_KIND_POINTER:
        encode_block(out, schema->element, get_element_size(schema), *pointer, *pointer != nullptr);
        break;
    case CC_KIND_LIST:
    case CC_KIND_PACKED:
        encode_block(out, schema->element, get_element_size(schema), *pointer,
                     ((const cc_untyped_list *)value)->count);
        break;
    case CC_KIND_PTR_ARRAY: {
        const GPtrArray *array = *pointer;
        encode_count(out, array ? array->len : 0);
        for (size_t i = 0; array && i < array->len; i++)
            encode_block(out, schema->element, schema->element->size, array->pdata[i],
                         array->pdata[i] != nullptr);
        break;
    }
    default:
        break;
    }
}

/// Once `is_invalid` is set, every block decodes as empty, so that no pointer keeps its encoded address.
typedef struct decoder {
    const uint8_t *next, *end;
    bool is_invalid;
} decoder;

static void decode_members(decoder *input, const cc_schema *schema, uint8_t *value);

/// Returns the next `count` elements of `size` bytes, or nullptr if the input is too short.
static const void *read_bytes(decoder *input, size_t size, size_t count) {
    size_t total = 0;
    input->is_invalid |= ckd_mul(&total, size, count) || total > (size_t)(input->end - input->next);
    if (input->is_invalid)
        return nullptr;
    input->next += total;
    return input->next - total;
}

static size_t decode_count(decoder *input) {
    size_t count = 0;
    const void *bytes = read_bytes(input, sizeof count, 1);
    if (bytes)
        memcpy(&count, bytes, sizeof count);
    return count;
}

static void *decode_block(decoder *input, const cc_schema *element, size_t size, size_t *count) {
    *count = decode_count(input);
    const void *bytes = read_bytes(input, size, *count);
    if (!bytes || !*count) {
        *count = 0;
        return nullptr;
    }
    uint8_t *block = g_memdup2(bytes, *count * size);
    for (size_t i = 0; element && i < *count; i++)
        decode_members(input, element, block + i * size);
    return block;
}

static void *decode_value(decoder *input, const cc_schema *schema) {
    size_t count = 0;
    return decode_block(input, schema, schema->size, &count);
}

static char *decode_string(decoder *input) {
    size_t size = 0;
    char *text = decode_block(input, nullptr, 1, &size);
    if (text)
        text[size - 1] = '\0';
    return text;
}

static GPtrArray *decode_ptr_array(decoder *input, const cc_schema *element, bool is_present) {
    g_assert(element->free_function);
    GPtrArray *array = is_present ? g_ptr_array_new_with_free_func(element->free_function) : nullptr;
    for (size_t remaining = decode_count(input); array && remaining && !input->is_invalid; remaining--)
        g_ptr_array_add(array, decode_value(input, element));
    return array;
}

static void decode_members(decoder *input, const cc_schema *schema, uint8_t *value) {
    cc_untyped_pointer *pointer = (cc_untyped_pointer *)value;
    switch (schema->kind) {
    case CC_KIND_STRUCT:
    case CC_KIND_TUPLE:
        for (const cc_field *field = schema->fields; field->schema; field++)
            decode_members(input, field->schema, value + field->offset);
        break;
    case CC_KIND_STRING:
        *pointer = decode_string(input);
        break;
    case CC_KIND_STRV: {
        size_t count = 0;
        *pointer = decode_block(input, &cc_string_schema, sizeof(char *), &count);
        break;
    }
    case CC_KIND_POINTER:
        *pointer = decode_value(input, schema->element);
        break;
    case CC_KIND_LIST:
    case CC_KIND_PACKED: {
        cc_untyped_list *list = (cc_untyped_list *)value;
        list->items = decode_block(input, schema->element, get_element_size(schema), &list->count);
        list->capacity = list->count;
        break;
    }
    case CC_KIND_PTR_ARRAY:
        *pointer = decode_ptr_array(input, schema->element, *pointer != nullptr);
        break;
    default:
        break;
    }
}

static GString *encode_value(const cc_schema *schema, const void *value) {
    GString *out = g_string_new(nullptr);
    encode_block(out, schema, schema->size, value, value != nullptr);
    return out;
}

void *cc_value_copy(const cc_schema *schema, const void *value) {
    g_autoptr(GString) bytes = encode_value(schema, value);
    decoder input = {.next = (const uint8_t *)bytes->str, .end = (const uint8_t *)bytes->str + bytes->len};
    void *copy = decode_value(&input, schema);
    g_assert(!input.is_invalid && input.next == input.end);
    return copy;
}

char *cc_value_encode(const cc_schema *schema, const void *value) {
    g_autoptr(GString) bytes = encode_value(schema, value);
    return g_base64_encode((const uint8_t *)bytes->str, bytes->len);
}

void *cc_value_decode(const cc_schema *schema, const char *text, GError **error) {
    size_t size = 0;
    g_autofree uint8_t *bytes = g_base64_decode(text, &size);
    decoder input = {.next = bytes, .end = bytes + size};
    void *value = decode_value(&input, schema);
    if (value && !input.is_invalid && input.next == input.end)
        return value;
    cc_value_free(schema, value);
    cc_fail(error, "cannot decode the %zu-byte result of another process: it is truncated or corrupt", size);
    return nullptr;
}
