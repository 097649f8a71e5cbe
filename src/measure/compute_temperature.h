/* The temperature computes, and `compute ke`. */
#pragma once

#include "md/thermometer.h"
#include "measure/compute.h"

ComputeConstructor compute_temp_new, compute_temp_com_new, compute_temp_partial_new,
    compute_temp_deform_new, compute_temp_ramp_new, compute_temp_region_new, compute_ke_new;

typedef struct {
    ThermometerReading motion;
    double volume; /* at the time */
} TemperatureReading;

/* These fail unless `id` names a temperature compute. */
bool temperature_find(Gauge *gauge, const char *id, Thermometer **thermometer);
/* As in LAMMPS, what was read on a run's last step stands until the next run, whatever is done to
 * the velocities. Collective. */
bool temperature_read(Gauge *gauge, const char *id, const TemperatureReading **reading);

void temperatures_end_run(Gauge *gauge);
