add_subdirectory(replay)
add_subdirectory(explore)
add_subdirectory(prove)
