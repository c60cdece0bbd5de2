cc_add_module(cc_process
  USES cc_support
  SOURCES
    barrier.c
    deadline.c
    dirty_pages.c
    fault_handler.c
    isolated.c
    pool.c
    property.c
    workers.c
)
