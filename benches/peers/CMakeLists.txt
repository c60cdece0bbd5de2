# The programs that the benchmarks' run scripts build. They may include any layer, and the shipped rules.
add_library(cc_benchmark INTERFACE)
target_include_directories(cc_benchmark INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(cc_benchmark INTERFACE cc_mutate cc_cost)

function(add_benchmark_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE cc_benchmark)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(${name} cc_data_files)
endfunction()

add_benchmark_program(make-level support/make_level.c)
add_benchmark_program(make-map levels/make_map.c)
add_benchmark_program(run-6502 cpu6502/main.c)
add_benchmark_program(audit-proofs soundness/main.c
  ${PROJECT_SOURCE_DIR}/tests/support/soundness.c ${PROJECT_SOURCE_DIR}/tests/support/brute_force.c)

find_program(SPIN spin REQUIRED)
add_custom_command(OUTPUT pan.c DEPENDS explore/slope.pml
  COMMAND ${SPIN} -a ${CMAKE_CURRENT_SOURCE_DIR}/explore/slope.pml)
add_benchmark_program(spin-slope pan.c explore/spin_rule.c)
set_source_files_properties(pan.c PROPERTIES
  COMPILE_OPTIONS "-w;-std=gnu17;-DSAFETY;-DNOREDUCE;-DNOCOMP;-DSFH;-DNOFAIR;-DNOBOUNDCHECK;-DMEMLIM=8192")

find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
find_library(BOX2D_LIBRARY box2d REQUIRED)
add_benchmark_program(bench-partition partition/box2d.cpp partition/chipmunk.c partition/main.c partition/scalar.c
  partition/shipped_grid.c ${PROJECT_SOURCE_DIR}/sim/rules/grid/grid.c)
target_compile_definitions(bench-partition PRIVATE GRID_MAX_PROXIES=10000 GRID_LINK=unsigned)
target_link_libraries(bench-partition PRIVATE ${CHIPMUNK_LIBRARY} ${BOX2D_LIBRARY})
set_source_files_properties(partition/scalar.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

# add_libfuzzer_program(TARGET PROGRAM FLAGS flag... SOURCES file...). Only clang has libFuzzer, so it compiles
# and instruments SOURCES, which are relative to the project. The rest comes from the modules' libraries.
function(add_libfuzzer_program target program)
  cmake_parse_arguments(PARSE_ARGV 2 argument "" "" "FLAGS;SOURCES")
  list(TRANSFORM argument_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  get_property(modules GLOBAL PROPERTY CC_MODULES)
  list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE libraries)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${program} DEPENDS ${modules} ${argument_SOURCES} VERBATIM
    COMMAND ${CC_CLANG_PATH} -std=gnu23 -w -D_GNU_SOURCE -DCC_LLVM_VERSION="${CC_LLVM_VERSION}" -I${PROJECT_SOURCE_DIR}
      -I${PROJECT_SOURCE_DIR}/sim/include ${GLIB_CFLAGS} ${IMPORT_LIBRARIES_CFLAGS} ${argument_FLAGS} ${argument_SOURCES}
      -static-libstdc++ -Wl,--start-group ${libraries} -Wl,--end-group ${GLIB_LDFLAGS} ${SUPPORT_LIBRARIES_LDFLAGS}
      ${IMPORT_LIBRARIES_LDFLAGS} ${LIBELF_LDFLAGS} -o ${PROJECT_BINARY_DIR}/${program})
  add_custom_target(${target} DEPENDS ${PROJECT_BINARY_DIR}/${program} clipcheck)
endfunction()

add_libfuzzer_program(deep-flaw-peer deep-flaw-libfuzzer SOURCES benches/peers/deep-flaw/peer.c
  FLAGS -O2 -rdynamic -fsanitize=fuzzer -fsanitize-coverage-allowlist=/dev/null)

# The same sanitizers and coverage as fuzz/engine/target_build.c.
set(harness_flags -O2
  -fsanitize=fuzzer,address,array-bounds,signed-integer-overflow,shift-exponent,integer-divide-by-zero
  -fsanitize=float-cast-overflow,alignment,bool,vla-bound,unreachable,builtin
  -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
add_libfuzzer_program(bench-harness-rule-only harness-rule-only FLAGS ${harness_flags}
  SOURCES benches/peers/fuzz/harness.c)
add_libfuzzer_program(bench-harness-whole harness-whole FLAGS ${harness_flags} SOURCES benches/peers/fuzz/harness.c
  oracles/step_oracle.c oracles/terrain.c oracles/pixels.c oracles/pose.c oracles/jitter_oracle.c)
add_custom_target(bench-fuzz DEPENDS bench-harness-rule-only bench-harness-whole)

set(reader_sources sim/support/text.c sim/support/ini.c sim/process/property.c sim/rule/spec.c sim/rule/contract.c
  sim/machine/symbols.c reports/model/finding_file.c suite/check/project.c tests/support/readers.c
  benches/peers/readers/target.c)
foreach(directory level import)
  get_target_property(sources cc_${directory} SOURCES)
  list(TRANSFORM sources PREPEND sim/${directory}/)
  list(APPEND reader_sources ${sources})
endforeach()
add_libfuzzer_program(reader-fuzzer fuzz-readers SOURCES ${reader_sources}
  FLAGS -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

# Not built: it gives clang-tidy the commands for the files that clang compiles above.
add_library(cc_libfuzzer_sources OBJECT EXCLUDE_FROM_ALL deep-flaw/peer.c fuzz/harness.c readers/target.c)
target_link_libraries(cc_libfuzzer_sources PRIVATE cc_benchmark)
