// Applies inserts, moves and removes to a partitioner.
#include "search/replay/operations/driver.h"

static void start_instance(cc_driver *driver) {
    cc_rule_reset(driver->rule);
    driver->changed = true;
    driver->refusals = 0;
    cc_watchdog_reset();
    if (driver->rule->partitioner->open)
        driver->rule->partitioner->open(driver->cell_w, driver->cell_h);
}

void cc_driver_open(cc_driver *driver, cc_rule *rule, const cc_sequence *sequence) {
    driver->rule = rule;
    driver->cell_w = sequence->cell_w;
    driver->cell_h = sequence->cell_h;
    cc_reference_model_clear(&driver->model, rule->partitioner->touching);
    start_instance(driver);
}

void cc_driver_close(const cc_driver *driver) {
    if (driver->rule->partitioner->close)
        driver->rule->partitioner->close();
}

// Passes proxy `id` to `submit`. Returns false if the rule refused it for lack of capacity.
static bool submit_proxy(cc_driver *driver, uint32_t id, void (*submit)(const cc_proxy *proxy)) {
    const cc_partitioner *partitioner = driver->rule->partitioner;
    driver->proxies[id] = driver->model.proxies[id];
    cc_watchdog_reset();
    submit(&driver->proxies[id]);
    const bool refused = partitioner->refused && partitioner->refused();
    driver->refusals += refused;
    return !refused;
}

void cc_driver_rebuild(cc_driver *driver) {
    start_instance(driver);
    for (uint32_t id = 0; cc_reference_model_next(&driver->model, &id); id++)
        submit_proxy(driver, id, driver->rule->partitioner->insert);
}

void cc_reference_model_apply(cc_reference_model *model, const cc_operation *operation, uint32_t step) {
    const uint32_t id = cc_operation_get_id(operation, step);
    const bool is_present = cc_reference_model_contains(model, id);
    if (operation->kind == CC_REMOVE) {
        if (is_present)
            cc_reference_model_remove(model, id);
        return;
    }
    cc_proxy proxy = {id, .group = operation->group, .flags = operation->flags, .lone = operation->lone};
    if (is_present)
        proxy = model->proxies[id];
    proxy.bounds = cc_operation_get_box(operation, step);
    cc_reference_model_put(model, &proxy);
}

void cc_driver_apply(cc_driver *driver, const cc_operation *operation, uint32_t step) {
    const cc_partitioner *partitioner = driver->rule->partitioner;
    const uint32_t id = cc_operation_get_id(operation, step);
    const bool is_present = cc_reference_model_contains(&driver->model, id);
    const bool moves = is_present && operation->kind != CC_REMOVE && partitioner->move;
    cc_reference_model_apply(&driver->model, operation, step);
    driver->changed = true;
    cc_watchdog_reset();
    if (is_present && !moves)
        partitioner->remove(id);
    if (operation->kind == CC_REMOVE ||
        submit_proxy(driver, id, moves ? partitioner->move : partitioner->insert))
        return;
    cc_reference_model_remove(&driver->model, id);
    if (moves)
        partitioner->remove(id);
}

void cc_driver_refresh(cc_driver *driver) {
    cc_watchdog_reset();
    if (driver->changed && driver->rule->partitioner->refresh)
        driver->rule->partitioner->refresh();
    driver->changed = false;
}

void cc_ignore_result(uint32_t) {}

void cc_ignore_pair(uint32_t, uint32_t) {}
