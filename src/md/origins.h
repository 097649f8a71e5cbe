/* Where each atom was, unwrapped, or how fast it went, when a fix or a compute first saw it: a
 * column that travels with the atoms. */
#pragma once

#include "system/system.h"

/* Restart files hold these four doubles. */
typedef struct {
    vec3 value;
    double is_set; /* an atom that is made later starts as zeros */
} Origin;

typedef struct {
    Atoms *atoms; /* NULL until the column is attached */
    Array column;
} Origins;

/* No atom has an origin yet. `origins` must not move afterwards. */
C_LINKAGE bool origins_attach(Origins *origins, Atoms *atoms);
/* Gives the atoms that have no origin their present place. */
C_LINKAGE void origins_complete(Origins *origins, System *system);
C_LINKAGE void origins_release(Origins *origins);
