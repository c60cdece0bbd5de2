// Updates the reference model of a partitioner.
#include "oracles/reference_model.h"

void cc_reference_model_clear(cc_reference_model *model, bool touching) {
    model->word_count = model->count = 0;
    model->touching = touching;
}

void cc_reference_model_put(cc_reference_model *model, const cc_proxy *proxy) {
    g_assert(proxy->id < CC_MAX_PROXIES);
    for (; model->word_count <= proxy->id / CC_SCAN_LANES; model->word_count++) {
        model->present[model->word_count] = 0;
        for (uint32_t lane = 0; lane < CC_SCAN_LANES; lane++)
            cc_scan_set_box(&model->blocks[model->word_count], lane, cc_scan_empty_box);
    }
    model->count += !cc_id_set_contains(model->present, proxy->id);
    model->proxies[proxy->id] = *proxy;
    cc_id_set_assign(model->present, proxy->id, true);
    cc_scan_set_box(model->blocks, proxy->id, cc_scan_normalize_box(proxy->bounds, model->touching));
}

void cc_reference_model_remove(cc_reference_model *model, uint32_t id) {
    g_assert(cc_reference_model_contains(model, id));
    model->count--;
    cc_id_set_assign(model->present, id, false);
    cc_scan_set_box(model->blocks, id, cc_scan_empty_box);
}
