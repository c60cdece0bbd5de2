# cmake --install, and the .deb that cpack makes.
include(CMakePackageConfigHelpers)

add_library(header INTERFACE)
target_include_directories(header INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(TARGETS clipcheck header EXPORT clipcheck)
install(FILES sim/include/clipcheck.h TYPE INCLUDE)
# The program looks for its data files in ../share/clipcheck.
install(DIRECTORY ${CC_DATA_DIRECTORY} DESTINATION share USE_SOURCE_PERMISSIONS)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN clipcheck-out EXCLUDE)
install(FILES packaging/clipcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME clipcheck)

configure_file(packaging/clipcheck.pc.in clipcheck.pc @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/clipcheck.pc DESTINATION share/pkgconfig)
write_basic_package_version_file(clipcheck-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT clipcheck NAMESPACE clipcheck:: FILE clipcheck-config.cmake DESTINATION share/cmake/clipcheck)
install(FILES ${CMAKE_BINARY_DIR}/clipcheck-config-version.cmake DESTINATION share/cmake/clipcheck)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clipcheck developers")
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS 
  "clang-${CC_LLVM_VERSION}, libclang-rt-${CC_LLVM_VERSION}-dev, libclang1-${CC_LLVM_VERSION}, llvm-${CC_LLVM_VERSION}, binutils, libc6-dev, patch, zip")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, gnuplot-nox, libgd3, cc65, sdcc, libz80ex1")
set(CPACK_PACKAGE_DESCRIPTION "It replays, explores, fuzzes and proves a game's own collision code on its own levels.")
include(CPack)
