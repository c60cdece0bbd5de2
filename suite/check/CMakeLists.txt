cc_add_module(cc_check
  USES cc_engine cc_explore
  SOURCES
    all_replayers.c
    project.c
    project_glyphs.c
    project_runner.c
    script_pairing.c
)
