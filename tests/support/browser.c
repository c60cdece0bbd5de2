// Drives headless Chromium.
#include "tests/support/browser.h"

#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static struct {
    GPid pid;
    FILE *to, *from;
    json_t *session;
    int call_count, loads;
    GString *errors;
} browser;

static json_t *read_message(void) {
    char *text = nullptr;
    size_t size = 0;
    cr_assert_gt(getdelim(&text, &size, 0, browser.from), 0, "Chromium closed its DevTools pipe");
    json_t *message = json_loads(text, 0, nullptr);
    const char *event = cc_json_get_string_or(message, "method", "");
    browser.loads += g_str_equal(event, "Page.loadEventFired");
    cr_assert(!g_str_equal(event, "Page.javascriptDialogOpening"), "%s", text);
    if (g_strv_contains((const char *const[]){"Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                              "Log.entryAdded", nullptr},
                        event))
        g_string_append_printf(browser.errors, "%s\n", text);
    free(text);
    return message;
}

static json_t *call_method(const char *method, json_t *parameters) {
    json_dumpf(json_pack("{s:i, s:s, s:o*, s:O*}", "id", ++browser.call_count, "method", method, "params",
                         parameters, "sessionId", browser.session),
               browser.to, 0);
    fputc(0, browser.to);
    fflush(browser.to);
    json_t *reply = read_message();
    while (cc_json_get_int(reply, "id") != browser.call_count)
        reply = read_message();
    cr_assert_not_null(json_object_get(reply, "result"), "%s: %s", method, cc_json_format(reply));
    return json_object_get(reply, "result");
}

// Chromium exits when its pipe closes.
static void stop_browser(void) {
    fclose(browser.to);
    fclose(browser.from);
    waitpid(browser.pid, nullptr, 0);
}

static void start_browser(void) {
    const char *argv[] = {"chromium",
                          "--headless",
                          "--remote-debugging-pipe",
                          "--disable-gpu",
                          "--disable-quic",
                          "--no-first-run",
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--disable-sync",
                          g_strconcat("--user-data-dir=", get_test_directory(), "/profile", nullptr),
                          geteuid() == 0 ? "--no-sandbox" : nullptr,
                          nullptr};
    int to[2];
    int from[2];
    cr_assert(g_unix_open_pipe(to, FD_CLOEXEC, nullptr) && g_unix_open_pipe(from, FD_CLOEXEC, nullptr));
    cr_assert(g_spawn_async_with_pipes_and_fds(nullptr, argv, nullptr,
                                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                                   G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                               nullptr, nullptr, -1, -1, -1, (const int[]){to[0], from[1]},
                                               (const int[]){3, 4}, 2, &browser.pid, nullptr, nullptr,
                                               nullptr, nullptr),
              "chromium is not on PATH; 'make test' installs it");
    close(to[0]);
    close(from[1]);
    browser.to = fdopen(to[1], "w");
    browser.from = fdopen(from[0], "r");
    browser.errors = g_string_new(nullptr);
    atexit(stop_browser);
    json_t *target = json_object_get(
        call_method("Target.createTarget", json_pack("{s:s}", "url", "about:blank")), "targetId");
    browser.session = json_object_get(
        call_method("Target.attachToTarget", json_pack("{s:O, s:b}", "targetId", target, "flatten", true)),
        "sessionId");
    call_method("Page.enable", nullptr);
    call_method("Runtime.enable", nullptr);
    call_method("Log.enable", nullptr);
    call_method("Performance.enable", json_pack("{s:s}", "timeDomain", "threadTicks"));
    call_method("Page.addScriptToEvaluateOnNewDocument",
                json_pack("{s:s}", "source", read_file(CC_SOURCE_DIR "/tests/data/browser.js")));
}

void open_page(const char *name, int width, const char *scheme) {
    if (!browser.pid)
        start_browser();
    call_method("Emulation.setDeviceMetricsOverride",
                json_pack("{s:i, s:i, s:i, s:b}", "width", width, "height", 800, "deviceScaleFactor", 1,
                          "mobile", false));
    call_method("Emulation.setEmulatedMedia",
                json_pack("{s:[{s:s, s:s}]}", "features", "name", "prefers-color-scheme", "value", scheme));
    const int loads = browser.loads;
    call_method("Page.navigate",
                json_pack("{s:s}", "url",
                          g_filename_to_uri(g_build_filename(get_test_directory(), name, nullptr), nullptr,
                                            nullptr)));
    while (browser.loads == loads)
        read_message();
    evaluate_script("waitForPage()");
}

json_t *evaluate_script(const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *expression = g_strdup_vprintf(format, args);
    va_end(args);
    const json_t *result =
        call_method("Runtime.evaluate", json_pack("{s:s, s:b, s:b}", "expression", expression, "awaitPromise",
                                                  true, "returnByValue", true));
    cr_assert_null(json_object_get(result, "exceptionDetails"), "%s: %s\n%s", expression,
                   cc_json_format(result), browser.errors->str);
    return json_object_get(json_object_get(result, "result"), "value");
}

void click_element(const char *selector) {
    json_t *point = evaluate_script("getElementCenter(`%s`)", selector);
    for (const char *const *type = (const char *const[]){"mousePressed", "mouseReleased", nullptr}; *type;
         type++) {
        json_t *event = json_pack("{s:s, s:s, s:i}", "type", *type, "button", "left", "clickCount", 1);
        json_object_update(event, point);
        call_method("Input.dispatchMouseEvent", event);
    }
    evaluate_script("waitForPage()");
}

void press_key(const char *key) {
    call_method("Input.dispatchKeyEvent", json_pack("{s:s, s:s}", "type", "rawKeyDown", "key", key));
    call_method("Input.dispatchKeyEvent", json_pack("{s:s, s:s}", "type", "keyUp", "key", key));
}

const char *get_element_text(const char *selector) {
    return json_string_value(evaluate_script("document.querySelector(`%s`).innerText", selector));
}

double get_page_cpu_seconds(void) {
    size_t i = 0;
    const json_t *metric = nullptr;
    const json_t *metrics = json_object_get(call_method("Performance.getMetrics", nullptr), "metrics");
    json_array_foreach (metrics, i, metric)
        if (g_str_equal(cc_json_get_string(metric, "name"), "TaskDuration"))
            break;
    cr_assert_lt(i, json_array_size(metrics));
    return json_number_value(json_object_get(metric, "value"));
}

void assert_no_browser_errors(void) {
    evaluate_script("waitForPage()");
    cr_assert_str_empty(browser.errors->str);
}
