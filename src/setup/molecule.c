#include "setup/molecule.h"

#include "base/memory.h"
#include "setup/cell.h"
#include "setup/room.h"
#include "system/atom_style.h"

#include <inttypes.h>
#include <string.h>

void molecules_free(Molecule *first) {
    while (first) {
        Molecule *next = first->next;
        term_lists_release(&first->terms);
        free(first->atoms);
        free(first->id);
        free(first);
        first = next;
    }
}

const Molecule *molecules_find(const Molecule *first, const char *id) {
    while (first && strcmp(first->id, id) != 0)
        first = first->next;
    return first;
}

static bool check_type(const Molecule *molecule, const System *system, int kind, int64_t type) {
    int count = type_count_of(system, kind);
    return (type >= 1 && type <= count) ||
           FAIL("molecule %s would have %s type %" PRId64 ", but the box has %d %s types",
                molecule->id, kind_names[kind], type, count, kind_names[kind]);
}

/* However a copy is turned, the image flags of its atoms must not overflow. */
static bool check_size(const Molecule *molecule, const Box *box) {
    vec3 centre = molecule_centre(molecule), heights = box_heights(box);
    double least_height =
        fmin(fmin(heights.x, heights.y), box->dimension == 3 ? heights.z : INFINITY);
    for (int i = 0; i < molecule->atom_count; i++)
        if (!(vec3_norm(vec3_sub(molecule->atoms[i].position, centre)) <
              FARTHEST_IMAGE * least_height))
            return FAIL("molecule %s spans more than %d boxes", molecule->id, FARTHEST_IMAGE);
    return true;
}

bool molecule_check(const Stamp *stamp, System *system) {
    const Molecule *molecule = stamp->molecule;
    if (!molecule->has_positions || !molecule->has_types)
        return FAIL("molecule %s needs a Coords and a Types section", molecule->id);
    bool flat = system_box(system, HOST)->dimension == 2;
    if (flat && (stamp->axis.x != 0 || stamp->axis.y != 0))
        return FAIL("in two dimensions a molecule can turn only about z");
    for (int i = 0; i < molecule->atom_count; i++) {
        TRY(check_type(molecule, system, ATOM_TYPES,
                       (int64_t)molecule->atoms[i].type + stamp->type_offset));
        if (flat && molecule->atoms[i].position.z != 0)
            return FAIL("in two dimensions the atoms of molecule %s must have z = 0", molecule->id);
    }
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int t = 0; t < molecule->terms.count[kind]; t++) {
            TRY(atom_style_check_allows(system, kind));
            TRY(check_type(molecule, system, kind, molecule->terms.at[kind][t].type));
        }
    return check_size(molecule, system_box(system, HOST));
}

vec3 molecule_centre(const Molecule *molecule) {
    vec3 sum = vec3_of(0, 0, 0);
    for (int i = 0; i < molecule->atom_count; i++)
        sum = vec3_add(sum, molecule->atoms[i].position);
    double count = molecule->atom_count;
    return vec3_of(sum.x / count, sum.y / count, sum.z / count);
}

/* By way of a quaternion, which rounds as LAMMPS does (see setup/cell.h). */
static matrix3 turn_about(vec3 axis, double radians) {
    vec3 v = vec3_scale(sin(radians / 2), vec3_scale(1 / vec3_norm(axis), axis));
    double w = cos(radians / 2), x = v.x, y = v.y, z = v.z;
    return (matrix3){
        {vec3_of(w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)),
         vec3_of(2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)),
         vec3_of(2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z)}};
}

matrix3 molecule_next_turn(const Stamp *stamp, int dimension, Ranmar *random) {
    vec3 axis = stamp->axis;
    double angle = stamp->degrees / 180 * M_PI;
    if (vec3_norm(axis) == 0) {
        axis = vec3_of(0, 0, 1);
        for (int k = 0; k < 3 && dimension == 3; k++)
            axis.at[k] = ranmar_uniform(random) - 0.5;
        angle = 2 * M_PI * ranmar_uniform(random);
    }
    return turn_about(axis, angle);
}

typedef struct {
    vec3 position;
    int64_t number; /* among the copies on all ranks, from 0 */
} Site;

/* What is the same for all copies. */
typedef struct {
    const Stamp *stamp;
    Cell cell;
    vec3 centre;
    int *pattern; /* by atom of the template */
    int64_t first_id, largest_molecule;
    int molecules_per_copy;
} Plan;

