# The compiler's flags already name React Native's headers and libraries.
add_library(ReactAndroid::jsi INTERFACE IMPORTED GLOBAL)
add_library(ReactAndroid::reactnative INTERFACE IMPORTED GLOBAL)
