/* The long-range part of the Coulomb sum: the script's settings, and the force term they make. */
#pragma once

#include "base/log.h"
#include "base/words.h"
#include "comm/comm.h"
#include "comm/decomposition.h"
#include "comm/transport.h"
#include "system/band.h"
#include "system/force_term.h"

typedef struct Kspace Kspace;

/* Takes the words of `kspace_style`. *kspace is NULL or the style so far, and is replaced with one
 * that has default settings; `none` leaves NULL. */
bool kspace_set_style(Kspace **kspace, Words *words);
/* Takes the words of `kspace_modify`. */
bool kspace_modify(Kspace *kspace, Words *words);
void kspace_free(Kspace *kspace);

/* "none" for NULL. */
const char *kspace_style_name(const Kspace *kspace);
bool kspace_is_for_tip4p(const Kspace *kspace);
/* Whether the cutoff can be traded against the mesh: PPPM, with neither the mesh nor g given,
 * and with all of its force. */
bool kspace_can_coarsen(const Kspace *kspace);
/* The least coarsening from `wanted` on at which the longest axis of `mesh` is a size that suits an
 * FFT, so that no accuracy is paid for and left unused. */
double kspace_scale_that_fits(ivec3 mesh, double wanted);

/* How a GPU puts charges on the mesh. The host always uses private tiles. */
typedef enum { SPREAD_TILES, SPREAD_ATOMIC } Spreading;

/* Where the real-space sum ends and the long-range one takes over. */
typedef struct {
    double g_ewald, cutoff;
    Band band;
    ivec3 mesh;         /* 0 for an Ewald sum */
    vec3 longest_edges; /* of a box for which the mesh holds the band */
    int refinements;    /* of that mesh, after its error was measured */
} KspaceSplit;

/* Whether the term must be made anew to keep its accuracy. */
bool kspace_is_outgrown(const KspaceSplit *split, System *system);

/* What is fixed for one run. The pointers outlive the term. */
typedef struct {
    System *system;
    const Comm *comm;
    Transport transport; /* of a mesh between devices */
    const Decomposition *decomposition;
    Log *log;
    Side side, atom_side;
    Precision precision;
    double cutoff; /* of the real-space sum, as the script has it */
    /* If above 1, the cutoff, 1 / g and the mesh's spacing all grow by this factor. Both parts of
     * the error then keep their form, and shrink a little. A net charge keeps them as they are. */
    double coarsening;
    bool may_limit_band; /* whether the splitting and the stencil need not be LAMMPS's */
    Spreading spreading;
    bool box_changes;    /* on every step, as under a barostat */
    KspaceSplit earlier; /* of a term that this one replaces within a run; or zeros */
} KspaceRun;

/* Chooses the parameters for a run, logs them, and returns the term, which the caller destroys, and
 * the split for the pair style. The term's `refresh` is called before it is first
 * used. With `compute no`, the term is NULL. Collective; all ranks fail together. */
bool kspace_term_new(Kspace *kspace, const KspaceRun *run, ForceTerm **term, KspaceSplit *split);
