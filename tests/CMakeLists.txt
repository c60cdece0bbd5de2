# The Criterion suites. Each file defines one suite, which is one CTest entry.
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

set(suite_sources
  benches/cost.c
  cli/endurance.c
  cli/input.c
  cli/level.c
  cli/list.c
  docs/tutorial.c
  examples/examples.c
  fuzz/engine/activity_probe.c
  fuzz/engine/campaign.c
  fuzz/engine/export.c
  fuzz/engine/target_build.c
  fuzz/generators/boundary_levels.c
  fuzz/generators/generator_set.c
  fuzz/generators/mover_generator.c
  fuzz/generators/sequence_generator.c
  oracles/alarm.c
  oracles/error_distance.c
  oracles/linear_scan.c
  oracles/query_oracle.c
  oracles/step_oracle.c
  packaging/install.c
  reports/model/merge.c
  reports/model/serialize_packed.c
  reports/model/serializer.c
  reports/model/stored_files.c
  reports/model/verdict.c
  reports/views/format.c
  reports/views/views.c
  reports/web/report_page.c
  search/explore/calibrate.c
  search/explore/coverage.c
  search/explore/dead_ends.c
  search/explore/exact.c
  search/explore/explore.c
  search/explore/flag_archive.c
  search/explore/visited_set.c
  search/prove/prove.c
  search/prove/prove_users_code.c
  search/prove/size_sweep.c
  search/prove/soundness.c
  search/replay/case_types.c
  search/replay/inspector.c
  search/replay/partitioners.c
  search/replay/queries.c
  search/replay/regression.c
  search/replay/replay.c
  search/replay/script_shrinker.c
  search/replay/step_cache.c
  search/user_languages.c
  sim/cpu/m6502.c
  sim/import/ambiguity.c
  sim/import/formats.c
  sim/import/import.c
  sim/import/json_grid.c
  sim/import/ldtk.c
  sim/import/ogmo.c
  sim/import/png.c
  sim/import/suggestion.c
  sim/import/tiled.c
  sim/import/tiled_rendering.c
  sim/loader/loader.c
  sim/machine/cross_build.c
  sim/machine/expression.c
  sim/machine/image.c
  sim/machine/machine.c
  sim/machine/preprocessor_options.c
  sim/machine/symbols.c
  sim/process/deadline.c
  sim/process/faults.c
  sim/rule/adapters.c
  sim/rule/cache.c
  sim/rule/hidden_state.c
  sim/rule/languages.c
  sim/rule/probe.c
  sim/rule/snapshots.c
  sim/rule/undefined_symbols.c
  sim/rules/box.c
  sim/rules/cando.c
  sim/rules/slope_walkers.c
  sim/rules/zx_cell.c
  sim/support/output_file.c
  suite/check/check.c
  suite/check/script_pairing.c
  suite/mutate/languages.c
  suite/mutate/mutation.c
)
set(support_sources
  support/browser.c
  support/brute_force.c
  support/cli.c
  support/fuzzing.c
  support/levels.c
  support/mutants.c
  support/readers.c
  support/soundness.c
)

add_executable(clipcheck-tests ${suite_sources} ${support_sources})
target_include_directories(clipcheck-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(clipcheck-tests PRIVATE
  CC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CC_BUILD_DIR="${PROJECT_BINARY_DIR}")
# Criterion's macros, and the tests' use of string literals as arguments, rule out the other warnings.
target_compile_options(clipcheck-tests PRIVATE
  -O0 -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${CLIPCHECK_WERROR}>:-Werror>)
target_link_libraries(clipcheck-tests PRIVATE cc_mutate cc_cost cc_views PkgConfig::CRITERION)
set_target_properties(clipcheck-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(clipcheck-tests clipcheck)

foreach(source ${suite_sources})
  file(STRINGS ${source} suites REGEX "^(Parameterized)?Test\\(")
  list(TRANSFORM suites REPLACE "^Test\\(([a-z0-9_]+),.*" "\\1")
  list(TRANSFORM suites REPLACE "^ParameterizedTest\\([^,]*, ([a-z0-9_]+),.*" "\\1")
  list(REMOVE_DUPLICATES suites)
  list(LENGTH suites suite_count)
  if(NOT suite_count EQUAL 1)
    message(FATAL_ERROR "tests/${source} must define exactly one suite, not '${suites}'")
  endif()
  add_test(NAME ${suites} COMMAND clipcheck-tests --jobs 1 --filter ${suites}/*)
  set_tests_properties(${suites} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Tested: 0 ")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
