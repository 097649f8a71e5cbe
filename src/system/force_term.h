/* A force term: something that adds to the atoms' forces, on a side of its own.
 *
 * Each step the loop calls `prepare` on every term, then `start` on the terms of the device, then
 * `start` on those of the host, then `finish` on every term. A device term's `start` only queues
 * work, so the host's terms run while it does. No term knows the mode.
 *
 * On several ranks, `start_interior` comes before all of these, while the ghosts' positions travel,
 * and `finish_deferred` after them, while their forces do. */
#pragma once

#include "accel/timer.h"
#include "system/atom_shares.h"
#include "system/demand.h"
#include "system/system.h"

enum { PAIR_TERM_COUNT = 14, MOST_SUB_STYLES = 16 };

/* The slots of a tally, an array of doubles. The virial is the sum of r (x) f, an energy. */
enum {
    VIRIAL, /* TENSOR_SIZE slots */
    ENERGY_VDW = VIRIAL + TENSOR_SIZE,
    ENERGY_COULOMB, /* real space */
    CUTOFF_TIES,    /* pairs so close to their cutoff that a float cannot tell on which side */
    ENERGY_KSPACE,
    ENERGY_TAIL, /* not included in ENERGY_VDW */
    ENERGY_BOND, /* and the next three, in the order of TermKind */
    ENERGY_ANGLE,
    ENERGY_DIHEDRAL,
    ENERGY_IMPROPER,
    PAIR_TERMS, /* a pair style's own breakdown of ENERGY_VDW and ENERGY_COULOMB */
    /* Those two energies again, for each sub-style of a hybrid that a compute asks about. */
    SUB_STYLE_ENERGIES = PAIR_TERMS + PAIR_TERM_COUNT,
    /* What the tail correction has added to each of the virial's XX, YY and ZZ. */
    TAIL_VIRIAL = SUB_STYLE_ENERGIES + 2 * MOST_SUB_STYLES,
    /* The virial again, for each part but the pairs, whose virial is the rest. */
    PART_VIRIALS,
    TALLY_SIZE = PART_VIRIALS + TENSOR_SIZE * (FORCE_PART_COUNT - PART_BOND)
};

/* The first slot of a ForcePart's virial; not for PART_PAIR. */
PHYSICS int part_virial_slot(int part) {
    return PART_VIRIALS + TENSOR_SIZE * (part - PART_BOND);
}

/* Adds an array of doubles to the leading slots of a tally. */
void tally_add(Array *tally, Array *values, Side side);
/* Adds TENSOR_SIZE doubles to the virial, and to that of a part other than PART_PAIR. */
void tally_add_part(Array *tally, Array *virial, ForcePart part, Side side);

typedef struct {
    System *system;
    Side atom_side; /* where the atoms live */
    TallyLevel level;
    bool trace_only; /* a term may then put all its virial's trace in XX, and leave the rest 0 */
    /* This rank's share of the tally, which terms add to on atom_side, unless level is
     * TALLY_FORCES. What belongs to the whole system is added on rank 0. */
    Array *tally;
    /* Whether atoms.force holds nothing yet, so that `finish` sets it instead of adding to it. */
    bool forces_unset;
    /* For one term on atom_side at most: it may set or add to atoms.force before its `finish`. */
    bool may_write_early;
    /* For the first term's `prepare`, if it `moves_images` and the ghosts have not moved yet. */
    const struct Images *images;
    /* NULL, or for a term that `sends_sites`, if nothing else uses the ghosts. Then the term moves
     * them in its `start_interior` and `prepare`, and their positions stay as they are. If it
     * `returns_sums`, it also sees to their forces. */
    struct Halo *halo;
    Timer *timer;
    bool may_presume; /* in `refresh`: it may leave a check to its `lists_fell_short` */
    int64_t step;
    bool first;               /* whether this is the evaluation that sets a run up */
    bool interior_is_started; /* whether this term has had its `start_interior` on this step */
    bool may_defer;           /* false within a term that wraps it and has no `finish_deferred` */
    /* These three are NULL unless the step wants each atom's share, and then its level is
     * TALLY_ENERGY. Terms add to them on atom_side, and the loop returns the ghosts' shares. */
    AtomShares *shares;
    Array *atom_energy, *atom_virial; /* the term's own part; of the sites, if it acts on them */
} ForceStep;

typedef struct ForceTerm ForceTerm;

struct ForceTerm {
    Side side;
    Phase phase;
    bool suits_branch; /* on a GPU, its `start` may run beside those of the other terms */
    bool moves_images; /* see comm/images.h */
    bool sends_sites, returns_sums; /* see ForceStep.halo */
    bool needs_no_start; /* `finish` does all its work, on owned atoms, and may come first */
    /* After each rebuild, when atoms have been wrapped, moved between ranks and reordered, and a
     * shrink-wrapped box refitted. Collective; all ranks fail together. */
    bool (*refresh)(ForceTerm *term, const ForceStep *step);
    /* Optional. After the first forces from such lists: whether they lacked room. They are then
     * refreshed, and the forces computed again. */
    bool (*lists_fell_short)(ForceTerm *term);
    /* Optional. Does the part of `prepare` and `start` that needs no ghost, and they then do only
     * the rest. It may read owned atoms only, and must leave the tally and the halo alone. It is
     * called only on several ranks, on steps without a rebuild, if every term's side is atom_side
     * and this one does not act on charge sites. */
    void (*start_interior)(ForceTerm *term, const ForceStep *step);
    /* Optional, and after every `finish`. If the step `may_defer`, it may add what is left of the
     * interior to the tally and to the forces on owned atoms, while those on ghosts travel. */
    void (*finish_deferred)(ForceTerm *term, const ForceStep *step);
    /* On atom_side: packs what the term reads, so that as little as possible crosses sides. */
    void (*prepare)(ForceTerm *term, const ForceStep *step);
    /* On the term's side: computes forces into arrays of the term's own. Collective; all ranks
     * fail together. */
    bool (*start)(ForceTerm *term, const ForceStep *step);
    /* On atom_side: adds them to atoms.force, and to the tally. */
    void (*finish)(ForceTerm *term, const ForceStep *step);
    void (*destroy)(ForceTerm *term);
};

enum { MOST_FORCE_TERMS = 64 };

typedef struct {
    ForceTerm *at[MOST_FORCE_TERMS];
    bool on_charge_sites[MOST_FORCE_TERMS]; /* for a Coulomb term; see md/charge_sites.h */
    int count;
} ForceTerms;
