# The native part of an Android application, by React Native's own recipe. The other files of this
# folder, and the last lines here, stand in for those that Gradle generates.

cmake_minimum_required(VERSION 3.13)
project(appmodules CXX)

set(ReactAndroid_DIR ${CMAKE_CURRENT_SOURCE_DIR})
set(fbjni_DIR ${CMAKE_CURRENT_SOURCE_DIR})
include(${REACT_ANDROID_DIR}/cmake-utils/ReactNative-application.cmake)

add_subdirectory(${PACKAGE}/android fleetcipher)
target_link_libraries(appmodules fleetcipher)
target_link_libraries(fleetcipher common_flags)
