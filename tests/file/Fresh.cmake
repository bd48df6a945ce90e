# Fails unless PAGE holds what `fleck SUBCOMMAND` prints.
execute_process(COMMAND ${FLECK} ${SUBCOMMAND} OUTPUT_VARIABLE made COMMAND_ERROR_IS_FATAL ANY)
file(READ ${PAGE} kept)
if(NOT made STREQUAL kept)
  message(FATAL_ERROR "${PAGE} is stale. Remake it with:\n  ${FLECK} ${SUBCOMMAND} > ${PAGE}")
endif()
