#include "script/control_fixes.h"

const FixStyle control_fixes[] = {
    {"print", fix_print_new, "EVERY|v_NAME TEXT [file|append FILE] [screen yes|no] [title TEXT]",
     "Prints a line, with its variables replaced, as runs go on."},
    {"halt", fix_halt_new,
     "EVERY v_NAME|tlimit|diskfree|bondmax <|<=|>|>=|==|!=||^ VALUE [error hard|soft|continue] "
     "[message yes|no] [path FOLDER]",
     "Ends a run once a condition holds."},
    {"balance", fix_balance_new,
     "EVERY THRESHOLD shift AXES ITERATIONS STOP|rcb|report [KEYWORD]...",
     "Moves the cuts between the ranks' bricks as runs go on. The keywords are those of balance."},
    {0}};
