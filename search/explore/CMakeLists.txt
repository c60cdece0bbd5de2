cc_add_module(cc_explore
  USES cc_replay
  SOURCES
    archive.c
    burst.c
    calibrate.c
    claims.c
    exact.c
    exact_worker.c
    expander.c
    explore.c
    positions.c
    search.c
    successors.c
    trapped.c
    unreached.c
    visited_set.c
)
