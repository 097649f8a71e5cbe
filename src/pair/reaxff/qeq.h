/* Charge equilibration (Rappe and Goddard, J. Phys. Chem. 95, 3358 (1991)) as a script asks for it,
 * and what it keeps from run to run. The charges of a group minimise
 *
 *     sum of chi_i q_i + 1/2 sum of q_i H_ij q_j,    with sum of q_i = 0.
 *
 * Atoms outside the group take no part. Energies are in eV, lengths in angstroms. */
#pragma once

#include "pair/pair.h"
#include "pair/reaxff/model.h"

typedef struct {
    double chi;
    double hardness; /* H_ii: twice the eta of a force field file */
    double shield;   /* gamma^-1.5; H_ij is shielded by the product of two */
} QeqType;

enum { HISTORY_LENGTH = 6 };

/* An atom's latest charges, the newest first. */
typedef struct {
    double charge[HISTORY_LENGTH];
} ChargeHistory;

/* An external electric field, whose potential adds to each atom's chi. */
typedef struct QeqField {
    /* Adds it, in volts, to a double for each atom. Collective. */
    bool (*add_potential)(void *context, Side side, Array *sums);
    void *context;
} QeqField;

typedef struct Qeq {
    int interval; /* charges are found on the steps that are multiples of this */
    double taper_start, taper_end, tolerance;
    int most_iterations;
    bool quiet;
    char *path;             /* of the parameters; NULL if they are the force field's */
    const GroupMask *group; /* borrowed */
    const QeqField *field;  /* borrowed for a run; NULL if there is none */
    int iterations;         /* that the latest solve took */
    /* The rest is private to pair/reaxff. */
    Atoms *atoms;
    Array types;    /* QeqType, by type from 0 */
    Array history;  /* ChargeHistory, for each atom */
    int remembered; /* how many of its charges are known */
    bool told_of_floor, told_of_retry;
} Qeq;

/* Gives the atoms a history. `qeq` must not move afterwards. */
void qeq_init(Qeq *qeq, Atoms *atoms);
void qeq_release(Qeq *qeq);

/* Sets `types`, from the force field or the file. Collective. */
bool qeq_load_types(Qeq *qeq, const ReaxModel *model, const PairContext *context);

/* Makes the next solve start from zero charges. */
static inline void qeq_forget(Qeq *qeq) {
    qeq->remembered = 0;
}

static inline double qeq_cutoff(const Qeq *qeq) {
    return qeq->taper_end;
}
