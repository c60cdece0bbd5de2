// The interface between the adapter and the game code.
#pragma once

void mix(long value);
void step_language(int tick);
void step_library(int tick);
