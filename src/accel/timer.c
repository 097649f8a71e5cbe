#include "accel/timer.h"

#include "accel/copy_ledger.h"
#include "accel/profile.h"

#include <omp.h>

const char *const phase_names[PHASE_COUNT] = {"pair", "bond",   "kspace", "neigh",
                                              "comm", "output", "modify", "other"};

double wall_seconds(void) {
    return omp_get_wtime();
}

static void share_out(Timer *timer, double seconds) {
    double sampled = 0;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        sampled += timer->sampled[phase];
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        timer->seconds[phase] +=
            seconds * (sampled > 0 ? timer->sampled[phase] / sampled : phase == PHASE_OTHER);
}

static void read_oldest_interval(Timer *timer) {
    int start = (int)(timer->read % TIMER_EVENTS), stop = (start + 1) % TIMER_EVENTS;
    device()->host_wait(timer->events[stop]);
    double seconds = device()->seconds_between(timer->events[start], timer->events[stop]);
    if (timer->event_detail[start] == DETAIL_NONE)
        share_out(timer, seconds);
    else
        timer->seconds[timer->event_phase[start]] += seconds;
    if (timer->event_detail[start] == DETAIL_SAMPLE)
        timer->sampled[timer->event_phase[start]] += seconds;
    timer->read++;
}

static void begin_phase(Timer *timer, Phase phase) {
    if (timer->side == HOST) {
        double now = wall_seconds();
        timer->seconds[timer->phase] += now - timer->since;
        timer->since = now;
    } else {
        if (timer->recorded - timer->read == TIMER_EVENTS)
            read_oldest_interval(timer);
        int slot = (int)(timer->recorded++ % TIMER_EVENTS);
        timer->event_phase[slot] = phase;
        timer->event_detail[slot] = timer->detail;
        device()->record(timer->events[slot], COMPUTE_STREAM);
    }
    timer->phase = phase;
}

void timer_start(Timer *timer, Side side) {
    *timer = (Timer){.side = side, .phase = PHASE_OTHER, .since = wall_seconds()};
    for (int slot = 0; side == DEVICE && slot < TIMER_EVENTS; slot++)
        timer->events[slot] = device()->event_new(true);
    begin_phase(timer, PHASE_OTHER);
}

void timer_enter(Timer *timer, Phase phase) {
    if (timer->since == 0)
        return;
    profile_enter_phase(phase_names[phase]);
    copy_ledger_blame(phase_names[phase], NULL);
    if (timer->side == DEVICE && timer->detail == DETAIL_NONE)
        timer->phase = phase;
    else if (phase != timer->phase)
        begin_phase(timer, phase);
}

Phase timer_phase(const Timer *timer) {
    return timer->phase;
}

void timer_set_detail(Timer *timer, Detail detail) {
    if (timer->since == 0 || timer->side == HOST || detail == timer->detail)
        return;
    timer->detail = detail;
    begin_phase(timer, timer->phase);
    /* Room is made now, while the device is busy, for the event that ends the interval. */
    if (detail == DETAIL_NONE && timer->recorded - timer->read == TIMER_EVENTS)
        read_oldest_interval(timer);
}

void timer_stop(Timer *timer) {
    profile_enter_phase(NULL);
    begin_phase(timer, PHASE_OTHER);
    while (timer->read + 1 < timer->recorded)
        read_oldest_interval(timer);
    for (int slot = 0; timer->side == DEVICE && slot < TIMER_EVENTS; slot++)
        device()->event_free(timer->events[slot]);
    timer->since = 0;
}

void timer_move(Timer *timer, Side side) {
    if (timer->since == 0)
        return;
    if (side == timer->side) {
        begin_phase(timer, timer->phase);
        while (timer->read + 1 < timer->recorded)
            read_oldest_interval(timer);
        return;
    }
    timer_stop(timer);
    Timer stopped = *timer;
    timer_start(timer, side);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        timer->seconds[phase] = stopped.seconds[phase];
}
