#include "io/dump/dump.h"

#include "base/memory.h"
#include "script/commands.h"

static bool read_subject(Script *script, Words *words, DumpSubject *subject) {
    *subject = (DumpSubject){.gauge = &script->gauge, .thermo = script->thermo};
    return script_read_group(script, words, &subject->group);
}

static bool run_dump(Script *script, Words *words) {
    const char *id = NULL;
    DumpSubject subject;
    return words_text(words, "dump ID", &id) && read_subject(script, words, &subject) &&
           dumps_add(script->dumps, id, subject, words);
}

static bool run_dump_modify(Script *script, Words *words) {
    return dumps_modify(script->dumps, words);
}

static bool run_undump(Script *script, Words *words) {
    return dumps_remove(script->dumps, words);
}

static bool run_write_dump(Script *script, Words *words) {
    DumpSubject subject;
    return read_subject(script, words, &subject) && dumps_write_once(script->dumps, subject, words);
}

static const Command commands[] = {
    {"dump", run_dump, AFTER_BOX, JOURNALED,
     "ID GROUP atom|xyz|extxyz|dcd|atom/gz|xyz/gz EVERY FILE\n"
     "ID GROUP custom|custom/gz EVERY FILE COLUMN...\n"
     "ID GROUP cfg|cfg/gz EVERY FILE mass type (xs ys zs|xsu ysu zsu) [COLUMN...]\n"
     "ID GROUP h5md EVERY FILE (position|velocity|force|species|charge [every N])... [image] "
     "[box yes|no] [author NAME] [file_from ID] [create_group yes|no]\n"
     "ID GROUP image EVERY FILE COLOR DIAMETER [size WIDTH HEIGHT] [zoom FACTOR] [view THETA PHI] "
     "[center s|d X Y Z] [up X Y Z] [box yes|no THICKNESS] [axes yes|no LENGTH THICKNESS] "
     "[atom yes|no] [adiam DIAMETER] [bond atom|type|none WIDTH|atom|type|none] [shiny SHARE] "
     "[fsaa yes|no]",
     "Writes atoms to a file as runs go on."},
    {"dump_modify", run_dump_modify, AFTER_BOX, JOURNALED,
     "ID [every N|v_NAME] [first yes|no] [delay STEP] [skip v_NAME] [region ID|none] "
     "[thresh COLUMN OPERATOR VALUE|none]... [pbc yes|no] [sort off|id|N|-N] [element NAME...] "
     "[format line|int|float|COLUMN FORMAT|none]... [colname COLUMN TITLE|default]... "
     "[header yes|no] [time yes|no] [units yes|no] [append yes|no] [flush yes|no] [pad DIGITS] "
     "[maxfiles N] [compression_level N] [buffer yes|no] [balance yes|no]\n"
     "ATOM-DUMP [scale yes|no] [image yes|no]\n"
     "XYZ-DUMP [types numeric|labels]\n"
     "EXTXYZ-DUMP [vel yes|no] [forces yes|no] [mass yes|no]\n"
     "DCD-OR-H5MD-DUMP [unwrap yes|no]\n"
     "IMAGE-DUMP [acolor|bcolor TYPES COLOR[/COLOR]...]... [adiam|bdiam TYPES DIAMETER]... "
     "[amap LOW HIGH ca|cf|da|df|sa|sf BIN N ENTRY...] [backcolor COLOR] [boxcolor COLOR] "
     "[color NAME R G B]...",
     "Changes how a dump is written."},
    {"undump", run_undump, AFTER_BOX, JOURNALED, "ID", "Closes a dump."},
    {"write_dump", run_write_dump, AFTER_BOX, NOT_JOURNALED,
     "GROUP STYLE FILE [ARGUMENT...] [modify (KEYWORD VALUE...)...]",
     "Writes one frame now, with the styles of dump and the keywords of dump_modify."},
};
const CommandTable dump_commands = {commands, COUNT_OF(commands)};
