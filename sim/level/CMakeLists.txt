cc_add_module(cc_level
  USES cc_support cc_public_headers
  SOURCES
    level.c
    script.c
    text_map.c
    text_map_format.c
)
