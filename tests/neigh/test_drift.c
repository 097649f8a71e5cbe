#include "md/neighborhood.h"
#include "neigh/drift.h"
#include "support/random_box.h"
#include "support/target.h"

/* Scales the box and the atoms about the origin, moves one atom, and gives the drift over 3. */
static double drift_after(Side side, double scale, double step) {
    RandomBoxShape shape = {
        .dimension = 3, .type_count = 1, .sites = {{9, 8, 7}}, .spacing = 5, .tilt = 0.2};
    RandomBox *box = random_box_new(shape, side, PRECISION_MIXED);
    System *system = &box->simulation.system;
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, &box->simulation, (PairNeeds){.cutoff = 2.5}, 0.5);
    assert_true(neighborhood_rebuild(&neighborhood));

    Box *cell = system_modify_box(system, HOST), built_in = *cell;
    cell->hi = vec3_scale(scale, cell->hi);
    cell->xy *= scale;
    cell->xz *= scale;
    cell->yz *= scale;
    vec3 *position = array_modify(&system->atoms.position, HOST);
    for (int i = 0; i < system->atoms.count; i++)
        position[i] = vec3_scale(scale, position[i]);
    position[321].y += step;

    drift_measure(&neighborhood.grid, &built_in);
    double drift = drift_collect(&neighborhood.grid, 3);
    neighborhood_release(&neighborhood);
    random_box_free(box);
    return drift;
}

TEST_ON_TARGETS(two_atoms_may_each_have_moved_as_far_as_the_furthest) {
    assert_near(drift_after(side, 1, 0.1), 0.2, 1e-4);
}

TEST_ON_TARGETS(moving_with_the_box_counts_only_as_compression) {
    assert_near(drift_after(side, 0.99, 0), 0.03, 1e-4);
    assert_near(drift_after(side, 1.01, 0), 0, 1e-4);
}

TEST_ON_TARGETS(a_position_that_is_not_a_number_uses_up_any_skin) {
    assert_true(isinf(drift_after(side, 1, NAN)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(two_atoms_may_each_have_moved_as_far_as_the_furthest),
        ON_TARGETS(moving_with_the_box_counts_only_as_compression),
        ON_TARGETS(a_position_that_is_not_a_number_uses_up_any_skin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
