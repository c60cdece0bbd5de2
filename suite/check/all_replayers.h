// The complete replayer table. This is the lowest layer that can name every replayer.
#pragma once

#include "search/replay/replayers.h"

extern const cc_replayer_table cc_all_replayers;
