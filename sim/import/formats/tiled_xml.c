// Builds the JSON tree of a Tiled XML file from libxml2's SAX events.
// No handler loads a DTD or resolves an entity, so the parser never opens another file.
#include "sim/import/formats/tiled_xml.h"

#include "sim/import/formats/source_file.h"

#include <libxml/parser.h>
#include <string.h>

// How an element's node is attached to its parent's.
typedef enum attachment : uint8_t {
    ATTACH_TO_LIST,    // appended to the list `key`
    ATTACH_AS_LAYER,   // appended to "layers", with "type" set to `key`
    ATTACH_AS_MEMBER,  // stored under `key`
    ATTACH_CHILDREN,   // only its children are attached
    ATTACH_CELL_DATA,  // its children, encoding attributes and text are attached
    ATTACH_IMAGE_SIZE, // its size becomes "imagewidth" and "imageheight"
    ATTACH_POINTS,     // its points become the list `key`
    ATTACH_FLAG,       // `key` becomes true
} attachment;

// Any other element is skipped together with its children.
static const struct element {
    const char *name, *parents;
    attachment attachment;
    const char *key;
} elements[] = {
    {"tileset", " map ", ATTACH_TO_LIST, "tilesets"},
    {"tileset", " template ", ATTACH_AS_MEMBER, "tileset"},
    {"layer", " map group ", ATTACH_AS_LAYER, "tilelayer"},
    {"objectgroup", " map group ", ATTACH_AS_LAYER, "objectgroup"},
    {"imagelayer", " map group ", ATTACH_AS_LAYER, "imagelayer"},
    {"group", " map group ", ATTACH_AS_LAYER, "group"},
    {"objectgroup", " tile ", ATTACH_AS_MEMBER, "objectgroup"},
    {"tile", " tileset ", ATTACH_TO_LIST, "tiles"},
    {"tileoffset", " tileset ", ATTACH_AS_MEMBER, "tileoffset"},
    {"image", " tile ", ATTACH_IMAGE_SIZE, nullptr},
    {"object", " objectgroup ", ATTACH_TO_LIST, "objects"},
    {"object", " template ", ATTACH_AS_MEMBER, "object"},
    {"objecttype", " objecttypes ", ATTACH_TO_LIST, "objecttypes"},
    {"properties", " map tileset layer objectgroup imagelayer group tile object property item ",
     ATTACH_CHILDREN, nullptr},
    {"property", " properties objecttype ", ATTACH_TO_LIST, "properties"},
    {"item", " property item ", ATTACH_TO_LIST, "value"},
    {"data", " layer ", ATTACH_CELL_DATA, nullptr},
    {"chunk", " data ", ATTACH_TO_LIST, "chunks"},
    {"polygon", " object ", ATTACH_POINTS, "polygon"},
    {"polyline", " object ", ATTACH_POINTS, "polyline"},
    {"ellipse", " object ", ATTACH_FLAG, "ellipse"},
    {"capsule", " object ", ATTACH_FLAG, "capsule"},
    {"point", " object ", ATTACH_FLAG, "point"},
    {"text", " object ", ATTACH_FLAG, "text"},
};

typedef struct open_element {
    const char *name; // nullptr if the element is skipped
    json_t *node;
    bool holds_cells;
} open_element;

typedef struct tree_builder {
    xmlParserCtxt *parser;
    const char *path;
    json_t *root;
    open_element stack[CC_MAX_NESTING + 1]; // the root is at index 1
    int32_t depth;
    GString *cell_text;
    GError *error;
} tree_builder;

// libxml2 passes each attribute as five pointers.
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END = 4, ATTRIBUTE_FIELD_COUNT = 5 };

static void abort_parse(tree_builder *builder, const char *message) {
    if (!builder->error)
        cc_fail_at(&builder->error, builder->path, xmlSAX2GetLineNumber(builder->parser), "%s", message);
    xmlStopParser(builder->parser);
}

