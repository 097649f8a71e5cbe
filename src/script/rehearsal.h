/* Finding a script's mistakes without running it. The interpreter and the commands' own handlers go
 * through the script on this rank alone, with no atoms, no steps and no output. Of their errors,
 * only those count that cannot be due to what was left out. The folder rehearsal/ has the parts. */
#pragma once

#include "script/script.h"

typedef struct {
    char *message;    /* begins with the file and line */
    bool is_certain;  /* else the script stops only if it gets there */
    bool follows_run; /* whether a run or a minimisation comes before it */
} Finding;

typedef struct {
    Finding *at;
    int count;
} Findings;

typedef enum {
    /* Goes where the script will go, for as long as that can be known. */
    REHEARSAL_FOLLOW,
    /* Reads each file once, from top to bottom, with all its branches. Nothing is certain. */
    REHEARSAL_SURVEY,
} RehearsalKind;

/* Rehearses a file, or standard input if `path` is NULL, on a fresh script whose ranks are
 * comm_alone(). Adds what is not among the findings yet. Returns whether it got to the end. */
bool rehearsal_run(Script *scratch, const char *path, RehearsalKind kind, Findings *findings);
void findings_release(Findings *findings);

/* For the interpreter: */
typedef struct Rehearsal Rehearsal;
/* Takes a command in place of its handler. Fails only if the script cannot be read on. */
bool rehearsal_take(Rehearsal *rehearsal, Words words);
/* What to put for ${inside}, or for $(inside), which has just failed to give a value. */
const char *rehearsal_stand_in(Rehearsal *rehearsal, const char *inside, bool is_formula);
