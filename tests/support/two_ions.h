/* A simulation on one rank, with its log in memory, in a scratch folder of its own. Its atoms are
 * few enough to check output by hand. */
#pragma once

#include "measure/gauge.h"

typedef struct {
    Comm comm;
    Log log;
    Simulation simulation;
    Gauge gauge; /* its only variable is `next`, the square of one more than the step */
    /* The rest is private. */
    char *logged, *folder, *file_text, *command;
    size_t logged_size;
    char *word[32];
    Words words;
} TwoIons;

/* Reduced units and atom_style charge, with no box yet. Makes the scratch folder the current one.
 */
TwoIons *two_ions_new_empty(void);
/* In a periodic box from 0 to (10, 4, 5), and stored in this order:
 *
 *     id  type  mass   q    position   image    velocity
 *      7    2    4    -1    5, 1, 4    1, 0, 0   0, 1, 0
 *      3    1    1     1    1, 2, 3    0, 0, 0   2, 0, 0
 */
TwoIons *two_ions_new(void);
void two_ions_free(TwoIons *ions);

/* Calls an observer as a run does, with nothing moving and the tally as it stands. */
bool two_ions_run(TwoIons *ions, Observer *observer, int steps, bool per_atom);

/* What these return lasts until the next call. */
Words *two_ions_words(TwoIons *ions, const char *text); /* split at spaces; ~ stands for one */
const char *two_ions_log(TwoIons *ions);
const char *two_ions_read_file(TwoIons *ions, const char *name);
