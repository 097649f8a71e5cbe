/* The settings and the state of fix nvt, nvt/sllod, npt and nph. Both are plain data. */
#pragma once

#include "md/barostat.h"

typedef struct {
    Ramp temperature;
    ChainSettings chain; /* of length 0 without a thermostat */
    bool has_barostat;
    BarostatSettings barostat;
    /* Without a thermostat: what sets the barostat's masses; 0 takes the first run's own. */
    double barostat_temperature;
    double drag;
    bool flips;
    bool follows_flow; /* by the SLLOD equations */
} NoseHooverSettings;

typedef struct {
    Chain thermostat;
    Barostat barostat;
    double degrees_of_freedom;
    /* The sum of m v (x) v, as last measured and since scaled; symmetric. */
    Triangle kinetic;
} NoseHooverState;

PHYSICS bool nose_hoover_has_thermostat(const NoseHooverSettings *settings) {
    return ramp_is_set(&settings->temperature);
}

/* The first link's mass follows the degrees of freedom. */
PHYSICS void nose_hoover_recount(NoseHooverState *state, double degrees_of_freedom) {
    state->degrees_of_freedom = degrees_of_freedom;
    state->thermostat.first_mass = degrees_of_freedom * state->thermostat.other_mass;
}

/* Aims both chains at the thermal energy kT. The thermostat's masses follow it, so that its period
 * stays the same along a ramp. */
PHYSICS void nose_hoover_aim(NoseHooverState *state, const NoseHooverSettings *settings,
                             double thermal_energy) {
    Chain *chain = &state->thermostat;
    double period_squared = settings->temperature.damping * settings->temperature.damping;
    chain->first_target = state->degrees_of_freedom * thermal_energy;
    chain->other_target = thermal_energy;
    chain->first_mass = chain->first_target * period_squared;
    chain->other_mass = chain->other_target * period_squared;

    int driven_count = settings->barostat.isotropic ? 1 : settings->barostat.driven_count;
    state->barostat.chain.first_target = driven_count * thermal_energy;
    state->barostat.chain.other_target = thermal_energy;
}
