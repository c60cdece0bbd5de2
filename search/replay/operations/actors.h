// Checks a partitioner against a mover's trajectory: copies of the mover (actors) run one script from
// staggered start frames.
#pragma once

#include "search/replay/operations/sequence.h"
#include "search/replay/run.h"

typedef struct cc_actors {
    cc_rule *mover;
    const cc_level *level;
    const cc_script *script;
    const char *script_name;
    uint32_t count;
} cc_actors;

/// Converts `actors` to a sequence whose cell size is the level's tile size. Each frame has one operation per
/// actor and then a `check`. An actor that reaches the end of the script is removed and reinserted.
[[nodiscard]] cc_sequence *cc_actors_make_sequence(const cc_actors *actors, const cc_rule *partitioner,
                                                   GError **error);

/// Runs the sequence of `actors` on `partitioner` as a check. The findings are shrunk, and can be replayed
/// without the mover.
[[nodiscard]] bool cc_replay_actors(cc_run *run, cc_rule *partitioner, const cc_actors *actors,
                                    GError **error);
