// Interprets the names, classes and properties with which games mark collision in their editors.
// Names are compared by letters and digits only, ignoring case, so "Spawn Point" equals "spawn_point".
#pragma once

#include "sim/support/error.h"

constexpr size_t CC_MAX_NAME_BYTES = 200;

/// An extra pixel kind during import: solid. It resolves to wall in a full cell and to ground in a partial
/// one.
enum { CC_BLOCKS = 64 };

typedef enum cc_collision_flag : uint8_t {
    CC_COLLISION_UNSTATED,
    CC_COLLISION_OFF,
    CC_COLLISION_ON
} cc_collision_flag;

/// The collision information in the properties and class of a layer, tile or object.
typedef struct cc_collision_properties {
    cc_collision_flag flag;
    uint8_t priority;            // of `property`; the highest determines `flag`
    uint8_t kind;                // one pixel kind, CC_BLOCKS or 0
    uint8_t denied_kinds;        // kinds whose property is false, as in one_way=false
    uint8_t guessed_kind;        // the kind that `unrecognized` suggests
    bool is_dynamic;             // bodyType=dynamic: a physics body that moves freely
    bool has_damage_property;    // the property `damage` is present
    bool has_nez_property;       // a property of the Nez engine is present
    const char *property;        // the property that set `flag`
    const char *unrecognized;    // a collision-like class or property with no defined meaning, or nullptr
    const char *sensor_property; // a true property such as isSensor, or nullptr
    const char *non_solid_class; // a class for which cc_is_non_solid_name is true, or nullptr
} cc_collision_properties;

/// The information derived from a layer's name.
typedef struct cc_name_hint {
    enum : uint8_t { CC_NAMED_NOTHING, CC_NAMED_INTGRID, CC_NAMED_SOLID, CC_NAMED_COLLISION } strength;
    uint8_t kind;         // one-way, ladder, hazard or goal; or 0
    uint8_t guessed_kind; // the kind that a collision-like name suggests, or 0
    bool is_decoration;   // background, foreground or decoration
    bool is_platforms;    // the name is "platforms"
    bool is_ground;       // ground, terrain or floor: geometry in a side view, art in a top-down view
    bool is_non_solid;    // the name suggests contents other than solids, such as water or ladders
} cc_name_hint;

bool cc_names_match(const char *a, const char *b);

/// Adds the property `name` with `value` as text. `name` must outlive `properties`. Among properties of equal
/// priority, the first one added takes precedence.
void cc_collision_properties_add(cc_collision_properties *properties, const char *name, const char *value);

/// Adds a class, type or tag. `name` may be nullptr, and must outlive `properties`.
void cc_collision_properties_add_class(cc_collision_properties *properties, const char *name);

/// Like cc_collision_properties_add_class, but a type whose name implies solid is only a guess, because an
/// entity named "Block" or "Wall" is often movable or destructible.
void cc_collision_properties_add_entity_type(cc_collision_properties *properties, const char *name);

/// Copies from `parent` each value that is unset in `properties`.
void cc_collision_properties_inherit(cc_collision_properties *properties,
                                     const cc_collision_properties *parent);

/// Returns the hint derived from the layer name `name`, which may be nullptr.
cc_name_hint cc_classify_layer_name(const char *name);

/// Returns the kind that `name` states exactly, such as CC_BLOCKS for "Walls", or 0.
uint8_t cc_classify_name(const char *name);

/// Returns the kind other than solid that `name` states apart from generic words, such as CC_LADDER for
/// "Ladder Collision" or "Ladder Tiles", or 0.
uint8_t cc_classify_qualified_name(const char *name);

/// Returns true if `name` refers to something that usually does not block the player, such as water.
bool cc_is_non_solid_name(const char *name);

/// Returns the kind that a collision-like `name` suggests, such as CC_BLOCKS for "SecretWall" or "Border", or
/// 0. A guess is never geometry by itself: the legend must confirm or reject it.
uint8_t cc_guess_kind(const char *name);

/// Returns how strongly an object's name indicates the player's start, from 0 (not at all) to 3.
int32_t cc_rank_start_name(const char *name);
