#include "setup/deletion.h"

#include "base/memory.h"
#include "base/ranmar.h"
#include "setup/bonding.h"
#include "setup/renumber.h"
#include "setup/roll.h"

#include <inttypes.h>

/* There is one stream of numbers, so a rank draws those of the ranks before it too. */
static void spare_at_random(const Deletion *deletion, const Comm *comm, int count, int *doomed) {
    Ranmar random = ranmar_start(deletion->seed);
    int draws = 0;
    for (int i = 0; i < count; i++)
        draws += doomed[i] != 0;
    for (int64_t before = comm_sum_before(comm, draws); before > 0; before--)
        ranmar_uniform(&random);
    for (int i = 0; i < count; i++)
        doomed[i] = doomed[i] && ranmar_uniform(&random) <= deletion->probability;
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
    int64_t broken[TERM_KINDS], all_broken = 0;
    Bonding bonding = bonding_list(system, comm, broken);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        system->topology.total[kind] =
            comm_sum_int64(comm, bonding.terms.count[kind]) + broken[kind];
        all_broken += broken[kind];
    }
    bool ok = true;
    if (all_broken == 0 || deletion->drops_terms)
        ok = bonding_connect(&bonding, system);
    else
        log_warn(log,
                 "%" PRId64 " bonds or other terms have lost an atom, and will stop a run; add "
                 "'bond yes' or 'mol yes'",
                 all_broken);
    bonding_release(&bonding);
    return ok;
}

static bool strike(const Deletion *deletion, System *system, const Comm *comm, int *doomed) {
    if (deletion->seed)
        spare_at_random(deletion, comm, system->atoms.count, doomed);
    if (deletion->overlap.cutoff > 0)
        TRY(overlap_doom(&deletion->overlap, system, comm, doomed));
    if (deletion->whole_molecules)
        doom_molecules(&system->atoms, comm, doomed);
    roll_strike(&system->atoms, comm, doomed);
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
    return deletion->numbering == KEEP_IDS ||
           renumber_atoms(system, comm,
                          deletion->numbering == NUMBER_BY_ID ? ORDER_OF_IDS : ORDER_OF_ROLL);
}
