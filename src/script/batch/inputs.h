/* What a job was started with, so that it does not go on with anything else: the script, the files
 * that this has included or jumped to, and the variables of the command line. */
#pragma once

#include "io/restart/archive.h"
#include "script/batch/batch.h"

/* A script file. Only rank 0 knows more than its name. */
typedef struct Input {
    char *name; /* see base/home.h */
    uint32_t checksum;
    bool is_new; /* written since the job started, so probably by the job; it may change again */
    int readers;
    struct Input *next;
} Input;

/* All zero is empty. */
typedef struct Inputs {
    char *arguments; /* a line for -in and for each -var */
    double started;  /* when the job first did, in seconds since 1970 */
    Input *first;
} Inputs;

/* Fails unless the script is a file that can be read again. Collective. */
bool inputs_init(Inputs *inputs, BatchInput input, const Comm *comm);
void inputs_release(Inputs *inputs);

/* Notes that a file is being read, until input_close. With NULL for the first, both do nothing. */
Input *inputs_open(Inputs *inputs, const char *path, const Comm *comm);
void input_close(Input *input);

/* These are collective. The second fails, and says what has changed, if anything has. */
bool inputs_put(const Inputs *inputs, Archive *archive);
bool inputs_get(Inputs *inputs, Archive *archive);
