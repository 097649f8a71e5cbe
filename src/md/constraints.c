#include "md/constraints.h"

#include "base/memory.h"
#include "comm/roster.h"

#include <inttypes.h>
#include <string.h>

/* The keyword m selects the types whose mass is this close to a value, as in LAMMPS. */
static const double MASS_MARGIN = 0.1;
/* LAMMPS's default kbond, over the number that is Boltzmann's constant. */
static const double STIFFNESS_IN_BOLTZMANNS = 1e9;

enum {
    BOND_KEYWORD,
    ANGLE_KEYWORD,
    TYPE_KEYWORD,
    MASS_KEYWORD,
    STIFFNESS_KEYWORD,
    MOLECULE_KEYWORD
};
static const char *const keywords[] = {"b", "a", "t", "m", "kbond", "mol", NULL};

static bool value_follows(const Words *words) {
    for (const char *const *keyword = keywords; *keyword; keyword++)
        if (strcmp(words_peek(words), *keyword) == 0)
            return false;
    return words_left(words) > 0;
}

static bool read_types(Words *words, const System *system, int kind, bool *chosen) {
    do {
        int first = 0, last = 0;
        TRY(words_type_range(words, system, kind, &first, &last));
        for (int type = first; type <= last; type++)
            chosen[type] = true;
    } while (value_follows(words));
    return true;
}

static bool read_keyword(ConstraintChoice *choice, Words *words, const System *system) {
    int keyword = 0;
    const char *template = NULL;
    TRY(words_choice(words, "constraint", keywords, &keyword));
    switch (keyword) {
    case BOND_KEYWORD:
        return read_types(words, system, BONDS, choice->bonds);
    case ANGLE_KEYWORD:
        return read_types(words, system, ANGLES, choice->angles);
    case TYPE_KEYWORD:
        return read_types(words, system, ATOM_TYPES, choice->atoms);
    case MASS_KEYWORD:
        do
            TRY(words_positive(words, "a mass", &choice->masses[choice->mass_count++]));
        while (value_follows(words));
        return true;
    case STIFFNESS_KEYWORD:
        return words_non_negative(words, "kbond", &choice->stiffness);
    default: /* each run finds the clusters anew, those of new molecules too */
        return words_text(words, "the molecule template", &template);
    }
}

static bool *flags_for(const System *system, int kind) {
    return memory_zeroed((size_t)type_count_of(system, kind) + 1, sizeof(bool));
}

bool constraints_read(Constraints *constraints, Words *words, System *system) {
    TRY(atoms_check_room(&system->atoms, 2)); /* for the ties and the counts */
    *constraints =
        (Constraints){.choice = {.bonds = flags_for(system, BONDS),
                                 .angles = flags_for(system, ANGLES),
                                 .atoms = flags_for(system, ATOM_TYPES),
                                 .masses = memory_zeroed((size_t)words->count, sizeof(double)),
                                 .stiffness = STIFFNESS_IN_BOLTZMANNS * system->units->boltzmann},
                      .ties = ARRAY_OF(Ties, "ties"),
                      .counts = ARRAY_OF(int, "constraint counts"),
                      .system = system};
    atoms_attach(&system->atoms, &constraints->ties);
    atoms_attach(&system->atoms, &constraints->counts);
    if (system->topology.kinds == 0)
        return FAIL("constraints need an atom style with bonds, such as 'atom_style full'");
    do
        TRY(read_keyword(&constraints->choice, words, system));
    while (words_left(words) > 0);
    return true;
}

void constraints_release(Constraints *constraints) {
    System *system = constraints->system;
    if (!system)
        return;
    if (system->constraints == &constraints->counts)
        system->constraints = NULL;
    atoms_detach(&system->atoms, &constraints->ties);
    atoms_detach(&system->atoms, &constraints->counts);
    array_release(&constraints->ties);
    array_release(&constraints->counts);
    free(constraints->choice.bonds);
    free(constraints->choice.angles);
    free(constraints->choice.atoms);
    free(constraints->choice.masses);
}

/* The guests are the atoms that are bonded to this rank's. */
static Roster roster_of_partners(const TopologyView *topology, int count, const Comm *comm) {
    Roster roster = roster_of(comm, topology->id, count);
    for (int i = 0; i < count; i++) {
        Slice bonds = pattern_of(topology, i)->partners;
        for (int k = bonds.first; k < bonds.first + bonds.count; k++)
            id_table_enter(&roster.atoms, topology->id[i] + topology->partners[k].offset);
    }
    roster_find_guests(&roster);
    return roster;
}

/* Whether an atom's bonds are held: never, by their types, or with any partner in the group. */
enum { OUTSIDE_GROUP, IN_GROUP, CHOSEN };

typedef struct {
    const ConstraintChoice *choice;
    TopologyView topology;
    Roster roster;
    Ties *ties;
    int *counts;
} Survey;

/* The value of an atom's partner, of those that were fetched; 0 if it is missing. */
static int partner_value(const Survey *survey, const int *fetched, int i, int offset) {
    return fetched[id_table_find(&survey->roster.atoms, survey->topology.id[i] + offset)];
}

static bool is_chosen(const ConstraintChoice *choice, int type, double mass) {
    for (int k = 0; k < choice->mass_count; k++)
        if (fabs(mass - choice->masses[k]) <= MASS_MARGIN)
            return true;
    return choice->atoms[type];
}

