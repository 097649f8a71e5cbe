#include "setup/slabs.h"

/* In widths of a slab; it covers rounding. */
static const double SLAB_MARGIN = 1e-6;

Slabs slabs_cut(const Box *box, int count, double cutoff) {
    vec3 heights = box_heights(box);
    int longest = 0;
    for (int axis = 1; axis < box->dimension; axis++)
        longest = heights.at[axis] > heights.at[longest] ? axis : longest;
    return (Slabs){box, count, longest,
                   fmin(cutoff / heights.at[longest], 1) * count + SLAB_MARGIN};
}

void slabs_address(const Slabs *slabs, Letters *letters, vec3 position, const void *copy,
                   int *is_home) {
    int count = slabs->count;
    bool is_periodic = box_is_periodic(slabs->box, slabs->axis);
    double place = box_to_fractional(slabs->box, position).at[slabs->axis] * count;
    place = is_periodic ? place - count * floor(place / count) : fmin(fmax(place, 0), count);
    int home = int_clamp((int)place, 0, count - 1);
    int first = (int)floor(place - slabs->reach), last = (int)floor(place + slabs->reach);
    first = is_periodic ? first : int_max(first, 0);
    last = int_min(last, (is_periodic ? first : 0) + count - 1);
    for (int slab = first; slab <= last; slab++) {
        int rank = (slab % count + count) % count;
        *is_home = rank == home;
        letters_add(letters, rank, copy);
    }
}
