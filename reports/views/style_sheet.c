// Embeds the report's style sheet, and reads colors from its CSS variables.
#include "reports/views/style_sheet.h"

#include <glib.h>
#include <string.h>

const unsigned char cc_style_sheet[] = {
#embed "reports/web/page.css" suffix(, 0)
};

static const char *const variable_names[CC_COLOR_COUNT] = {
    [CC_COLOR_BACKGROUND] = "card",   [CC_COLOR_TEXT] = "text",
    [CC_COLOR_MUTED] = "muted",       [CC_COLOR_GRID] = "line",
    [CC_COLOR_OUTSIDE] = "inset",     [CC_COLOR_GROUND] = "ground",
    [CC_COLOR_WALL] = "wall",         [CC_COLOR_WALL_PATTERN] = "wall-texture",
    [CC_COLOR_PLATFORM] = "platform", [CC_COLOR_HAZARD] = "hazard",
    [CC_COLOR_BODY] = "body",         [CC_COLOR_READ] = "read",
    [CC_COLOR_SURFACE] = "surface",   [CC_COLOR_VIOLATION] = "violation",
};

// The light theme is defined first in the style sheet.
uint32_t cc_color_get_rgb(cc_color color) {
    g_autofree char *prefix = g_strdup_printf("--%s: #", variable_names[color]);
    const char *declaration = strstr((const char *)cc_style_sheet, prefix);
    g_assert(declaration);
    return (uint32_t)g_ascii_strtoull(declaration + strlen(prefix), nullptr, 16);
}
