/* The factor by which a rescaling thermostat multiplies the thermal velocities. */
#pragma once

#include "accel/kernel.h"
#include "base/philox.h"
#include "md/thermometer.h"

typedef enum { RESCALE_DIRECT, RESCALE_BERENDSEN, RESCALE_STOCHASTIC } RescaleMethod;
typedef enum { RESCALE_FINE, RESCALE_AT_REST, RESCALE_OVERSHOT } RescaleFault;

typedef struct {
    Triangle map;  /* the latest factor, times the identity */
    double energy; /* taken from the atoms so far */
    RescaleFault fault;
} RescaleState;

typedef struct {
    RescaleMethod method;
    RescaleState *state;
    const double *sums; /* kinetic */
    FreedomRule freedom;
    double boltzmann, target;
    double share;  /* of the way to the target that is gone in one go, on average */
    double window; /* within which a temperature is left alone */
    int64_t step;
    uint32_t seed;
} RescaleArgs;

/* The sum of `count` squared normal variates, which is twice a gamma variate of shape count / 2
 * (Marsaglia and Tsang, ACM Trans. Math. Softw. 26, 363, 2000). It uses the draws from 1 on. */
PHYSICS double chi_squared_variate(double count, uint32_t seed, int64_t step) {
    if (count <= 0)
        return 0;
    /* The method needs a shape of at least 1, so it draws for one more and scales that down. */
    double shape = count / 2, d = shape + 1 - 1.0 / 3;
    double lowering = pow(philox_centred(seed, 1, step).x + 0.5, 1 / shape);
    for (int64_t draw = 2;; draw++) {
        vec3 centred = philox_centred(seed, draw, step);
        double x = philox_to_normal(centred), root = 1 + x / sqrt(9 * d), v = root * root * root;
        if (v > 0 && log(centred.z + 0.5) < x * x / 2 + d * (1 - v + log(v)))
            return 2 * d * v * lowering;
    }
}

/* Equation A7 of Bussi, Donadio and Parrinello (J. Chem. Phys. 126, 014101, 2007). */
PHYSICS double stochastic_gain(const RescaleArgs *a, double temperature, double freedom) {
    double noise = a->share * a->target / (temperature * freedom);
    double along =
        sqrt(1 - a->share) + sqrt(noise) * philox_to_normal(philox_centred(a->seed, 0, a->step));
    return along * along + noise * chi_squared_variate(freedom - 1, a->seed, a->step);
}

/* The new temperature over the present one. */
PHYSICS double rescale_gain(const RescaleArgs *a, double temperature, double freedom) {
    if (a->method == RESCALE_STOCHASTIC)
        return stochastic_gain(a, temperature, freedom);
    return fabs(temperature - a->target) > a->window ? 1 + a->share * (a->target / temperature - 1)
                                                     : 1;
}

/* One item. A group without a degree of freedom is left alone. */
PHYSICS void choose_rescaling(const RescaleArgs *a, int item) {
    RescaleState *state = &a->state[item];
    double freedom = freedom_of(&a->freedom, a->sums), gain = 1;
    double temperature = kinetic_temperature(a->sums, freedom, a->boltzmann);
    if (freedom >= 1 && temperature == 0)
        state->fault = RESCALE_AT_REST;
    else if (freedom >= 1)
        gain = rescale_gain(a, temperature, freedom);
    if (gain < 0) {
        state->fault = RESCALE_OVERSHOT;
        gain = 1;
    }
    state->energy += (1 - gain) * kinetic_trace(a->sums) / 2;
    state->map = triangle_diagonal(sqrt(gain));
}
KERNEL(choose_rescaling, RescaleArgs)
