// The report's style sheet, which is also the one definition of the colors in pictures and Tiled maps.
#pragma once

#include <stdint.h>

typedef enum cc_color : uint8_t {
    CC_COLOR_BACKGROUND,
    CC_COLOR_TEXT,
    CC_COLOR_MUTED,
    CC_COLOR_GRID,
    CC_COLOR_OUTSIDE,
    CC_COLOR_GROUND,
    CC_COLOR_WALL,
    CC_COLOR_WALL_PATTERN,
    CC_COLOR_PLATFORM,
    CC_COLOR_HAZARD,
    CC_COLOR_BODY,
    CC_COLOR_READ,
    CC_COLOR_SURFACE,
    CC_COLOR_VIOLATION,
    CC_COLOR_COUNT
} cc_color;

/// The text of reports/web/page.css.
extern const unsigned char cc_style_sheet[];

/// Returns `color` in the style sheet's light theme, as 0xRRGGBB.
[[nodiscard]] uint32_t cc_color_get_rgb(cc_color color);
