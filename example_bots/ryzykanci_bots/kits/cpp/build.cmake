# Configures and builds the bot in build/. Run it with: cmake -P build.cmake
cmake_minimum_required(VERSION 3.21)

file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" source)
set(build "${source}/build")

# CMake's files hold absolute paths, so a folder that was moved or copied starts afresh.
set(configured FALSE)
if(EXISTS "${build}/CMakeCache.txt")
  file(STRINGS "${build}/CMakeCache.txt" home REGEX "^CMAKE_HOME_DIRECTORY:" ENCODING UTF-8)
  string(REGEX REPLACE "^[^=]*=" "" home "${home}")
  file(REAL_PATH "${home}" home)
  if(home STREQUAL source)
    set(configured TRUE)
  else()
    file(REMOVE_RECURSE "${build}")
  endif()
endif()

execute_process(COMMAND "${CMAKE_COMMAND}" -S "${source}" -B "${build}" OUTPUT_QUIET
                RESULT_VARIABLE failed)
if(failed)
  # The next attempt must look again for the compiler and CMAKE_TOOLCHAIN_FILE.
  if(NOT configured)
    file(REMOVE_RECURSE "${build}/CMakeCache.txt" "${build}/CMakeFiles")
  endif()
  message(FATAL_ERROR "The bot could not be configured. The reason is above.")
endif()

execute_process(COMMAND "${CMAKE_COMMAND}" --build "${build}" --config Release --parallel 2
                RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "The bot did not compile. The reason is above.")
endif()
