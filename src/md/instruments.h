/* The computes by which a thermostat or a barostat measures. It starts with ones of its own, named
 * ID_temp and ID_press, and `fix_modify` may name others. */
#pragma once

#include "md/manometer.h"
#include "md/thermometer.h"

typedef struct {
    /* Set by the fix. */
    const char *own_style; /* of its own temperature compute; NULL if it has none */
    bool measures_all;     /* whether that is on all atoms, and not on the fix's group */
    bool has_pressure;
    bool virial_only; /* whether its own pressure leaves the kinetic part out */
    /* During a run; NULL where there is none. The last is that of the pressure's kinetic part. */
    Thermometer *thermometer;
    Manometer *manometer;
    Thermometer *pressure_thermometer;
    /* The rest is private. */
    const Scope *scope;
    char *temperature, *pressure;
    bool owns_temperature, owns_pressure;
} Instruments;

/* For the fix's `survey`: the first call defines its computes, and each looks them up. */
bool instruments_survey(Instruments *instruments, const Fix *fix, const FixStep *step);
/* For its `modify`: takes `temp ID` or `press ID`. */
bool instruments_modify(Instruments *instruments, const Fix *fix, Words *words,
                        const FixStep *step);
/* What measuring asks of a step, besides the virial. */
Demand instruments_demand(const Instruments *instruments);
/* Deletes its own computes. */
void instruments_release(Instruments *instruments);

/* Has the pressure compute take its kinetic part from another temperature compute, with a warning
 * if that is not on all atoms. Fails if either is not of its kind. */
bool instruments_pair_up(const Scope *scope, Log *log, const char *pressure,
                         const char *temperature);
