# `cmake --install` and `cpack`: libraries, headers, CMake and pkg-config files, and the command.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fleck)
file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs fleck::NAME, which stands on the library BASE. The core's pkg-config name is plain
# "fleck". A static library hands its own needs on to whoever links it.
function(fleck_install_library name base description)
  if(NOT TARGET fleck_${name})
    return()
  endif()
  install(TARGETS fleck_${name} EXPORT fleck_${name}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT fleck_${name} NAMESPACE fleck:: FILE ${name}.cmake DESTINATION ${package_folder})
  set(packages "")
  set(flags "")
  set(system_libraries "")
  if(BUILD_SHARED_LIBS)
    set_target_properties(fleck_${name} PROPERTIES INSTALL_RPATH $ORIGIN)
    set(flags -DFLECK_SHARED)
  else()
    get_property(packages TARGET fleck_${name} PROPERTY FLECK_PACKAGES)
    set(system_libraries "-lm -pthread")
  endif()
  set(fleck_parts "${fleck_parts}fleck_find_part(${name} \"${base}\" \"${packages}\")\n" PARENT_SCOPE)

  set(requires ${packages})
  list(TRANSFORM requires REPLACE "^[^:]*:" "")
  list(TRANSFORM requires REPLACE ">=" " >= ")
  if(base)
    list(PREPEND requires fleck-${base})
  endif()
  list(TRANSFORM requires REPLACE "^fleck-core$" fleck)
  list(JOIN requires ", " requires)
  string(REPLACE -core "" module fleck-${name})
  configure_file(cmake/fleck.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

fleck_install_library(core "" "${PROJECT_DESCRIPTION}")
fleck_install_library(file core "Effect files, textures, meshes and hot reload for Fleck")
fleck_install_library(import file "Other engines' effects for Fleck")
fleck_install_library(gl core "Fleck's OpenGL renderer")
install(DIRECTORY include/fleck TYPE INCLUDE)

configure_file(cmake/fleckConfig.cmake.in fleckConfig.cmake @ONLY)
write_basic_package_version_file(fleckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/fleckConfig.cmake ${PROJECT_BINARY_DIR}/fleckConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/single DESTINATION share/fleck)
endif()
if(TARGET fleck)
  if(BUILD_SHARED_LIBS)
    set_target_properties(fleck PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_command})
  endif()
  install(TARGETS fleck)
  # The command looks for these relative to itself.
  install(DIRECTORY effects DESTINATION share/fleck)
  install(FILES docs/fleck.schema.json DESTINATION share/fleck)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Fleck project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What is opened at run time, and so is not seen in the command's list of libraries.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, fonts-font-awesome, libgl1, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libjson-c-dev, libstb-dev, libassimp-dev, libexpat1-dev, libplist-dev, libtiff-dev, libwebp-dev, libyaml-dev")
  include(CPack)
endif()
