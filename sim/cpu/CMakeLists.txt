cc_add_module(cc_cpu
  USES cc_support
  SOURCES
    m6502.c
    z80.c
)
