/* The long-range part of the Coulomb sum: the script's settings, and the force term they make. */
#pragma once

#include "base/log.h"
#include "base/words.h"
#include "comm/comm.h"
#include "comm/decomposition.h"
#include "system/force_term.h"

typedef struct Kspace Kspace;

/* Takes the words of `kspace_style`. *kspace is NULL or the style so far, and is replaced with one
 * that has default settings; `none` leaves NULL. */
bool kspace_set_style(Kspace **kspace, Words *words);
/* Takes the words of `kspace_modify`. */
bool kspace_modify(Kspace *kspace, Words *words);
void kspace_free(Kspace *kspace);

/* What is fixed for one run. The pointers outlive the term. */
typedef struct {
    System *system;
    const Comm *comm;
    const Decomposition *decomposition;
    Log *log;
    Side side, atom_side;
    Precision precision;
    double cutoff;    /* of the real-space sum */
    bool box_changes; /* on every step, as under a barostat */
} KspaceRun;

/* Chooses the parameters for a run, logs them, and returns the term, which the caller destroys, and
 * the splitting parameter for the pair style. The term's `refresh` is called before it is first
 * used. Collective; all ranks fail together. */
bool kspace_term_new(Kspace *kspace, const KspaceRun *run, ForceTerm **term, double *g_ewald);
