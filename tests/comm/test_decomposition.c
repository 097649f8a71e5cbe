#include "comm/decomposition.h"
#include "md/balance/load.h"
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
    assert_grid(cube, any, 2, ivec3_of(2, 1, 1));
    assert_grid(cube, any, 16, ivec3_of(2, 4, 2));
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

TEST(uneven_layers_repeat_past_the_faces) {
    Decomposition bricks = {{{3, 1, 1}}, .is_shifted = {true}, .cuts = {{0, 0.125F, 0.25F}}};
    for (int layer = -7; layer < 7; layer++) {
        double cut = decomposition_cut(&bricks, 0, layer);
        assert_int_equal(decomposition_layer(&bricks, 0, cut), layer);
        assert_int_equal(decomposition_layer(&bricks, 0, cut - 1e-12), layer - 1);
    }
    assert_true(decomposition_cut(&bricks, 0, -1) == -0.75);
}

enum { PLANES = 254, PLANE_ATOMS = 3, SLAB_ATOMS = PLANES * PLANE_ATOMS };

/* A crystal that fills a quarter of z, and lies across the periodic faces. */
static void make_slab(System *system) {
    system_init(system);
    *system_modify_box(system, HOST) = (Box){.hi = {{1, 1, 4 * PLANES}}, .dimension = 3};
    atoms_append(&system->atoms, SLAB_ATOMS);
    vec3 *position = array_modify(&system->atoms.position, HOST);
    for (int i = 0; i < SLAB_ATOMS; i++)
        position[i].z = (i % PLANES + 4 * PLANES - 100) % (4 * PLANES) + 0.5;
}

/* Returns the most weight in any layer. */
static double share_out(System *system, const double *weights, int layers) {
    Load load = load_of(system, comm_alone(), weights);
    Decomposition bricks = decomposition_even(ivec3_of(1, 1, layers), 0);
    load_shift_cuts(&load, &bricks, 2);
    load_release(&load);
    const vec3 *position = array_read(&system->atoms.position, HOST);
    double held[1024] = {0}, most = 0;
    for (int i = 0; i < SLAB_ATOMS; i++) {
        vec3 s = box_to_fractional(system_box(system, HOST), position[i]);
        double *layer = &held[decomposition_owner(&bricks, s)];
        *layer += weights ? weights[i] : 1;
        most = fmax(most, *layer);
    }
    return most;
}

TEST(shifted_cuts_share_a_slab_out_as_evenly_as_its_planes_allow) {
    System system;
    make_slab(&system);
    static const int layer_counts[] = {2, 7, 8, 127, 128, 1021};
    for (size_t k = 0; k < sizeof layer_counts / sizeof *layer_counts; k++)
        assert_int_equal(share_out(&system, NULL, layer_counts[k]),
                         divide_up(PLANES, layer_counts[k]) * PLANE_ATOMS);

    double weights[SLAB_ATOMS];
    for (int i = 0; i < SLAB_ATOMS; i++)
        weights[i] = i % PLANES < PLANES / 2 ? 1 : 3;
    assert_true(share_out(&system, weights, 4) <= SLAB_ATOMS / 2.0 + 3 * PLANE_ATOMS);

    Load load = load_of(&system, comm_alone(), NULL);
    assert_in_range(load_extent(&load, 2, 4), PLANES - 4, PLANES + 4);
    load_release(&load);
    system_release(&system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bricks_are_as_near_cubes_as_the_script_allows),
        cmocka_unit_test(a_grid_that_does_not_fit_the_ranks_is_refused),
        cmocka_unit_test(uneven_layers_repeat_past_the_faces),
        cmocka_unit_test(shifted_cuts_share_a_slab_out_as_evenly_as_its_planes_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
