add_subdirectory(generators)
add_subdirectory(engine)
