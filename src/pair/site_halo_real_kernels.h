/* Exporting sites, and collecting the sums on their ghosts. */
#pragma once

#include "comm/halo_export.h"
#include "pair/term_real_kernels.h"

PHYSICS void export_site(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    Site *site = (Site *)landing_place(a, copy.slot, sizeof(Site));
    *site = ((const Site *)a->column)[copy.atom];
    if (!is_shifted(copy))
        return;
    vec3 position = box_unwrap(a->box, a->position[copy.atom], shift_of(copy));
    put_site_at(site, vec3_scale(a->scale, position));
}
KERNEL(export_site, TransferArgs)

/* For one thread only, since an atom can have several exports. */
PHYSICS void collect_sum(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    ScalarQuad *sum = (ScalarQuad *)a->column + copy.atom;
    ScalarQuad share = *(const ScalarQuad *)landing_place(a, copy.slot, sizeof *sum);
    UNROLL(4)
    for (int value = 0; value < 4; value++)
        sum->value[value] += share.value[value];
}
KERNEL(collect_sum, TransferArgs)
