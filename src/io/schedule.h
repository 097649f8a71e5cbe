/* The steps on which something is written: multiples of a number, or those a variable names. */
#pragma once

#include "measure/gauge.h"

typedef struct {
    int64_t every;  /* 0 means never */
    char *variable; /* owned; if set, it takes the place of `every` */
    int64_t next;   /* set by schedule_advance; -1 means never */
} Schedule;

/* Takes N or v_name, as the parser of a Field. */
bool schedule_read(Words *words, void *schedule);
void schedule_release(Schedule *schedule);

/* Finds the first step of the run after the current one. Collective. */
bool schedule_advance(Schedule *schedule, const Gauge *gauge);
