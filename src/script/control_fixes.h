/* The fixes that need the interpreter: print, halt and balance. */
#pragma once

#include "md/fix.h"

extern const FixStyle control_fixes[];

FixConstructor fix_print_new, fix_halt_new, fix_balance_new;
