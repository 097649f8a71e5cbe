/* `compute pe/atom` and `compute stress/atom`. */
#include "measure/compute.h"

#include "base/memory.h"
#include "measure/compute_atom_kernels.h"

/* The parts that a script may pick. No fix adds to these tallies. */
enum { PART_KINETIC = 1 << 0, PART_PAIR = 1 << 1, PART_KSPACE = 1 << 2, PART_NONE = 0 };
#define PART_OF(term_kind) (1 << (3 + (term_kind)))
enum { PART_BONDED = PART_OF(TERM_KINDS) - PART_OF(BONDS) };

static const struct {
    const char *name;
    int parts;
} keywords[] = {{"pair", PART_PAIR},
                {"kspace", PART_KSPACE},
                {"bond", PART_OF(BONDS)},
                {"angle", PART_OF(ANGLES)},
                {"dihedral", PART_OF(DIHEDRALS)},
                {"improper", PART_OF(IMPROPERS)},
                {"fix", PART_NONE},
                {"virial", PART_PAIR | PART_KSPACE | PART_BONDED},
                {"ke", PART_KINETIC}};
enum { STRESS_ONLY_KEYWORDS = 2 }; /* the last ones */

typedef struct {
    Compute base;
    int parts;
} AtomCompute;

/* The parts that the simulation's one per-atom tally holds. */
static int tallied_parts(const Simulation *simulation) {
    int parts = simulation->pair ? PART_PAIR : PART_NONE;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (simulation->system.topology.total[kind] > 0)
            parts |= PART_OF(kind);
    return parts;
}

static bool check_parts(const Compute *compute, const Simulation *simulation) {
    int tallied = tallied_parts(simulation),
        picked = ((const AtomCompute *)compute)->parts & tallied;
    return picked == PART_NONE || picked == tallied ||
           FAIL("duomd cannot split per-atom energy or stress among pair and bonded terms; "
                "name all that the system has, or none");
}

static AtomTallyArgs arguments_of(Compute *compute, Simulation *simulation, Array *tallied) {
    Side side = simulation->placement.atoms;
    bool has_tally = ((AtomCompute *)compute)->parts & tallied_parts(simulation);
    return (AtomTallyArgs){.groups = array_read(&simulation->system.atoms.groups, side),
                           .group = compute->group,
                           .tallied = has_tally ? array_read(tallied, side) : NULL,
                           .values = array_overwrite(&compute->atom_values, side)};
}

static bool measure_energies(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    TRY(check_parts(compute, simulation));
    AtomTallyArgs arguments = arguments_of(compute, simulation, &simulation->atom_energy);
    measure_atom_energy_launch(simulation->placement.atoms, simulation->system.atoms.count,
                               &arguments);
    return true;
}

static bool measure_stresses(Compute *compute, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    TRY(check_parts(compute, simulation));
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

static bool construct(Words *words, const Simulation *simulation, int keyword_count, Compute base,
                      Compute **compute) {
    AtomCompute *self = NEW(AtomCompute);
    *self = (AtomCompute){base, words_left(words) > 0 ? PART_NONE : ~PART_NONE};
    *compute = &self->base;
    while (words_left(words) > 0) {
        int row = 0;
        TRY(words_row(words, "keyword", keywords, keyword_count, sizeof *keywords, &row));
        self->parts |= keywords[row].parts;
    }
    int bonded = simulation->system.topology.kinds > 0 ? PART_BONDED : PART_NONE;
    if (self->parts & (PART_PAIR | PART_KSPACE | bonded))
        self->base.needs = (Demand){TALLY_ENERGY, true};
    return true;
}

static bool compute_atom_energy_new(Words *words, GroupMask group, Gauge *gauge,
                                    Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.per_atom = measure_energies};
    return construct(words, gauge->simulation, COUNT_OF(keywords) - STRESS_ONLY_KEYWORDS,
                     (Compute){.methods = &methods}, compute);
}

static bool compute_atom_stress_new(Words *words, GroupMask group, Gauge *gauge,
                                    Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.per_atom = measure_stresses};
    /* LAMMPS's own temperature has no bias to take off the velocities. */
    if (!words_accept(words, "NULL") && !words_accept(words, "thermo_temp"))
        return FAIL("duomd lacks temperature computes; put NULL first");
    return construct(words, gauge->simulation, COUNT_OF(keywords),
                     (Compute){.methods = &methods, .atom_columns = TENSOR_SIZE}, compute);
}

const ComputeStyle analysis_computes[] = {
    {"pe/atom", compute_atom_energy_new, "[PART...]", "Each atom's potential energy."},
    {"stress/atom", compute_atom_stress_new, "NULL [PART...]", "Each atom's stress times volume."},
    {0}};
