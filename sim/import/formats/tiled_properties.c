// Reads a Tiled project's custom types, and resolves properties against them.
#include "sim/import/formats/tiled_properties.h"

#include <string.h>

// Tiled 1.9 wrote "class" where other versions write "type".
const char *cc_tiled_get_class(const json_t *node) {
    const char *name = cc_json_get_string(node, "class");
    name = name && *name ? name : cc_json_get_string(node, "type");
    return name && *name ? name : nullptr;
}

// Properties are an array or, before Tiled 1.2, an object keyed by name.
const json_t *cc_tiled_find_property(const json_t *node, const char *name) {
    const json_t *properties = json_object_get(node, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++)
        if (cc_token_equals(cc_json_get_string(json_array_get(properties, i), "name"), name))
            return json_object_get(json_array_get(properties, i), "value");
    return json_object_get(properties, name);
}

// Adds the object types of Tiled 1.8 and earlier, from their XML or JSON file, as classes.
static bool add_object_types(json_t *types, const char *path, GError **error) {
    g_autoptr(json_t) root = cc_document_read(path, "object types file", error);
    const json_t *list = json_is_array(root) ? root : json_object_get(root, "objecttypes");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = cc_json_get_string(json_array_get(list, i), "name");
        json_t *members = json_object_get(json_array_get(list, i), "properties");
        for (size_t k = 0; k < json_array_size(members); k++)
            json_object_set(json_array_get(members, k), "value",
                            json_object_get(json_array_get(members, k), "default"));
        if (name && !json_object_get(types, name))
            json_object_set_new(types, name,
                                json_pack("{s:[s, s], s:O*}", "useAs", "object", "tile", "members", members));
    }
    return root != nullptr;
}

static json_t *read_project_types(const char *path, GError **error) {
    g_autoptr(json_t) project = cc_document_read(path, "Tiled project", error);
    if (!project)
        return nullptr;
    g_autoptr(json_t) types = json_object();
    const json_t *list = json_object_get(project, "propertyTypes");
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_set(types, cc_json_get_string(json_array_get(list, i), "name"), json_array_get(list, i));
    const char *reference = cc_json_get_string(project, "objectTypesFile");
    g_autofree char *types_path =
        reference && *reference ? cc_document_resolve_path(path, reference) : nullptr;
    // Projects keep this setting after the file is deleted, and Tiled then ignores it.
    if (types_path && g_file_test(types_path, G_FILE_TEST_EXISTS) &&
        !add_object_types(types, types_path, error))
        return nullptr;
    return g_steal_pointer(&types);
}

json_t *cc_tiled_read_types(cc_source_file *file, const char *project_path, GError **error) {
    g_auto(GStrv) paths = project_path ? g_strdupv((char *[]){(char *)project_path, nullptr})
                                       : cc_find_project_files(file->path, ".tiled-project");
    g_autoptr(json_t) result = json_object();
    for (char **path = paths; *path; path++) {
        g_autoptr(json_t) types = read_project_types(*path, error);
        if (!types)
            return nullptr;
        if (!json_object_size(types) || json_equal(types, result))
            continue;
        if (json_object_size(result)) {
            cc_fail(
                error,
                "%s and %s define different classes; choose one with the legend line 'tiled-project = FILE'",
                file->project_path, *path);
            return nullptr;
        }
        json_object_update(result, types);
        file->project_path = g_string_chunk_insert(file->strings, *path);
    }
    return g_steal_pointer(&result);
}

typedef struct property_resolver {
    cc_source_file *file;
    const json_t *types;
    cc_collision_properties result;
    int32_t remaining_class_values; // bounds the expansion of classes that contain themselves
} property_resolver;

// Adds to `resolved` (name -> property node) each of `properties` whose name is not yet a key.
static void merge_properties(json_t *resolved, json_t *properties) {
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const char *name = cc_json_get_string(json_array_get(properties, i), "name");
        if (name && !json_object_get(resolved, name))
            json_object_set(resolved, name, json_array_get(properties, i));
    }
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach (properties, name, value)
        if (!json_object_get(resolved, name))
            json_object_set_new(resolved, name, json_pack("{s:O}", "value", value));
}

// Maps spell the key "propertytype", and projects "propertyType".
static const json_t *find_custom_type(const property_resolver *resolver, const json_t *property) {
    const char *name = cc_json_get_string(property, "propertytype");
    return json_object_get(resolver->types, name ? name : cc_json_get_string(property, "propertyType"));
}

