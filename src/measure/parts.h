/* The keywords with which computes of energy, pressure and stress pick their parts. */
#pragma once

#include "base/words.h"
#include "md/manometer.h"
#include "md/simulation.h"

/* Parts are bits: one for each ForcePart, and this one. */
enum { KINETIC_PART = 1 << FORCE_PART_COUNT };

/* These take all the words. None means every part, of which an energy lacks the kinetic one.
 * They tell the simulation of a choice that depends on the splitting of the Coulomb sum. */
bool parts_read_for_energy(Words *words, Simulation *simulation, unsigned *parts);
bool parts_read_for_stress(Words *words, Simulation *simulation, unsigned *parts);
