# How every target of the project is compiled.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()

# What differs between systems is in files that end in _posix.c and _windows.c.
if(WIN32)
  set(FLECK_SYSTEM windows)
else()
  set(FLECK_SYSTEM posix)
endif()

if(FLECK_SANITIZE)
  add_compile_options(-fsanitize=${FLECK_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FLECK_SANITIZE})
  add_compile_definitions(FLECK_ASSERTIONS)
endif()

if(FLECK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The language, the warnings, and the internal headers as "core/base/support.h".
function(fleck_target target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON CXX_STANDARD 17)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS NOMINMAX)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla -ffp-contract=off
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${MINGW}>:-Wno-float-conversion> # its own isfinite and isnan raise that
      $<$<BOOL:${FLECK_WERROR}>:-Werror>)
  endif()
endfunction()

# fleck_library(file a.c b.c) makes the target fleck_file, also known as fleck::file.
function(fleck_library name)
  add_library(fleck_${name} ${ARGN})
  add_library(fleck::${name} ALIAS fleck_${name})
  fleck_target(fleck_${name})
  set_target_properties(fleck_${name} PROPERTIES
    EXPORT_NAME ${name} C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_compile_definitions(fleck_${name} PRIVATE FLECK_BUILDING
                             PUBLIC $<$<BOOL:${BUILD_SHARED_LIBS}>:FLECK_SHARED>)
  target_include_directories(fleck_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

# fleck_link_package(file JSON_C json-c) links a pkg-config package as PkgConfig::JSON_C, and notes
# it for those who link the installed library.
function(fleck_link_package name prefix module)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(${prefix} REQUIRED IMPORTED_TARGET GLOBAL ${module})
  target_link_libraries(fleck_${name} PRIVATE PkgConfig::${prefix})
  set_property(TARGET fleck_${name} APPEND PROPERTY FLECK_PACKAGES ${prefix}:${module})
endfunction()

# Sets `variable` to a file's bytes, as the start of an array's initialiser.
function(fleck_read_bytes variable path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  set(${variable} "${bytes}" PARENT_SCOPE)
endfunction()