// Returns the comma-separated names that the integer `value` represents in the enum `type`.
static char *format_enum_value(const json_t *type, int64_t value) {
    const json_t *names = json_object_get(type, "values");
    const bool is_flags = json_is_true(json_object_get(type, "valuesAsFlags"));
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)) &&
            (is_flags ? i < 63 && value >> i & 1 : (size_t)value == i))
            g_string_append_printf(text, "%s%s", text->len ? "," : "",
                                   json_string_value(json_array_get(names, i)));
    return g_string_free(text, false);
}

// Returns the members of a class-typed property, with the class's defaults for those that are not set.
static json_t *resolve_members(const json_t *property, const json_t *type) {
    json_t *members = json_object();
    merge_properties(members, json_object_get(property, "properties")); // the XML form
    merge_properties(members, json_object_get(type, "members"));
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach (json_object_get(property, "value"), name,
                         value) { // the JSON form has no member types
        json_t *definition = json_object_get(members, name);
        json_t *member = definition ? json_copy(definition) : json_object();
        json_object_set(member, "value", value);
        json_object_set_new(members, name, member);
    }
    return members;
}

static bool is_class_value(const json_t *property) {
    return cc_token_equals(cc_json_get_string(property, "type"), "class") ||
           json_is_object(json_object_get(property, "value"));
}

static void add_properties(property_resolver *resolver, json_t *resolved);

static void add_property(property_resolver *resolver, const char *name, const json_t *property) {
    const json_t *value = json_object_get(property, "value");
    const json_t *type = find_custom_type(resolver, property);
    const char *type_name = cc_json_get_string(property, "type");
    const bool is_number =
        json_is_number(value) ||
        (json_is_string(value) && (cc_token_equals(type_name, "int") || cc_token_equals(type_name, "float")));
    const double number =
        json_is_string(value) ? g_ascii_strtod(json_string_value(value), nullptr) : json_number_value(value);
    if (is_class_value(property)) {
        g_autoptr(json_t) members =
            resolver->remaining_class_values-- > 0 ? resolve_members(property, type) : nullptr;
        add_properties(resolver, members);
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            add_property(resolver, name, json_array_get(value, i));
    } else if (is_number && json_object_get(type, "values") && fabs(number) <= UINT32_MAX) {
        g_autofree char *text = format_enum_value(type, (int64_t)number);
        cc_collision_properties_add(&resolver->result, name, text);
    } else {
        cc_collision_properties_add(&resolver->result, name,
                                    !is_number    ? cc_document_get_property_text(value)
                                    : number != 0 ? "true"
                                                  : "false");
    }
}

// Class-typed properties are added last, so that a direct property takes precedence over a nested member.
static void add_properties(property_resolver *resolver, json_t *resolved) {
    for (int32_t pass = 0; pass < 2; pass++) {
        const char *name = nullptr;
        const json_t *property = nullptr;
        json_object_foreach (resolved, name, property)
            if (is_class_value(property) == (pass == 1))
                add_property(resolver, cc_source_intern_text(resolver->file, name), property);
    }
}

static bool is_class_for(const json_t *type, const char *usage) {
    const json_t *usages = json_object_get(type, "useAs");
    for (size_t i = 0; i < json_array_size(usages); i++)
        if (cc_token_equals(json_string_value(json_array_get(usages, i)), usage))
            return true;
    return false;
}

cc_collision_properties cc_tiled_resolve_properties(cc_source_file *file, const json_t *types,
                                                    cc_tiled_property_sources sources) {
    g_autoptr(json_t) resolved = json_object();
    merge_properties(resolved, json_object_get(sources.node, "properties"));
    merge_properties(resolved, json_object_get(sources.template_object, "properties"));
    merge_properties(resolved, json_object_get(sources.tile, "properties"));
    const json_t *type = json_object_get(types, sources.class_name);
    if (is_class_for(type, sources.usage))
        merge_properties(resolved, json_object_get(type, "members"));
    property_resolver resolver = {file, types, .remaining_class_values = 256};
    add_properties(&resolver, resolved);
    cc_collision_properties_add_class(&resolver.result, cc_source_intern_text(file, sources.class_name));
    return resolver.result;
}
