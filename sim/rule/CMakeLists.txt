cc_add_module(cc_rule
  USES cc_process cc_level cc_runtime_headers PkgConfig::LIBELF
  SOURCES
    breaks.c
    build.c
    cache.c
    cache_manifest.c
    compiler.c
    contract.c
    dynamic_descriptor.c
    elf_file.c
    host.c
    import_monitor.c
    imports.c
    instance.c
    instruction_audit.c
    libclang.c
    partitioner.c
    probe.c
    rule.c
    safe_imports.c
    snapshot.c
    spec.c
    stored_map.c
    stub_report.c
    stub_text.c
    undefined_symbols.c
)
target_include_directories(cc_rule SYSTEM PUBLIC ${CC_LIBCLANG_INCLUDE})
set_source_files_properties(libclang.c PROPERTIES COMPILE_DEFINITIONS CC_LIBCLANG="${CC_LIBCLANG_FILE}")
