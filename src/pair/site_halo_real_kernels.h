/* Exporting sites, and collecting the sums on their ghosts. */
#pragma once

#include "comm/halo_export.h"
#include "pair/term_real_kernels.h"

PHYSICS void export_site(const TransferArgs *a, int k) {
    Export copy = a->exports[k];
    Site *site = (Site *)parcel_item(a, k, sizeof(Site));
    *site = ((const Site *)a->column)[copy.atom];
    if (!is_shifted(copy))
        return;
    vec3 position = box_unwrap(a->box, a->position[copy.atom], shift_of(copy));
    put_site_at(site, vec3_scale(a->scale, position));
}
KERNEL(export_site, TransferArgs)

PHYSICS void unpack_site(const TransferArgs *a, int k) {
    ((Site *)a->column)[a->ghost_of_mail[k]] = ((const Site *)a->mail.rest)[k];
}
KERNEL(unpack_site, TransferArgs)

PHYSICS void pack_sum(const TransferArgs *a, int k) {
    ((ScalarQuad *)a->mail.rest)[k] = ((const ScalarQuad *)a->column)[a->ghost_of_mail[k]];
}
KERNEL(pack_sum, TransferArgs)

/* For one thread only, since an atom can have several exports. */
PHYSICS void collect_sum(const TransferArgs *a, int k) {
    ScalarQuad *sum = (ScalarQuad *)a->column + a->exports[k].atom;
    ScalarQuad share = *(const ScalarQuad *)parcel_item(a, k, sizeof *sum);
    UNROLL(4)
    for (int value = 0; value < 4; value++)
        sum->value[value] += share.value[value];
}
KERNEL(collect_sum, TransferArgs)