static json_t *make_node(const tree_builder *builder, int count, const xmlChar **attributes) {
    json_t *node = json_object();
    g_autoptr(GString) value = g_string_new(nullptr);
    for (const xmlChar **attribute = attributes; count-- > 0; attribute += ATTRIBUTE_FIELD_COUNT) {
        g_string_append_len(g_string_truncate(value, 0), (const char *)attribute[ATTRIBUTE_VALUE],
                            attribute[ATTRIBUTE_END] - attribute[ATTRIBUTE_VALUE]);
        g_string_replace(value, "&#38;", "&",
                         0); // libxml2 leaves this reference unless it substitutes entities
        json_object_set_new_nocheck(node, (const char *)attribute[ATTRIBUTE_NAME],
                                    json_string_nocheck(value->str));
    }
    json_object_set_new(node, "line", json_integer(xmlSAX2GetLineNumber(builder->parser)));
    return node;
}

static json_t *parse_points(const char *text) {
    json_t *points = json_array();
    g_auto(GStrv) tokens = cc_split_tokens(text, ",");
    for (char **token = tokens; *token; token += token[1] ? 2 : 1)
        json_array_append_new(points, json_pack("{s:s, s:s}", "x", token[0], "y", token[1] ? token[1] : ""));
    return points;
}

