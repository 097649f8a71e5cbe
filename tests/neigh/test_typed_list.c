/* Typed lists against a search of all pairs of atoms and ghosts. */
#include "base/memory.h"
#include "md/neighborhood.h"
#include "neigh/typed_list.h"
#include "support/random_box.h"
#include "support/target.h"

enum { TYPES = 3 };
static const double REACH[TYPES][TYPES] = {{0, 1.5, 0.9}, {1.5, 1.2, 0}, {0.9, 0, 0}};

static bool are_in_reach(Atoms *atoms, int i, int j) {
    const vec3 *position = array_read(&atoms->position, HOST);
    const int *type = array_read(&atoms->type, HOST);
    return i != j &&
           vec3_norm(vec3_sub(position[i], position[j])) < REACH[type[i] - 1][type[j] - 1];
}

static void compare_with_all_pairs(Atoms *atoms, TypedRows rows, TypedListDepth depth) {
    int all = atoms->count + atoms->ghost_count;
    bool *whole = memory_zeroed((size_t)all, sizeof *whole);
    for (int i = 0; i < all; i++) {
        whole[i] = i < atoms->count;
        for (int j = 0; j < atoms->count && depth == PAIRS_OF_NEIGHBORS; j++)
            whole[i] |= are_in_reach(atoms, i, j);
    }
    for (int i = 0; i < (depth == ROWS_OF_OWNED ? atoms->count : all); i++) {
        int entry = rows.first[i];
        for (int j = 0; j < all; j++)
            if ((whole[i] || whole[j]) && are_in_reach(atoms, i, j))
                assert_int_equal(rows.neighbors[entry++], j);
        assert_int_equal(entry, rows.first[i + 1]);
    }
    free(whole);
}

TEST_ON_TARGETS(rows_hold_the_pairs_in_reach_in_rising_order) {
    for (int seed = 0; seed < 8; seed++) {
        RandomBoxShape shape = {.seed = seed,
                                .dimension = 3,
                                .type_count = TYPES,
                                .sites = {{5, 1 + seed / 2, 4}},
                                .spacing = 1.1,
                                .tilt = 0.1 * (seed - 3),
                                .open_x = seed % 3 == 0};
        RandomBox *box = random_box_new(shape, side, PRECISION_DOUBLE);
        Neighborhood neighborhood;
        neighborhood_init(&neighborhood, &box->simulation,
                          (PairNeeds){.cutoff = 2.5, .is_many_body = true}, 0);
        assert_true(neighborhood_rebuild(&neighborhood));
        TypedListDepth depth = seed % 2 ? ROWS_OF_OWNED : PAIRS_OF_NEIGHBORS;
        TypedList list;
        typed_list_init(&list, side, depth, TYPES, (const double *)REACH);
        assert_true(typed_list_build(&list, &neighborhood.grid));
        compare_with_all_pairs(&box->simulation.system.atoms, typed_list_rows(&list, HOST), depth);
        typed_list_release(&list);
        neighborhood_release(&neighborhood);
        random_box_free(box);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_TARGETS(rows_hold_the_pairs_in_reach_in_rising_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
