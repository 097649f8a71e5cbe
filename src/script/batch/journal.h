/* The commands since the latest `clear` that defined or removed something: a fix, a region, a dump.
 * They are kept with their variables replaced, and with the box and the folder that they saw.
 * Commands that change only what a checkpoint holds as it is, such as the atoms, are left out. */
#pragma once

#include "script/script.h"

/* All zero is empty. */
typedef struct {
    Text entries;
    char *potential_folder; /* where the latest `pair_coeff` was given; may be NULL */
    /* The rest is private. */
    Text lasting; /* the entries that outlast `clear` */
    Box box;      /* as of the latest entry */
    bool has_box;
    char *folder;
} Journal;

void journal_release(Journal *journal);

/* Takes the words of a command that is about to run, and returns its kind. */
Journaling journal_note(Journal *journal, Script *script, Words words);
/* Runs the entries, which are noted anew. What a command named may have been deleted since, along
 * with what the command made, so a failure is only a warning in `log`. Collective. */
bool journal_repeat(Journal *journal, Script *script, Text *entries, Log *log);
