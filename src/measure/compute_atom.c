/* `compute pe/atom` and `compute stress/atom`. */
#include "measure/compute.h"

#include "base/memory.h"
#include "measure/compute_atom_kernels.h"

/* The parts that a script may pick. No bonded term or fix adds to these tallies. */
enum { PART_KINETIC = 1 << 0, PART_PAIR = 1 << 1, PART_KSPACE = 1 << 2, PART_NONE = 0 };

static const struct {
    const char *name;
    int parts;
} keywords[] = {{"pair", PART_PAIR},     {"kspace", PART_KSPACE},
                {"bond", PART_NONE},     {"angle", PART_NONE},
                {"dihedral", PART_NONE}, {"improper", PART_NONE},
                {"fix", PART_NONE},      {"virial", PART_PAIR | PART_KSPACE},
                {"ke", PART_KINETIC}};
enum { STRESS_ONLY_KEYWORDS = 2 }; /* the last ones */

typedef struct {
    Compute base;
    int parts;
} AtomCompute;

static AtomTallyArgs arguments_of(Compute *compute, Simulation *simulation, Array *tallied) {
    Side side = simulation->placement.atoms;
    bool has_pair = ((AtomCompute *)compute)->parts & PART_PAIR;
    return (AtomTallyArgs){.groups = array_read(&simulation->system.atoms.groups, side),
                           .group = compute->group,
                           .tallied = has_pair ? array_read(tallied, side) : NULL,
                           .values = array_overwrite(&compute->atom_values, side)};
}

static bool measure_energies(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    AtomTallyArgs arguments = arguments_of(compute, simulation, &simulation->atom_energy);
    measure_atom_energy_launch(simulation->placement.atoms, simulation->system.atoms.count,
                               &arguments);
    return true;
}

static bool measure_stresses(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    AtomTallyArgs arguments = arguments_of(compute, simulation, &simulation->atom_virial);
    if (((AtomCompute *)compute)->parts & PART_KINETIC)
        arguments.velocity = array_read(&atoms->velocity, side);
    arguments.type = array_read(&atoms->type, side);
    arguments.mass = array_read(&atoms->mass, side);
    arguments.energy_per_mv2 = simulation->system.units->energy_per_mv2;
    arguments.pressure_per_energy = simulation->system.units->pressure_per_energy;
    measure_atom_stress_launch(side, atoms->count, &arguments);
    return true;
}

static bool construct(Words *words, int keyword_count, Compute base, Compute **compute) {
    AtomCompute *self = NEW(AtomCompute);
    *self = (AtomCompute){base, words_left(words) > 0 ? PART_NONE : ~PART_NONE};
    *compute = &self->base;
    while (words_left(words) > 0) {
        int row = 0;
        TRY(words_row(words, "keyword", keywords, keyword_count, sizeof *keywords, &row));
        self->parts |= keywords[row].parts;
    }
    self->base.needs_atom_tally = self->parts & (PART_PAIR | PART_KSPACE);
    return true;
}

bool compute_atom_energy_new(Words *words, Simulation *simulation, Compute **compute) {
    (void)simulation;
    static const ComputeMethods methods = {.per_atom = measure_energies};
    return construct(words, COUNT_OF(keywords) - STRESS_ONLY_KEYWORDS,
                     (Compute){.methods = &methods}, compute);
}

bool compute_atom_stress_new(Words *words, Simulation *simulation, Compute **compute) {
    (void)simulation;
    static const ComputeMethods methods = {.per_atom = measure_stresses};
    /* LAMMPS's own temperature has no bias to take off the velocities. */
    if (!words_accept(words, "NULL") && !words_accept(words, "thermo_temp"))
        return FAIL("duomd lacks temperature computes; put NULL first");
    return construct(words, COUNT_OF(keywords),
                     (Compute){.methods = &methods, .atom_columns = TENSOR_SIZE}, compute);
}