static void grade_atoms(const ConstraintChoice *choice, Atoms *atoms, GroupMask group, int *grade) {
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    const int *type = array_read(&atoms->type, HOST);
    const double *mass = array_read(&atoms->mass, HOST);
    for (int i = 0; i < atoms->count; i++)
        if (groups[i] & group)
            grade[i] = is_chosen(choice, type[i], mass[type[i]]) ? CHOSEN : IN_GROUP;
        else
            grade[i] = OUTSIDE_GROUP;
}

/* Sets the atom's ties, and its count to how many there are. */
static bool tie_atom(Survey *survey, const int *grades, int i) {
    Ties *ties = &survey->ties[i];
    Slice bonds = pattern_of(&survey->topology, i)->partners;
    int grade = grades[i], count = 0;
    int64_t id = survey->topology.id[i];
    for (int k = bonds.first; k < bonds.first + bonds.count && grade != OUTSIDE_GROUP; k++) {
        Partner bond = survey->topology.partners[k];
        int other = partner_value(survey, grades, i, bond.offset);
        bool chosen = grade == CHOSEN || other == CHOSEN || survey->choice->bonds[bond.type];
        if (other == OUTSIDE_GROUP || !chosen || ties_include(ties, bond.offset))
            continue;
        if (count == MOST_TIES)
            return FAIL("atom %" PRId64 " has constrained bonds to atoms %" PRId64 ", %" PRId64
                        ", %" PRId64 " and %" PRId64
                        ", but a SHAKE cluster has at most four atoms; constrain fewer bonds",
                        id, id + ties->partner[0], id + ties->partner[1], id + ties->partner[2],
                        id + bond.offset);
        ties->partner[count++] = bond.offset;
    }
    survey->counts[i] = count;
    return true;
}

/* The type of a chosen angle between the atom's two ties; 0 if there is none. */
static int held_angle(const Survey *survey, int i) {
    Slice angles = pattern_of(&survey->topology, i)->terms[ANGLES];
    for (int k = angles.first; k < angles.first + angles.count; k++) {
        const Term *angle = &survey->topology.terms[k];
        if (survey->choice->angles[angle->type] &&
            ties_include(&survey->ties[i], angle->offset[0]) &&
            ties_include(&survey->ties[i], angle->offset[2]))
            return angle->type;
    }
    return 0;
}

/* Turns the atom's count of ties into that of the constraints that it is the centre of. */
static bool place_in_cluster(Survey *survey, const int *tie_counts, int i) {
    Ties *ties = &survey->ties[i];
    int count = survey->counts[i];
    int64_t id = survey->topology.id[i];
    for (int k = 0; k < count; k++) {
        bool partner_is_centre = partner_value(survey, tie_counts, i, ties->partner[k]) > 1;
        if (count > 1 && partner_is_centre)
            return FAIL("atoms %" PRId64 " and %" PRId64
                        " have a constrained bond, and each has others, so their SHAKE clusters "
                        "are connected; constrain only bonds to end atoms, such as hydrogens",
                        id, id + ties->partner[k]);
        if (count == 1 && (partner_is_centre || ties->partner[k] < 0))
            survey->counts[i] = 0;
    }
    ties->holds_angle = count == 2 ? held_angle(survey, i) : 0;
    survey->counts[i] += ties->holds_angle > 0;
    return true;
}

/* Visits each atom, with the `counts` of the roster's atoms as they were before. */
static bool survey_atoms(Survey *survey, bool (*visit)(Survey *, const int *, int)) {
    int *fetched = roster_fetch(&survey->roster, survey->counts, sizeof(int));
    bool ok = true;
    for (int i = 0; ok && i < survey->roster.owned; i++)
        ok = visit(survey, fetched, i);
    free(fetched);
    return comm_agree(survey->roster.comm, ok);
}

bool constraints_find(Constraints *constraints, const Comm *comm, GroupMask group) {
    System *system = constraints->system;
    Atoms *atoms = &system->atoms;
    if (system->constraints && system->constraints != &constraints->counts)
        return FAIL("there can be only one fix shake or fix rattle; unfix the other");
    TRY(constraints->choice.mass_count == 0 || system_check_masses(system));
    system->constraints = &constraints->counts;
    array_reset(&constraints->ties, (size_t)atoms->count);
    array_reset(&constraints->counts, (size_t)atoms->count);
    Survey survey = {.choice = &constraints->choice,
                     .topology = topology_view(system, HOST),
                     .ties = array_zero(&constraints->ties, HOST),
                     .counts = array_overwrite(&constraints->counts, HOST)};
    survey.roster = roster_of_partners(&survey.topology, atoms->count, comm);
    grade_atoms(&constraints->choice, atoms, group, survey.counts);
    bool ok = survey_atoms(&survey, tie_atom) && survey_atoms(&survey, place_in_cluster);
    roster_release(&survey.roster);
    return ok;
}

void constraints_describe(Constraints *constraints, const Comm *comm, Log *log) {
    const Ties *ties = array_read(&constraints->ties, HOST);
    const int *counts = array_read(&constraints->counts, HOST);
    enum { TRIANGLES = MOST_TIES + 1 };
    double found[TRIANGLES + 1] = {0};
    for (int i = 0; i < constraints->system->atoms.count; i++)
        found[ties[i].holds_angle ? TRIANGLES : counts[i]]++;
    comm_sum(comm, found, COUNT_OF(found));
    log_printf(log, "Finding SHAKE clusters ...\n");
    for (int bonds = 1; bonds <= MOST_TIES; bonds++)
        log_printf(log, "%8.0f = # of size %d clusters\n", found[bonds], bonds + 1);
    log_printf(log, "%8.0f = # of frozen angles\n", found[TRIANGLES]);
}
