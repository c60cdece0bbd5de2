cc_add_module(cc_cost
  USES cc_explore cc_machine
  SOURCES
    cost_output.c
    cost_statistics.c
    mover_cost.c
    partitioner_cost.c
    profile.c
    timing.c
)
