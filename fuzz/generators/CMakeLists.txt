cc_add_module(cc_generators
  USES cc_replay
  SOURCES
    generator.c
    generator_set.c
    mover/boundary_levels.c
    mover/input_generator.c
    mover/level_generator.c
    mover/mover_case.c
    mover/mover_generator.c
    mover/tile_set.c
    mover/tile_set_list.c
    partition/sequence_generator.c
    partition/sequence_mutator.c
    query/query_case.c
    query/query_generator.c
)
