/* Each atom's share of its pairs, over fans. */
#include "pair/fan_lanes.h"
#include "pair/share_loop.h"

/* Each of the sums is a layer of its own. */
typedef struct {
    AtomForce *of_fan[SUM_KINDS];
    RealVector of_row[SUM_KINDS][CLUSTER_SIZE];
} Shares;

static void share_vector(const FanLoopArgs *a, const PairShareArgs *share, const RowAtoms *atoms,
                         size_t entry, Shares *shares) {
    const int pieces = piece_count(a->style, TALLY_ENERGY);
    const int last_value = piece_value_count(a->style, TALLY_ENERGY) - 1;
    real site[4], values[4 * MOST_PIECES] = {{0}}, parameters[MOST_ROW_VALUES];
    assemble_row(a->style, TALLY_ENERGY, &a->loop, values, parameters);
    gather_places(a->loop.sites, a->fans.places + entry, site);
    RealVector position = relative_position(atoms, site);
    short_integers tags = load_tags(a->fans.tags + entry) | atoms->unlisted;
    RealVector given[SUM_KINDS] = {0};
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        RealVector apart = row_atom_from(atoms, i, position);
        Mask near =
            real_below(listed_square(apart, tags, i), real_of(a->loop.longest_cutoff_squared));
        if (mask_to_bits(near) == 0)
            continue;
        KindRow kind_row = {0};
        load_kind_row(a, pieces, MANY_KINDS, atoms->kind[i], &kind_row);
        look_up(&kind_row, pieces, MANY_KINDS, a->fans.tags + entry, values);
        for (int value = 0; value <= last_value; value++)
            parameters[value < last_value ? value : row_shift_index(a->style)] = values[value];
        PairOutcome outcome =
            pair_outcome(share, near, apart, atoms->sites[i].charge * site[3], parameters);
        UNROLL(4)
        for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++) {
            RealVector half = outcome_share(sum, &outcome);
            shares->of_row[sum][i] = real_vector_add(shares->of_row[sum][i], half);
            given[sum] = real_vector_add(given[sum], half);
        }
    }
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        add_to_places(shares->of_fan[sum], a->fans.places + entry, given[sum]);
}

static void share_row(const FanLoopArgs *a, const PairShareArgs *share, int row, AtomForce *sums) {
    Shares shares = {0};
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        shares.of_fan[sum] = sums + (size_t)(sum - SUM_ENERGY) * a->layer_size * CLUSTER_SIZE;
    FanSpan span = fan_span(&a->fans, row);
    for (int turn = 0, turns = row_turns(&a->fans, row); turn < turns; turn++) {
        RowAtoms atoms;
        load_row_atoms(&a->loop, row, turn, turns, &atoms);
        for (size_t entry = span.first; entry < span.end; entry += LANES)
            share_vector(a, share, &atoms, entry, &shares);
    }
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        add_to_row(shares.of_fan[sum], row, shares.of_row[sum]);
}

// NOLINTBEGIN(readability-non-const-parameter): it is a FanWork
void VARIANT(share_fan_pairs)(const void *arguments, Span rows, AtomForce *sums, double *tally) {
    (void)tally;
    const FanLoopArgs *a = arguments;
    const PairShareArgs share = {.style = a->style, .loop = a->loop};
    for (int place = rows.first; place < rows.end; place++)
        share_row(a, &share, selected(&a->loop.selection, place), sums);
}
// NOLINTEND(readability-non-const-parameter)
