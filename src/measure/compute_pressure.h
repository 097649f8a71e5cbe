/* `compute pressure` and `compute pe`, which sum chosen parts of the tally. */
#pragma once

#include "md/manometer.h"
#include "measure/compute.h"

ComputeConstructor compute_pressure_new, compute_pe_new;

/* A reading is the tensor, and then the mean of its diagonal. */
enum { MEAN_PRESSURE = TENSOR_SIZE, PRESSURE_READING_SIZE };

/* These fail unless `id` names a pressure compute. */
bool pressure_find(Gauge *gauge, const char *id, Manometer **manometer);
/* The step must have a virial. Collective. */
bool pressure_read(Gauge *gauge, const char *id, double reading[PRESSURE_READING_SIZE]);

/* Of the parts of the forces that have a bit in `parts`. Collective. */
double potential_energy(Simulation *simulation, unsigned parts);
