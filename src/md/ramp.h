/* A target that moves linearly over a run, and how quickly a bath should follow it. */
#pragma once

#include "base/portable.h"

typedef struct {
    double start, stop;
    double damping; /* a time; 0 if there is no such target */
} Ramp;

PHYSICS bool ramp_is_set(const Ramp *ramp) {
    return ramp->damping > 0;
}

/* `progress` runs from 0 to 1. */
PHYSICS double ramp_at(const Ramp *ramp, double progress) {
    return ramp->start + progress * (ramp->stop - ramp->start);
}
