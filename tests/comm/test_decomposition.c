#include "comm/decomposition.h"
#include "support/check.h"

static void assert_grid(Box box, ivec3 wanted, int ranks, ivec3 expected) {
    for (int rank = 0; rank < ranks; rank++) {
        Decomposition decomposition;
        assert_true(decomposition_choose(&decomposition, &box, wanted, rank, ranks));
        assert_memory_equal(&decomposition.grid, &expected, sizeof expected);
        assert_int_equal(decomposition_rank(&decomposition, decomposition.place), rank);
    }
}

TEST(bricks_are_as_near_cubes_as_the_script_allows) {
    ivec3 any = ivec3_of(0, 0, 0);
    Box cube = {.hi = {{10, 10, 10}}, .dimension = 3}, rod = {.hi = {{10, 10, 80}}, .dimension = 3};
    assert_grid(cube, any, 8, ivec3_of(2, 2, 2));
    assert_grid(rod, any, 7, ivec3_of(1, 1, 7));
    assert_grid(rod, ivec3_of(0, 0, 1), 4, ivec3_of(2, 2, 1));
    rod.dimension = 2;
    assert_grid(rod, any, 9, ivec3_of(3, 3, 1));
}

TEST(a_grid_that_does_not_fit_the_ranks_is_refused) {
    Decomposition decomposition;
    Box cube = {.hi = {{10, 10, 10}}, .dimension = 3};
    assert_refused(decomposition_choose(&decomposition, &cube, ivec3_of(2, 0, 0), 0, 3), "3 ranks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bricks_are_as_near_cubes_as_the_script_allows),
        cmocka_unit_test(a_grid_that_does_not_fit_the_ranks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
