#include "setup/slabs.h"

/* In widths of a slab; it covers rounding. */
static const double SLAB_MARGIN = 1e-6;
/* A rank gets several slabs only if they are so thick that few atoms are copied twice. */
enum { MOST_SLABS_PER_RANK = 16, LEAST_CUTOFFS_PER_SLAB = 8 };

Slabs slabs_cut(const Box *box, int rank_count, double cutoff) {
    vec3 heights = box_heights(box);
    int longest = 0;
    for (int axis = 1; axis < box->dimension; axis++)
        longest = heights.at[axis] > heights.at[longest] ? axis : longest;
    double fitting = heights.at[longest] / (LEAST_CUTOFFS_PER_SLAB * cutoff * rank_count);
    int count = rank_count * (int)fmin(fmax(fitting, 1), MOST_SLABS_PER_RANK);
    return (Slabs){box, rank_count, count, longest,
                   fmin(cutoff / heights.at[longest], 1) * count + SLAB_MARGIN};
}

void slabs_address(const Slabs *slabs, Letters *letters, vec3 position, const void *copy,
                   int *is_home) {
    int count = slabs->count, ranks = slabs->rank_count;
    bool is_periodic = box_is_periodic(slabs->box, slabs->axis);
    double place = box_to_fractional(slabs->box, position).at[slabs->axis] * count;
    place = is_periodic ? place - count * floor(place / count) : fmin(fmax(place, 0), count);
    int home = int_clamp((int)place, 0, count - 1) % ranks;
    int first = (int)floor(place - slabs->reach), last = (int)floor(place + slabs->reach);
    first = is_periodic ? first : int_max(first, 0);
    last = int_min(is_periodic ? last : int_min(last, count - 1), first + ranks - 1);
    for (int slab = first; slab <= last; slab++) {
        int rank = (slab % ranks + ranks) % ranks;
        *is_home = rank == home;
        letters_add(letters, rank, copy);
    }
}
