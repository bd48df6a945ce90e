add_executable(fleck
  main.c messages.c options.c effects.c drawing.c
  bake.c check.c edit.c new.c play.c render.c sim.c
  profile/profile.c profile/causes.c profile/compare.c profile/detail.c profile/print.c
  import.c pack.c reference.c schema.c
)
fleck_target(fleck)
target_link_libraries(fleck PRIVATE fleck_common)
if(TARGET fleck_editor)
  target_link_libraries(fleck PRIVATE fleck_editor)
  target_compile_definitions(fleck PRIVATE FLECK_HAS_EDITOR)
endif()
if(MSVC)
  target_sources(fleck PRIVATE windows/fleck.manifest)
  target_link_options(fleck PRIVATE setargv.obj /STACK:8388608)
elseif(WIN32)
  enable_language(RC)
  target_sources(fleck PRIVATE windows/fleck.rc)
  target_link_options(fleck PRIVATE -Wl,--stack,8388608) # as on other systems
endif()
if(TARGET fleck_sdl_module)
  set_target_properties(fleck PROPERTIES BUILD_RPATH $ORIGIN)
endif()
set_target_properties(fleck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
