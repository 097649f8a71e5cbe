/* LAMMPS's eight unit styles. Each factor converts to the style's own unit of what it names. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    double boltzmann;      /* energy / temperature */
    double energy_per_mv2; /* mass velocity^2 -> energy */
    /* force / mass -> dv/dt. It is 1 / energy_per_mv2, but rounded on its own in electron units. */
    double acceleration_per_force;
    double pressure_per_energy;   /* energy / volume -> pressure */
    double density_per_mass;      /* mass / volume -> density */
    double coulomb;               /* charge^2 / distance -> energy */
    double force_per_field;       /* charge times electric field -> force */
    double angstrom, unit_charge; /* 1 Angstrom and 1 e; 1 in reduced units */
    double femtosecond;           /* 1 fs; 0 in reduced units */
    double default_timestep, default_skin;
    bool reduced; /* lj */
} Units;

enum { UNIT_STYLE_COUNT = 8 };
/* The first is the default, lj. */
extern const Units unit_styles[UNIT_STYLE_COUNT];

/* A power of two near the energy of two unit charges an Angstrom apart. */
double units_atomic_energy(const Units *units);
