// Drives headless Chromium through its DevTools pipe. Each test starts its own browser process.
#pragma once

#include "tests/support/cli.h"

// Opens the file `name` in the test's directory, in a window of `width` pixels. `scheme` is "light" or
// "dark".
void open_page(const char *name, int width, const char *scheme);

// Returns the value of a JavaScript expression, awaited if it is a promise. The expression may call the
// functions in tests/data/browser.js.
json_t *evaluate_script(const char *format, ...) G_GNUC_PRINTF(1, 2);

// click_element and press_key send input events through the browser, as a user would. click_element clicks
// the first element that matches `selector`.
void click_element(const char *selector);
void press_key(const char *key);

// Returns the rendered text of the first element that matches `selector`.
const char *get_element_text(const char *selector);

// Returns the CPU time that the page's main thread has used.
double get_page_cpu_seconds(void);

// Fails the test on any exception, console message, dialog or attempt to load something from outside the
// page.
void assert_no_browser_errors(void);
