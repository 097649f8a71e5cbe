#include "io/census.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/snapshot.h"
#include "setup/fragments.h"

#include <inttypes.h>
#include <string.h>

enum { ID, TYPE, CHARGE, MASS, SCALED, LEADER = SCALED + 3 };

/* For each atom of the roster; 0 outside the group. */
static int *fetch_types(const Roster *roster, Atoms *atoms, GroupMask group) {
    const int *type = array_read(&atoms->type, HOST);
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    int *mine = memory_resize(NULL, (size_t)atoms->count, sizeof *mine);
    for (int i = 0; i < atoms->count; i++)
        mine[i] = groups[i] & group ? type[i] : 0;
    int *types = roster_fetch(roster, mine, sizeof *mine);
    free(mine);
    return types;
}

/* Keeps the pairs, one for each link, that are bonds. Returns how many those are. */
static int keep_bonds(AtomPair *pairs, const Links *links, const int *types,
                      const CensusRules *rules) {
    int count = 0;
    for (int k = 0; k < links->count; k++) {
        int a = types[pairs[k].first] - 1, b = types[pairs[k].second] - 1;
        if (a >= 0 && b >= 0 && links->at[k].order > rules->least_orders[a * rules->type_count + b])
            pairs[count++] = pairs[k];
    }
    return count;
}

static void find_leaders(Census *census, const Links *links) {
    Atoms *atoms = &census->simulation->system.atoms;
    Roster roster = roster_of(census->simulation->comm, array_read(&atoms->id, HOST), atoms->count);
    AtomPair *pairs = memory_resize(NULL, (size_t)links->count, sizeof *pairs);
    for (int k = 0; k < links->count; k++)
        pairs[k] = (AtomPair){id_table_find(&roster.atoms, links->at[k].id),
                              id_table_enter(&roster.atoms, links->at[k].partner)};
    roster_find_guests(&roster);
    int *types = fetch_types(&roster, atoms, census->rules.group);
    int64_t *leaders =
        fragments_join(&roster, pairs, keep_bonds(pairs, links, types, &census->rules));
    array_reset(&census->leaders, (size_t)atoms->count);
    double *column = array_overwrite(&census->leaders, HOST);
    for (int i = 0; i < atoms->count; i++)
        column[i] = (double)leaders[i];
    free(leaders);
    free(types);
    free(pairs);
    roster_release(&roster);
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
        int64_t count;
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
        int64_t count = composition->by_rank[r].count;
        char digits[sizeof "-9223372036854775808"] = "";
        if (count > 1)
            snprintf(digits, sizeof digits, "%" PRId64, count);
        text_append_all(&formula, count > 0 ? composition->by_rank[r].element : "");
        text_append_all(&formula, digits);
        composition->by_rank[r].count = 0;
    }
    return formula.chars;
}

/* A pass through the atoms, and the molecule at hand. */
typedef struct {
    MoleculeVisitor *visit;
    void *context;
    Composition composition;
    CensusMolecule molecule;
    vec3 origin, moment; /* its first atom's place, and the sum of mass times distance from there */
} Tour;

static void add_atom(Tour *tour, const Box *box, const double *atom) {
    Composition *composition = &tour->composition;
    composition->by_rank[composition->rank_of_type[(int)atom[TYPE] - 1]].count++;
    if (tour->molecule.atom_count++ == 0)
        tour->origin = vec3_of(atom[SCALED], atom[SCALED + 1], atom[SCALED + 2]);
    tour->molecule.charge += atom[CHARGE];
    tour->molecule.mass += atom[MASS];
    for (int axis = 0; axis < 3; axis++) {
        double step = atom[SCALED + axis] - tour->origin.at[axis];
        step -= box_is_periodic(box, axis) ? round(step) : 0;
        tour->moment.at[axis] += atom[MASS] * step;
    }
}

static void finish_molecule(Tour *tour, const Box *box) {
    CensusMolecule *molecule = &tour->molecule;
    if (molecule->atom_count == 0)
        return;
    for (int axis = 0; axis < 3; axis++) {
        double centre = tour->origin.at[axis] + tour->moment.at[axis] / molecule->mass;
        molecule->centre.at[axis] = centre - (box_is_periodic(box, axis) ? floor(centre) : 0);
    }
    char *formula = take_formula(&tour->composition);
    molecule->formula = formula;
    tour->visit(molecule, tour->context);
    free(formula);
    *molecule = (CensusMolecule){.number = molecule->number + 1};
    tour->moment = vec3_of(0, 0, 0);
}

static void tour_part(const Snapshot *part, void *tour) {
    for (int place = 0; place < part->atom_count; place++) {
        const double *atom = snapshot_atom(part, place);
        if (atom[ID] == atom[LEADER])
            finish_molecule(tour, &part->box);
        add_atom(tour, &part->box, atom);
    }
    if (snapshot_is_last_part(part))
        finish_molecule(tour, &part->box);
}

void census_visit(Census *census, MoleculeVisitor *visit, void *context) {
    Selection selection = selection_of(
        census->rules.group, (const char *[]){"id", "type", "q", "mass", "xs", "ys", "zs", NULL});
    selection_add(&selection, atom_property_of_array("leader", &census->leaders, 0));
    selection.sort = LEADER + 1;
    Tour tour = {visit, context, composition_new(&census->rules), .molecule = {.number = 1}};
    snapshot_visit(census->simulation, &selection, tour_part, &tour);
    free(tour.composition.rank_of_type);
    free(tour.composition.by_rank);
    selection_release(&selection);
}

static void count_molecule(const CensusMolecule *molecule, void *context) {
    Census *census = context;
    int s = 0;
    while (s < census->species_count && strcmp(census->species[s].formula, molecule->formula) != 0)
        s++;
    if (s == census->species_count) {
        census->species = memory_resize(census->species, (size_t)s + 1, sizeof(Species));
        census->species[census->species_count++] = (Species){memory_text(molecule->formula), 0};
    }
    census->species[s].count++;
    census->molecule_count++;
}

Census census_take(Simulation *simulation, const Links *links, CensusRules rules) {
    Census census = {
        .simulation = simulation, .rules = rules, .leaders = ARRAY_OF(double, "molecule leaders")};
    find_leaders(&census, links);
    census_visit(&census, count_molecule, &census);
    return census;
}

void census_release(Census *census) {
    for (int s = 0; s < census->species_count; s++)
        free(census->species[s].formula);
    free(census->species);
    array_release(&census->leaders);
}