static bool plan_copies(Plan *plan, System *system) {
    const Molecule *molecule = plan->stamp->molecule;
    int count = molecule->atom_count;
    int64_t *id = memory_resize(NULL, (size_t)count, sizeof *id);
    for (int i = 0; i < count; i++) {
        id[i] = i + 1;
        plan->molecules_per_copy = int_max(plan->molecules_per_copy, molecule->atoms[i].molecule);
    }
    plan->centre = molecule_centre(molecule);
    bool ok = !system->atoms.has_molecules ||
              patterns_assign(&system->topology, &molecule->terms, id, count, plan->pattern);
    free(id);
    return ok;
}

static void place_copy(const Plan *plan, Atoms *atoms, int first, Site site, matrix3 turn) {
    const Molecule *molecule = plan->stamp->molecule;
    int64_t *id = array_modify(&atoms->id, HOST);
    int *type = array_modify(&atoms->type, HOST);
    double *charge = array_modify(&atoms->charge, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
    int64_t *molecule_id = array_modify(&atoms->molecule, HOST);
    int *pattern = array_modify(&atoms->pattern, HOST);
    for (int k = 0, i = first; k < molecule->atom_count; k++, i++) {
        const TemplateAtom *atom = &molecule->atoms[k];
        id[i] = plan->first_id + site.number * molecule->atom_count + k;
        type[i] = atom->type + plan->stamp->type_offset;
        charge[i] = atoms->has_charge ? atom->charge : 0;
        position[i] =
            vec3_add(site.position, matrix3_apply(&turn, vec3_sub(atom->position, plan->centre)));
        cell_wrap(&plan->cell, &position[i], &image[i]);
        if (!atoms->has_molecules)
            continue;
        molecule_id[i] = plan->largest_molecule + site.number * plan->molecules_per_copy +
                         int_max(atom->molecule, 1);
        pattern[i] = plan->pattern[k];
    }
}

/* There is one stream of numbers, so a rank draws the turns of the other ranks' copies too. */
static void place_copies(const Plan *plan, Atoms *atoms, int first, const Site *sites, int count) {
    Ranmar random = ranmar_start(plan->stamp->seed);
    matrix3 turn = {0};
    int64_t drawn = 0;
    for (int s = 0; s < count; s++) {
        if (plan->stamp->turns)
            turn = plan->stamp->turns[s];
        for (; !plan->stamp->turns && drawn <= sites[s].number; drawn++)
            turn = molecule_next_turn(plan->stamp, plan->cell.box->dimension, &random);
        place_copy(plan, atoms, first + s * plan->stamp->molecule->atom_count, sites[s], turn);
    }
}

/* Removes the atoms from `first` on, and returns where they were. */
static Site *take_sites(Atoms *atoms, int first, int64_t first_id) {
    const vec3 *position = array_read(&atoms->position, HOST);
    const int64_t *id = array_read(&atoms->id, HOST);
    Site *sites = memory_zeroed((size_t)(atoms->count - first), sizeof *sites);
    for (int i = first; i < atoms->count; i++)
        sites[i - first] = (Site){position[i], id[i] - first_id};
    atoms_resize(atoms, first);
    return sites;
}

bool molecule_stamp(const Stamp *stamp, System *system, const Comm *comm, int first,
                    int64_t first_id) {
    const Molecule *molecule = stamp->molecule;
    Atoms *atoms = &system->atoms;
    int count = atoms->count - first;
    int64_t copies = comm_sum_int64(comm, count);
    Site *sites = take_sites(atoms, first, first_id);
    atoms->total -= copies;
    Plan plan = {.stamp = stamp,
                 .cell = cell_of(system_box(system, HOST)),
                 .pattern = memory_zeroed((size_t)molecule->atom_count, sizeof(int)),
                 .first_id = first_id,
                 .largest_molecule = room_largest_molecule(system, comm),
                 .molecules_per_copy = 1};
    bool ok = plan_copies(&plan, system) &&
              room_append(system, comm, (int64_t)count * molecule->atom_count);
    if (ok)
        place_copies(&plan, atoms, first, sites, count);
    for (int kind = 0; ok && kind < TERM_KINDS; kind++)
        system->topology.total[kind] += copies * molecule->terms.count[kind];
    free(plan.pattern);
    free(sites);
    return ok;
}
