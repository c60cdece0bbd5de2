add_subdirectory(cost)
if(CLIPCHECK_BENCHMARKS)
  add_subdirectory(peers)
endif()
