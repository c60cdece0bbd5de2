cc_add_module(cc_loader
  USES cc_machine
  SOURCES
    loader.c
)
