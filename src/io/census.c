#include "io/census.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *const census_properties[] = {"id", "type", "q", "mass", "xs", "ys", "zs", NULL};
enum { ID, TYPE, CHARGE, MASS, SCALED };

static int type_at(const Snapshot *snapshot, int place) {
    return (int)snapshot_atom(snapshot, place)[TYPE] - 1;
}

static int root_of(int *parent, int atom) {
    while (parent[atom] != atom)
        atom = parent[atom] = parent[parent[atom]];
    return atom;
}

/* Union-find, in which a molecule's root is its first atom. Returns each atom's parent. */
static int *join_atoms(const Snapshot *snapshot, const Links *links, const CensusRules *rules) {
    int *parent = memory_zeroed((size_t)snapshot->atom_count, sizeof *parent);
    for (int i = 0; i < snapshot->atom_count; i++)
        parent[i] = i;
    for (int k = 0; k < links->count; k++) {
        int i = snapshot_find(snapshot, links->at[k].id),
            j = snapshot_find(snapshot, links->at[k].partner);
        if (i < 0 || j < 0)
            continue;
        int pair = type_at(snapshot, i) * rules->type_count + type_at(snapshot, j);
        int a = root_of(parent, i), b = root_of(parent, j);
        if (links->at[k].order > rules->least_orders[pair])
            parent[int_max(a, b)] = int_min(a, b);
    }
    return parent;
}

/* Returns, for each atom, the next of its molecule. */
static int *chain_molecules(int *parent, int atom_count) {
    int *next = memory_zeroed((size_t)atom_count, sizeof *next);
    for (int i = 0; i < atom_count; i++) {
        int root = root_of(parent, i);
        next[i] = root == i ? NO_ATOM : next[root];
        if (root != i)
            next[root] = i;
    }
    return next;
}

/* Where a type's element comes in formulas: C, H, O and N, then the others by their first types. */
static int rank_of(const CensusRules *rules, int type) {
    static const char *const leading[] = {"C", "H", "O", "N"};
    const char *element = rules->elements[type];
    for (int k = 0; k < COUNT_OF(leading); k++)
        if (strcmp(element, leading[k]) == 0)
            return k;
    int first = 0;
    while (strcmp(rules->elements[first], element) != 0)
        first++;
    return COUNT_OF(leading) + first;
}

/* The elements in the order of formulas, each with its count in the molecule at hand. */
typedef struct {
    int *rank_of_type;
    struct {
        const char *element;
        int count;
    } * by_rank;
    int rank_count;
} Composition;

static Composition composition_new(const CensusRules *rules) {
    Composition made = {.rank_of_type = memory_zeroed((size_t)rules->type_count, sizeof(int))};
    for (int t = 0; t < rules->type_count; t++) {
        made.rank_of_type[t] = rank_of(rules, t);
        made.rank_count = int_max(made.rank_count, made.rank_of_type[t] + 1);
    }
    made.by_rank = memory_zeroed((size_t)made.rank_count, sizeof *made.by_rank);
    for (int t = 0; t < rules->type_count; t++)
        made.by_rank[made.rank_of_type[t]].element = rules->elements[t];
    return made;
}

/* Leaves the counts at 0. */
static char *take_formula(Composition *composition) {
    Text formula = {0};
    for (int r = 0; r < composition->rank_count; r++) {
        int count = composition->by_rank[r].count;
        char digits[sizeof "-2147483648"] = "";
        if (count > 1)
            snprintf(digits, sizeof digits, "%d", count);
        text_append_all(&formula, count > 0 ? composition->by_rank[r].element : "");
        text_append_all(&formula, digits);
        composition->by_rank[r].count = 0;
    }
    return formula.chars;
}

static Molecule describe(const Snapshot *snapshot, int root, const int *next,
                         Composition *composition) {
    const double *origin = snapshot_atom(snapshot, root) + SCALED;
    Molecule molecule = {0};
    vec3 moment = vec3_of(0, 0, 0);
    for (int i = root; i != NO_ATOM; i = next[i]) {
        const double *atom = snapshot_atom(snapshot, i);
        composition->by_rank[composition->rank_of_type[type_at(snapshot, i)]].count++;
        molecule.atom_count++;
        molecule.charge += atom[CHARGE];
        molecule.mass += atom[MASS];
        for (int axis = 0; axis < 3; axis++) {
            double step = atom[SCALED + axis] - origin[axis];
            step -= box_is_periodic(&snapshot->box, axis) ? round(step) : 0;
            moment.at[axis] += atom[MASS] * step;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        double centre = origin[axis] + moment.at[axis] / molecule.mass;
        molecule.centre.at[axis] =
            centre - (box_is_periodic(&snapshot->box, axis) ? floor(centre) : 0);
    }
    molecule.formula = take_formula(composition);
    return molecule;
}

static void count_molecule(Census *census, Molecule molecule) {
    int s = 0;
    while (s < census->species_count && strcmp(census->species[s].formula, molecule.formula) != 0)
        s++;
    if (s == census->species_count)
        census->species[census->species_count++] = (Species){molecule.formula, 0};
    census->species[s].count++;
    census->molecules[census->molecule_count++] = molecule;
}

Census census_take(const Snapshot *snapshot, const Links *links, const CensusRules *rules) {
    Census census = {.molecules = memory_zeroed((size_t)snapshot->atom_count, sizeof(Molecule)),
                     .species = memory_zeroed((size_t)snapshot->atom_count, sizeof(Species))};
    int *parent = join_atoms(snapshot, links, rules);
    int *next = chain_molecules(parent, snapshot->atom_count);
    Composition composition = composition_new(rules);
    for (int i = 0; i < snapshot->atom_count; i++)
        if (parent[i] == i)
            count_molecule(&census, describe(snapshot, i, next, &composition));
    free(composition.rank_of_type);
    free(composition.by_rank);
    free(next);
    free(parent);
    return census;
}

void census_release(Census *census) {
    for (int m = 0; m < census->molecule_count; m++)
        free(census->molecules[m].formula);
    free(census->molecules);
    free(census->species);
}
