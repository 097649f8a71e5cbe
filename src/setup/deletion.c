#include "setup/deletion.h"

#include "base/memory.h"
#include "base/ranmar.h"
#include "setup/bonding.h"
#include "setup/crowd.h"
#include "setup/renumber.h"
#include "setup/roll.h"

#include <inttypes.h>

static void spare_at_random(const Deletion *deletion, int count, int *doomed) {
    Ranmar random = ranmar_start(deletion->seed);
    for (int i = 0; i < count; i++)
        doomed[i] = doomed[i] && ranmar_uniform(&random) <= deletion->probability;
}

typedef struct {
    const Overlap *overlap;
    RulesView rules;
    TopologyView topology; /* zero for atoms without one */
    const int64_t *id;
    const int *doomed;
    int atom;
} Encounter;

static bool bonds_exclude(const TopologyView *topology, int i, int j) {
    Slice slice = topology->pattern ? pattern_of(topology, i)->specials : (Slice){0};
    for (int s = slice.first; s < slice.first + slice.count; s++)
        if (topology->id[i] + topology->specials[s].offset == topology->id[j]) {
            SpecialFactors factors =
                special_factors(&topology->special_bonds, topology->specials[s]);
            return factors.lj == 0 && factors.coul == 0;
        }
    return false;
}

/* An atom that is gone already crowds nobody. Across a periodic face LAMMPS does not know that, and
 * if either of the two could go, it takes the one with the lower ID. */
static bool crowds_out(const void *context, int j, bool is_image) {
    const Encounter *e = context;
    const GroupMask *groups = e->rules.groups, *wanted = e->overlap->groups;
    int i = e->atom;
    if (!(groups[j] & wanted[1]) || bonds_exclude(&e->topology, i, j) ||
        rules_cover_pair(&e->rules, i, j))
        return false;
    if (!is_image)
        return j != i && !e->doomed[j];
    return !(groups[i] & wanted[1] && groups[j] & wanted[0] && e->id[i] > e->id[j]);
}

static bool doom_overlaps(const Overlap *overlap, System *system, int *doomed) {
    Atoms *atoms = &system->atoms;
    const vec3 *position = array_read(&atoms->position, HOST);
    Encounter encounter = {
        .overlap = overlap,
        .rules = {overlap->rules->at, overlap->rules->count, array_read(&atoms->type, HOST),
                  array_read(&atoms->groups, HOST), array_read(&atoms->molecule, HOST)},
        .topology = atoms->has_molecules ? topology_view(system, HOST) : (TopologyView){0},
        .id = array_read(&atoms->id, HOST),
        .doomed = doomed};
    Crowd crowd;
    TRY(crowd_open(&crowd, system_box(system, HOST), overlap->cutoff, atoms->count));
    for (int i = 0; i < atoms->count; i++)
        crowd_add(&crowd, position[i]);
    for (int i = 0; i < atoms->count; encounter.atom = ++i)
        doomed[i] = encounter.rules.groups[i] & overlap->groups[0] &&
                    crowd_has_near(&crowd, position[i], crowds_out, &encounter);
    crowd_close(&crowd);
    return true;
}

static void doom_molecules(Atoms *atoms, const Comm *comm, int *doomed) {
    Picked picked = picked_from_marks(doomed, atoms);
    picked_add_molecules(&picked, atoms, comm);
    for (int p = 0; p < picked.count; p++)
        doomed[picked.index[p]] = true;
    free(picked.index);
}

/* Terms that have lost an atom stay, if they must, as in LAMMPS: a later command may delete the
 * atoms that hold them. */
static bool mend_terms(const Deletion *deletion, System *system, const Comm *comm, Log *log) {
    TermLists lists;
    int64_t broken[TERM_KINDS], all_broken = 0;
    bonding_list_terms(system, &lists, broken);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        system->topology.total[kind] = comm_sum_int64(comm, lists.count[kind] + broken[kind]);
        all_broken += comm_sum_int64(comm, broken[kind]);
    }
    bool ok = true;
    if (all_broken == 0 || deletion->drops_terms)
        ok = bonding_connect(system, comm, &lists);
    else {
        log_warn(log,
                 "%" PRId64 " bonds or other terms have lost an atom, and will stop a run; add "
                 "'bond yes' or 'mol yes'",
                 all_broken);
        bonding_deal_atoms(system, comm);
    }
    term_lists_release(&lists);
    return ok;
}

static bool strike(const Deletion *deletion, System *system, const Comm *comm, int *doomed) {
    if (deletion->seed)
        spare_at_random(deletion, system->atoms.count, doomed);
    if (deletion->overlap.cutoff > 0)
        TRY(doom_overlaps(&deletion->overlap, system, doomed));
    if (deletion->whole_molecules)
        doom_molecules(&system->atoms, comm, doomed);
    roll_strike(system, comm, doomed);
    return true;
}

bool deletion_apply(const Deletion *deletion, System *system, const Comm *comm, Log *log) {
    Array marks = ARRAY_OF(int, "doomed");
    bool ok = picked_line_up(deletion->picked, system, comm, &marks) &&
              strike(deletion, system, comm, array_modify(&marks, HOST));
    array_release(&marks);
    TRY(ok);
    if (topology_has_terms(&system->topology))
        TRY(mend_terms(deletion, system, comm, log));
    else if (deletion->numbering == KEEP_IDS)
        bonding_deal_atoms(system, comm);
    return deletion->numbering == KEEP_IDS ||
           renumber_atoms(system, comm,
                          deletion->numbering == NUMBER_BY_ID ? ORDER_OF_IDS : ORDER_OF_ROLL);
}
