/* Where each atom was, unwrapped, when a fix first saw it: a column that travels with the atoms. */
#pragma once

#include "system/system.h"

typedef struct {
    vec3 position;
    double is_set; /* an atom that is made later starts as zeros */
} Origin;

typedef struct {
    Atoms *atoms; /* NULL until the column is attached */
    Array column;
} Origins;

/* `origins` must not move afterwards. */
C_LINKAGE bool origins_attach(Origins *origins, System *system);
/* Gives the atoms that have no origin their present place. */
C_LINKAGE void origins_complete(Origins *origins, System *system);
C_LINKAGE void origins_release(Origins *origins);