static void append_to_list(json_t *parent, const char *key, json_t *node) {
    if (!json_is_array(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_array());
    json_array_append(json_object_get(parent, key), node);
}

// Attaches `node` to `parent`, and returns the node that receives the element's children.
static json_t *attach_node(json_t *parent, const struct element *element, json_t *node) {
    switch (element->attachment) {
    case ATTACH_TO_LIST:
        append_to_list(parent, element->key, node);
        return node;
    case ATTACH_AS_LAYER:
        json_object_set_new(node, "type", json_string(element->key));
        append_to_list(parent, "layers", node);
        return node;
    case ATTACH_AS_MEMBER:
        json_object_set(parent, element->key, node);
        return node;
    case ATTACH_CELL_DATA:
        json_object_set(parent, "encoding", json_object_get(node, "encoding"));
        json_object_set(parent, "compression", json_object_get(node, "compression"));
        break;
    case ATTACH_IMAGE_SIZE:
        json_object_set(parent, "imagewidth", json_object_get(node, "width"));
        json_object_set(parent, "imageheight", json_object_get(node, "height"));
        break;
    case ATTACH_POINTS:
        json_object_set_new(parent, element->key, parse_points(cc_json_get_string(node, "points")));
        break;
    case ATTACH_FLAG:
        json_object_set_new(parent, element->key, json_true());
        break;
    case ATTACH_CHILDREN:
        break;
    }
    return parent;
}

static const struct element *find_element(const char *name, const char *parent) {
    char pattern[32];
    g_snprintf(pattern, sizeof pattern, " %s ", parent);
    for (const struct element *element = elements; element < elements + G_N_ELEMENTS(elements); element++)
        if (g_str_equal(name, element->name) && strstr(element->parents, pattern))
            return element;
    return nullptr;
}

// Appends a <tile gid="5"/> element, from the encoding with one element per cell, as a CSV field.
static void append_cell(tree_builder *builder, int count, const xmlChar **attributes) {
    for (const xmlChar **attribute = attributes; count-- > 0; attribute += ATTRIBUTE_FIELD_COUNT) {
        if (g_str_equal(attribute[ATTRIBUTE_NAME], "gid")) {
            g_string_append_len(builder->cell_text, (const char *)attribute[ATTRIBUTE_VALUE],
                                attribute[ATTRIBUTE_END] - attribute[ATTRIBUTE_VALUE]);
            g_string_append_c(builder->cell_text, ',');
            return;
        }
    }
    g_string_append(builder->cell_text, "0,");
}

static void open_child(tree_builder *builder, const char *name, int count, const xmlChar **attributes) {
    const open_element *parent = &builder->stack[builder->depth - 1];
    if (parent->holds_cells && g_str_equal(name, "tile")) {
        append_cell(builder, count, attributes);
        return;
    }
    const struct element *element = parent->name ? find_element(name, parent->name) : nullptr;
    if (!element)
        return;
    g_autoptr(json_t) node = make_node(builder, count, attributes);
    const bool holds_cells = element->attachment == ATTACH_CELL_DATA || g_str_equal(name, "chunk");
    builder->stack[builder->depth] =
        (open_element){element->name, attach_node(parent->node, element, node), holds_cells};
    g_string_truncate(builder->cell_text, 0);
}

static void on_element_start(void *context, const xmlChar *name, const xmlChar *, const xmlChar *, int,
                             const xmlChar **, int attribute_count, int, const xmlChar **attributes) {
    tree_builder *builder = context;
    if (builder->depth == CC_MAX_NESTING) {
        abort_parse(builder, "the elements are nested past the limit of 64");
        return;
    }
    builder->stack[++builder->depth] = (open_element){};
    if (builder->depth > 1) {
        open_child(builder, (const char *)name, attribute_count, attributes);
    } else if (!builder->root) {
        builder->root = make_node(builder, attribute_count, attributes);
        json_object_set_new(builder->root, "type", json_string_nocheck((const char *)name));
        builder->stack[1] = (open_element){cc_json_get_string(builder->root, "type"), builder->root, false};
    }
}

static void on_element_end(void *context, const xmlChar *, const xmlChar *, const xmlChar *) {
    tree_builder *builder = context;
    const open_element *closed = &builder->stack[builder->depth--];
    if (!closed->holds_cells)
        return;
    json_object_set_new(closed->node, "data",
                        json_stringn_nocheck(builder->cell_text->str, builder->cell_text->len));
    g_string_truncate(builder->cell_text, 0);
}

static void on_text(void *context, const xmlChar *text, int length) {
    tree_builder *builder = context;
    if (builder->stack[builder->depth].holds_cells)
        g_string_append_len(builder->cell_text, (const char *)text, length);
}

static void on_entity_declaration(void *context, const xmlChar *, int, const xmlChar *, const xmlChar *,
                                  xmlChar *) {
    abort_parse(context, "the file declares an XML entity, which is not supported; save it again from Tiled");
}

static void on_error(void *context, xmlError *xml_error) {
    tree_builder *builder = context;
    if (builder->error || xml_error->level < XML_ERR_FATAL)
        return;
    g_autofree char *message = g_utf8_make_valid(xml_error->message ? xml_error->message : "", -1);
    cc_fail_at(&builder->error, builder->path, MAX(xml_error->line, 1),
               "the XML is truncated or malformed: %s", g_strchomp(g_strdelimit(message, "\n", ' ')));
}

json_t *cc_parse_tiled_xml(const char *bytes, size_t size, const char *path, GError **error) {
    constexpr size_t CHUNK_BYTES = 1 << 16; // libxml2 rejects more than 10 MB of buffered input
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_element_start,
                             .endElementNs = on_element_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .entityDecl = on_entity_declaration,
                             .serror = (xmlStructuredErrorFunc)on_error};
    g_autoptr(GString) cell_text = g_string_new(nullptr);
    tree_builder builder = {.path = path, .cell_text = cell_text};
    xmlSetStructuredErrorFunc(&builder,
                              handler.serror); // encoding errors are not reported through the parser
    builder.parser = xmlCreatePushParserCtxt(&handler, &builder, nullptr, 0, nullptr);
    xmlCtxtUseOptions(builder.parser, XML_PARSE_NONET);
    for (size_t offset = 0; offset < size && !builder.error; offset += CHUNK_BYTES)
        xmlParseChunk(builder.parser, bytes + offset, (int)MIN(size - offset, CHUNK_BYTES), false);
    if (!builder.error && (builder.depth || !builder.root))
        abort_parse(&builder, "the file is truncated; save it again from the editor");
    if (!builder.error && xmlParseChunk(builder.parser, nullptr, 0, true) != 0)
        abort_parse(&builder, "the XML is malformed");
    xmlFreeDoc(builder.parser->myDoc);
    xmlFreeParserCtxt(builder.parser);
    xmlSetStructuredErrorFunc(nullptr, nullptr);
    if (!builder.error)
        return builder.root;
    g_propagate_error(error, builder.error);
    json_decref(builder.root);
    return nullptr;
}
