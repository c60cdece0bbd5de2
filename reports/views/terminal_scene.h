// Draws the tiles around a mover's failure as text.
#pragma once

#include "reports/model/scene.h"
#include "reports/views/console.h"

/// Writes the cells around the body on the last frame of `scene`, with column and row numbers and a legend.
void cc_terminal_write_scene(cc_console *console, const cc_scene *scene);
