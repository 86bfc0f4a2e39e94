# React Native adds this folder to the application's own CMake project, and links `fleetcipher`.

cmake_minimum_required(VERSION 3.13)

file(GLOB sources CONFIGURE_DEPENDS ../cpp/*.cpp)
add_library(fleetcipher STATIC ${sources})
target_include_directories(fleetcipher PUBLIC ../cpp)
target_compile_reactnative_options(fleetcipher PRIVATE)

# React Native calls this command on the target too, without keywords, and the two forms do not mix.
target_link_libraries(fleetcipher
  jsi
  reactnative
  "${CMAKE_CURRENT_SOURCE_DIR}/libs/${ANDROID_ABI}/libfleetcipher_addon.a")
