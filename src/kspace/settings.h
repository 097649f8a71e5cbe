/* What `kspace_style` and `kspace_modify` have said. */
#pragma once

#include "kspace/kspace.h"

typedef enum {
    KSPACE_PPPM,
    KSPACE_PPPM_CG,
    KSPACE_PPPM_TIP4P,
    KSPACE_EWALD,
    KSPACE_NONE
} KspaceStyle;

/* How PPPM gets from the potential to the field: in Fourier space, or from the stencil's slope. */
typedef enum { DIFF_IK, DIFF_AD } Differentiation;

enum { LOWEST_ORDER = 2, HIGHEST_ORDER = 7 };

typedef struct {
    bool on;
    double stretch;  /* the periodic cell's height over the box's */
    bool no_z_force; /* instead of the correction */
} Slab;

struct Kspace {
    KspaceStyle style;
    double accuracy;       /* over the force between two unit charges 1 Angstrom apart */
    double force_accuracy; /* a force; replaces `accuracy` if it is positive */
    double g_ewald;        /* 0 leaves it to be chosen, */
    ivec3 mesh, kmax;      /* and so do three zeros */
    int order;
    Differentiation diff;
    Slab slab;
    bool is_off; /* by `compute no` */
    bool warned_of_precision;
};
