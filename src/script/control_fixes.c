#include "script/commands.h"

const FixStyle control_fixes[] = {{0}};
