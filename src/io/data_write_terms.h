/* The parts of a written data file that are about bonds and labels. Only rank 0 has a `stream`. */
#pragma once

#include "io/data_file.h"

#include <stdio.h>

/* Whether every type of the kind has a label, as a data file needs. */
bool data_has_all_labels(const System *system, int kind);
void data_write_labels(FILE *stream, const System *system);
void data_write_bonded_coefficients(FILE *stream, const Simulation *simulation);
/* In the order of the ids of the atoms that hold them. Collective. */
void data_write_terms(FILE *stream, Simulation *simulation, WriteDataOptions options);
