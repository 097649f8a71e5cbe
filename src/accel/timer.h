/* Where the time of a run goes, by phase. Time is read on the clock of the side where the atoms
 * live, so the phases add up to the loop time, and work hidden by overlap is not counted. */
#pragma once

#include "accel/device.h"

typedef enum {
    PHASE_PAIR,
    PHASE_BOND,
    PHASE_KSPACE,
    PHASE_NEIGH,
    PHASE_COMM,
    PHASE_OUTPUT,
    PHASE_MODIFY,
    PHASE_OTHER,
    PHASE_COUNT
} Phase;

extern const char *const phase_names[PHASE_COUNT]; /* in lower case */

/* Reading a device's clock slows short steps down, so not every step need be split into phases. */
typedef enum {
    DETAIL_SAMPLE, /* split, and typical of what is not */
    DETAIL_RARE,   /* split, but not typical */
    DETAIL_NONE,   /* shared among the phases as the samples were */
} Detail;

enum { TIMER_EVENTS = 128 };

typedef struct {
    double seconds[PHASE_COUNT]; /* complete once the timer is stopped */
    /* The rest is private. */
    Side side;
    Phase phase;
    Detail detail;
    double since, sampled[PHASE_COUNT];
    /* On the device: a ring of the events at which phases began, read long after they passed. */
    Event *events[TIMER_EVENTS];
    Phase event_phase[TIMER_EVENTS];
    Detail event_detail[TIMER_EVENTS];
    int64_t recorded, read;
} Timer;

double wall_seconds(void);

void timer_start(Timer *timer, Side side);
/* Charges what is launched from now on to `phase`. A timer that is not running ignores it. */
void timer_enter(Timer *timer, Phase phase);
Phase timer_phase(const Timer *timer);
/* For what is launched from now on. It matters only on the device, and starts as DETAIL_SAMPLE. */
void timer_set_detail(Timer *timer, Detail detail);
/* Brings `seconds` up to date, and goes on by the clock of `side`, if the timer is running. */
void timer_move(Timer *timer, Side side);
void timer_stop(Timer *timer);
