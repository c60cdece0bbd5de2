// Prepares a mover's finding for drawing.
#include "reports/model/scene.h"

#include "sim/level/script.h"
#include "sim/level/text_map.h"

cc_scene *cc_scene_new(const cc_finding *finding) {
    static const cc_mover_evidence no_evidence = {};
    const char *level_text = finding->level.text;
    cc_level *level = level_text ? cc_text_map_parse(level_text, "level", 1, nullptr, nullptr) : nullptr;
    if (!level)
        return nullptr;
    const cc_mover_evidence *evidence = finding->mover_evidence ? finding->mover_evidence : &no_evidence;
    cc_scene *scene = g_new(cc_scene, 1);
    *scene = (cc_scene){.level = level,
                        .finding = finding,
                        .evidence = evidence,
                        .first_frame = evidence->first_frame,
                        .frames = evidence->frames.items,
                        .frame_count = evidence->frames.count,
                        .marks = evidence->marks.items,
                        .mark_count = evidence->marks.count};
    if (!scene->frame_count) {
        // No frame is recorded if, for example, the start is outside the level. Draw the pixel above the
        // foot.
        const int32_t x = finding->alarm.x;
        const int32_t y = finding->alarm.y;
        scene->placeholder_frame =
            (cc_frame){.box = {x, y - 1, x + 1, y}, .foot_x = x, .label = -1, .surface_y = CC_NO_SURFACE};
        scene->frames = &scene->placeholder_frame;
        scene->frame_count = 1;
        scene->first_frame = finding->alarm.frames;
    }
    return scene;
}

void cc_scene_free(cc_scene *scene) {
    if (scene)
        cc_level_free(scene->level);
    g_free(scene);
}

const cc_tile *cc_scene_get_tile(const cc_scene *scene, size_t frame_index, int32_t col, int32_t row) {
    const cc_level *level = scene->level;
    int32_t tile_id = -1;
    CC_FOR_EACH (mark, &scene->evidence->marks)
        if (mark->kind == CC_MARK_CHANGED && mark->frame <= scene->first_frame + frame_index &&
            mark->rect.left == col * level->tile_w && mark->rect.top == row * level->tile_h)
            tile_id = cc_level_find_glyph(level, mark->value);
    return tile_id < 0 ? cc_tile_at(level, col, row) : &level->tiles[tile_id];
}

char *cc_evidence_format_buttons(const cc_mover_evidence *evidence, uint32_t buttons) {
    const char *names[CC_MAX_BUTTONS + 1] = {};
    for (size_t bit = 0; bit < CC_MAX_BUTTONS; bit++)
        names[bit] = bit < evidence->button_names.count ? evidence->button_names.items[bit] : "?";
    return cc_buttons_format(buttons, &(cc_names){.buttons = (char **)names});
}
