/* Which steps an average samples: `repeat` of them, `every` steps apart, that end on each multiple
 * of `period`. These are the manual's Nrepeat, Nevery and Nfreq. */
#pragma once

#include "base/words.h"

typedef struct {
    int every, repeat, period;
    int64_t start; /* no set of samples ends before this step */
    int64_t next;  /* the step of the next sample */
    int taken;     /* samples of the current set so far */
} SampleSchedule;

/* Takes Nevery, Nrepeat and Nfreq. With `in_sets` the samples of one set must fit in a period. */
bool sample_schedule_read(SampleSchedule *schedule, Words *words, bool in_sets);
/* Drops the current set, and aims at the first whole one that begins on `step` or later. */
void sample_schedule_restart(SampleSchedule *schedule, int64_t step);
/* Counts the sample of the step `next`. Returns whether it ends a set. */
bool sample_schedule_advance(SampleSchedule *schedule);
