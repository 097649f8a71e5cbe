/* What the interpreter is in the middle of: a file, within it the commands of an `if`, within them
 * a run, and so on. A checkpoint keeps these from the outermost on, and each has a function that
 * takes it up again: it loads what `carry` saved, resumes the next, and then does the rest of its
 * work. */
#pragma once

#include "script/script.h"

typedef enum {
    ACTIVITY_NONE,
    ACTIVITY_FILE,
    ACTIVITY_LIST,
    ACTIVITY_RUN,
    ACTIVITY_COMMAND /* that has yet to begin */
} ActivityKind;

/* An activity's own struct begins with this one. */
typedef struct Activity {
    ActivityKind kind;
    void (*carry)(struct Activity *activity, Carrier *carrier);
    struct Activity *outer;
} Activity;

void activity_enter(Script *script, Activity *activity);
/* Leaves the innermost, and returns `ok`. */
bool activity_leave(Script *script, bool ok);

void activities_save(Script *script, Carrier *carrier);
/* Takes up the next activity that the carrier has, if there is one. Collective. */
bool activity_resume(Script *script, Carrier *carrier);
/* The functions that do so for files and runs. */
bool script_resume_file(Script *script, Carrier *carrier);
bool run_command_resume(Script *script, Carrier *carrier);

/* Words that are yet to be run: a command, or a list of commands. */
typedef struct {
    Activity activity;
    Words words;
} Agenda;

Agenda agenda_of(ActivityKind kind, Words words);

/* Carries the words that are left. A load fills empty words, which words_free then frees. */
void carry_words(Carrier *carrier, Words *words);
void words_free(Words *words);
