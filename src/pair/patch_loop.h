/* The pair loop over patches, in the including file's precision. */
#pragma once

#include "neigh/patches.h"
#include "pair/loop.h"

/* The shared memory for an atom: its site and its type. */
enum { STAGED_SITE_BYTES = sizeof(Site) + sizeof(uint16_t) };

/* A few types fit the last bits of a staged charge, which moves it by a few units in the last place
 * and saves a load for each pair. Steps that report energies do without. */
enum { MOST_PACKED_TYPES = 4 };

PHYSICS bool may_pack_types(PairStyle style, int types, int ewald_terms) {
    return SCALAR_IS_FLOAT && style_traits(style).coulomb == COULOMB_LONG &&
           style_traits(style).loops != LOOPS_BASIC && types <= MOST_PACKED_TYPES &&
           ewald_terms <= EWALD_USUAL_TERMS;
}

typedef struct {
    PairLoopArgs loop; /* its list and selection are not used */
    PatchView view;
    ListPart part;
    bool packs_types; /* only if may_pack_types() and model_has_common_cutoffs() */
    /* Unless this is NULL, the forces go here in place of `loop.forces`. */
    vec3 *atom_force;
    double force_unit;
    bool forces_unset, trace_only;
    int split_bits; /* set by the launch: 2 to this power lanes share an atom */
} PatchLoopArgs;

DECLARE_CUDA_LAUNCH(run_patch_loop, PairStyle style, TallyLevel level,
                    const PatchLoopArgs *arguments)
