/* What a rehearsal knows, and what it knows that it does not. */
#pragma once

#include "script/rehearsal.h"

/* These stand in a command for what only the run will tell: one number, or any words at all. */
#define SOME_NUMBER "00000000000000000001"
#define SOME_WORDS "<some-words>"

typedef struct {
    char **at; /* owned */
    int count;
} Names;

struct Rehearsal {
    Script *script;
    RehearsalKind kind;
    Findings *findings;
    double deadline; /* for following jumps, by wall_seconds() */
    bool in_branch;  /* that may or may not be taken */
    bool is_lost;    /* as to where the script goes */
    bool has_run;
    Names surveyed; /* files */
    /* What may differ between the scratch script and the real one: the box with its types and
     * groups, and things such as "pair" or "fix 1". */
    bool doubts_box;
    Names doubts;
    /* What the script will have done to the files by now. */
    bool shell_has_run;
    Names folders_made, patterns_written;
};

/* names.c */
bool names_have(const Names *names, const char *name);
void names_add(Names *names, const char *name);
void names_remove(Names *names, const char *name);
void names_release(Names *names);
/* Whether `word` is one of the names in `list`, which has a space between each two. */
bool word_is_among(const char *word, const char *list);
bool word_is_guessed(const char *word);
/* The place of the first word that contains `text`; the number of words if none does. */
int words_find(Words words, const char *text);
bool words_contain(Words words, const char *text);

/* findings.c: each takes the present error message. */
void findings_add(Rehearsal *rehearsal, bool is_located);
/* Adds it as one that the script may never meet. */
void findings_add_possible(Rehearsal *rehearsal);
/* Whether it is about an ID that the real script may have, or lack, where the scratch one does not.
 */
bool findings_doubt_id(const Rehearsal *rehearsal);
/* Adds the error of a command's handler, if the real script would meet it too. */
void findings_judge(Rehearsal *rehearsal, Words words);
/* Whether the script is sure to get to the present command. */
bool rehearsal_is_certain(const Rehearsal *rehearsal);

/* files.c */
void files_note_command(Rehearsal *rehearsal, Words words);
void files_note_shell(Rehearsal *rehearsal, Words words);
/* An OutputWatcher for a Rehearsal: adds a finding if the file's folder will not be there. */
void files_check_output(void *context, const char *name);
/* Whether an input will be as it is now, or as absent, when the script gets to it. */
bool file_is_settled(const Rehearsal *rehearsal, const char *path);
/* A pipe or a device, which a look would use up or wait for. */
bool file_is_stream(const char *path);

/* formulas.c: each adds a finding if the formula is faulty. `variable` has it, or is NULL. */
void formulas_check_definition(Rehearsal *rehearsal, const char *formula, const char *variable);
void formulas_check_use(Rehearsal *rehearsal, const char *formula, const char *variable);

/* scratch.c */
/* Runs a command that leaves the script's course alone, and judges its error. */
void scratch_try(Rehearsal *rehearsal, Words words);
/* Whether the command's words are read according to something in doubt. */
bool scratch_doubts_context(const Rehearsal *rehearsal, Words words);
bool scratch_doubts_variable(const Rehearsal *rehearsal, const char *name);
/* Whether the message quotes the ID of a fix, compute, dump or region that is in doubt. */
bool scratch_doubts_id(const Rehearsal *rehearsal, const char *message);
