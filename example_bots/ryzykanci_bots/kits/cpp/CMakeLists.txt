cmake_minimum_required(VERSION 3.21)
project(bot LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set_property(GLOBAL PROPERTY RULE_MESSAGES OFF)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
# The generator expression stops Visual Studio and Xcode from adding a subfolder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(kit/protocol.cmake)

if(NOT MSVC)
  add_compile_options(-Wall -Wextra)
endif()

add_library(
  simulator STATIC
  simulator/apply.cpp simulator/knowledge.cpp simulator/legal.cpp simulator/piles.cpp
  simulator/playout.cpp simulator/scoring.cpp simulator/text.cpp simulator/unseen.cpp
  simulator/view.cpp)
target_include_directories(simulator PUBLIC "${PROJECT_SOURCE_DIR}")

add_library(kit STATIC kit/bot.cpp kit/convert.cpp kit/games.cpp kit/rules.cpp)
target_link_libraries(kit PUBLIC messages simulator)

# List your own .cpp files here.
add_library(player OBJECT strategy.cpp)
target_link_libraries(player PUBLIC kit)

add_executable(bot kit/main.cpp)
target_link_libraries(bot PRIVATE player service)

add_executable(strategy_test EXCLUDE_FROM_ALL strategy_test.cpp)
target_link_libraries(strategy_test PRIVATE player)
add_custom_target(check COMMAND strategy_test VERBATIM)
