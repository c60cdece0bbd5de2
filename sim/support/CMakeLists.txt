cc_add_module(cc_support
  USES PkgConfig::GLIB PkgConfig::SUPPORT_LIBRARIES m ${CMAKE_DL_LIBS}
  SOURCES
    data_files.c
    dynamic_library.c
    error.c
    file.c
    ini.c
    json.c
    output_file.c
    subprocess.c
    text.c
)
