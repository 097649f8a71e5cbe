/* Commands for minimising the energy. */
#include "script/commands.h"

#include "base/memory.h"

struct MinimizeSettings *commands_default_minimizer(void) {
    return NULL;
}

const CommandTable minimize_commands = {NULL, 0};
