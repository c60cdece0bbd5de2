// A reference for proofs: an explicit search of every concrete map of a small room.
#pragma once

#include "search/prove/room.h"

/// Returns the properties that `rule` violates from any start, under any input, on any map of `room`. Stops
/// at the first hang. Runs rule code, so call it in a worker.
cc_properties run_brute_force(cc_rule *rule, cc_room *room);
