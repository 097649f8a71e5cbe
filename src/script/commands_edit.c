/* Commands that edit the box and the atoms. */
#include "script/commands.h"

const CommandTable edit_commands = {NULL, 0};
