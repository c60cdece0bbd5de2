cc_add_module(cc_model
  USES cc_oracles cc_import cc_loader
  SOURCES
    finding.c
    heat.c
    known_list.c
    merge.c
    mutation.c
    results.c
    scene.c
    serialize_mutation_schema.c
    serialize_packed.c
)
