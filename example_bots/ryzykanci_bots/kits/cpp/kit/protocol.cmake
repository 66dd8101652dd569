# Turns proto/ into two libraries: `messages`, which needs only protobuf, and `service`, with gRPC.

function(missing what)
  message(FATAL_ERROR "${what} was not found. Install gRPC and protobuf, then build again:
  Debian, Ubuntu:  sudo apt install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config
  Homebrew:        brew install grpc
  vcpkg:           vcpkg install grpc
                   and set the environment variable CMAKE_TOOLCHAIN_FILE to the full path of
                   vcpkg's scripts/buildsystems/vcpkg.cmake")
endfunction()

# Newer protobufs need their own package file, which names Abseil. Older ones have none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE QUIET)
endif()
if(NOT Protobuf_FOUND OR NOT TARGET protobuf::protoc)
  missing("protobuf")
endif()

# This comes first because Debian's package file for gRPC fails obscurely without the plugin.
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin)
if(NOT GRPC_CPP_PLUGIN)
  missing("grpc_cpp_plugin")
endif()

find_package(gRPC CONFIG QUIET)
if(gRPC_FOUND)
  set(grpc gRPC::grpc++)
else()
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(GRPCPP QUIET IMPORTED_TARGET grpc++)
  endif()
  if(NOT GRPCPP_FOUND)
    missing("gRPC")
  endif()
  set(grpc PkgConfig::GRPCPP)
endif()

set(generated "${PROJECT_BINARY_DIR}/generated")
set(v1 "${generated}/ryzykanci/v1")
set(protos proto/ryzykanci/v1/cards.proto proto/ryzykanci/v1/game.proto
           proto/ryzykanci/v1/referee.proto)
set(message_files "${v1}/cards.pb.cc" "${v1}/cards.pb.h" "${v1}/game.pb.cc" "${v1}/game.pb.h"
                  "${v1}/referee.pb.cc" "${v1}/referee.pb.h")
set(service_files "${v1}/referee.grpc.pb.cc" "${v1}/referee.grpc.pb.h")
file(MAKE_DIRECTORY "${generated}")
# protoc gets relative paths, since it takes a colon in an absolute one for a separator.
file(RELATIVE_PATH out "${PROJECT_SOURCE_DIR}" "${generated}")

add_custom_command(
  OUTPUT ${message_files}
  COMMAND protobuf::protoc -Iproto "--cpp_out=${out}" ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)
add_library(messages STATIC ${message_files})
target_include_directories(messages SYSTEM PUBLIC "${generated}")
target_link_libraries(messages PUBLIC protobuf::libprotobuf)

add_custom_command(
  OUTPUT ${service_files}
  COMMAND protobuf::protoc -Iproto "--grpc_out=${out}" "--plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN}"
          proto/ryzykanci/v1/referee.proto
  DEPENDS ${protos}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)
add_library(service STATIC ${service_files})
target_link_libraries(service PUBLIC messages ${grpc})
