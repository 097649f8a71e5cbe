/* The pair loop over patches, in the including file's precision. */
#pragma once

#include "neigh/patches.h"
#include "pair/loop.h"

/* The shared memory for an atom: its site and its type. */
enum { STAGED_SITE_BYTES = sizeof(Site) + sizeof(uint16_t) };

typedef struct {
    PairLoopArgs loop; /* its list and selection are not used */
    PatchView view;
    ListPart part;
    /* Atoms of light types feel only a COULOMB_LONG term, with this squared cutoff. */
    scalar light_cutoff_squared;
    /* Unless this is NULL, the forces go here in place of `loop.forces`. */
    vec3 *atom_force;
    double force_unit;
    bool forces_unset, trace_only;
    int split_bits; /* set by the launch: 2 to this power lanes share an atom */
} PatchLoopArgs;

DECLARE_CUDA_LAUNCH(run_patch_loop, PairStyle style, TallyLevel level,
                    const PatchLoopArgs *arguments)
