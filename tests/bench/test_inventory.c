#include "base/memory.h"
#include "kernels/models.h"
#include "support/interpreter.h"
#include "support/target.h"

/* 864 atoms of an fcc crystal with a = 1, whose shells have 12, 6, 24, 12 and 24 atoms at r^2 =
 * 0.5, 1, 1.5, 2 and 2.5. */
#define CRYSTAL                                                                                    \
    "atom_style charge\nlattice fcc 4\nregion r block 0 6 0 6 0 6\ncreate_box 1 r\n"               \
    "create_atoms 1 box\nmass 1 1\nset type 1 charge 0.1\n"
enum { ATOMS = 864 };

static Inventory inventory_of(Side side, const char *text) {
    Interpreter *interpreter = interpreter_new();
    Simulation *simulation = &interpreter->script.simulation;
    placement_set_mode(&simulation->placement, side == HOST ? MODE_CPU : MODE_HOMOGENEOUS);
    interpreter_say(interpreter, text);
    Inventory inventory;
    assert_true(inventory_take(&inventory, simulation, 1));
    interpreter_free(interpreter);
    return inventory;
}

static void check_pairs(Inventory inventory, int listed_neighbors, int close_neighbors) {
    double pairs_a_neighbor = inventory.is_full_list ? ATOMS : ATOMS / 2.0;
    assert_near(inventory.atoms, ATOMS, 0);
    assert_near(inventory.listed_pairs, listed_neighbors * pairs_a_neighbor, 0);
    assert_near(inventory.close_pairs, close_neighbors * pairs_a_neighbor, 0);
    assert_true(inventory.slots >= inventory.listed_pairs);
}

TEST_ON_TARGETS(the_pairs_of_a_crystal_are_counted_by_shell) {
    check_pairs(inventory_of(side, CRYSTAL "pair_style lj/cut 1.3\npair_coeff * * 1 0.6\n"
                                           "neighbor 0.2 bin\nrun 0\n"),
                54, 42);
    /* Long enough for tiles on a device too: out to r^2 = 5.5. */
    check_pairs(inventory_of(side, CRYSTAL "pair_style lj/cut 1.3\npair_coeff * * 1 0.6\n"
                                           "neighbor 1.1 bin\nrun 0\n"),
                224, 42);
}

#define THICK_SKIN CRYSTAL "pair_style lj/cut 1.3\npair_coeff * * 1 0.6\nneighbor 1.1 bin\n"

TEST(the_host_skips_the_outer_shells_of_fans_if_it_follows_the_drift) {
    Inventory checked = inventory_of(HOST, THICK_SKIN "run 0\n");
    assert_string_equal(checked.list_kind, "fans");
    assert_near(checked.list_bytes, checked.slots / 4 * 6, 0);
    /* The 86 neighbours within the cutoff and half of the skin, r^2 < 3.42, must remain. */
    assert_true(checked.skipped_pairs > 0 && checked.skipped_bytes > 0);
    assert_true(checked.listed_pairs - checked.skipped_pairs >= 86 * ATOMS / 2.0);
    Inventory unchecked = inventory_of(HOST, THICK_SKIN "neigh_modify check no\nrun 0\n");
    assert_near(unchecked.skipped_pairs, 0, 0);
}

TEST(the_mesh_is_that_of_the_latest_run) {
    Inventory inventory = inventory_of(HOST, CRYSTAL "pair_style coul/long 1.3\npair_coeff * *\n"
                                                     "kspace_style pppm 1e-3\nrun 0\n"
                                                     "kspace_modify mesh 8 10 12 order 4\nrun 0\n");
    assert_near(inventory.mesh_points, 960, 0);
    Work spread = kernel_models[2].work(&inventory);
    assert_near(spread.flops, ATOMS * (72 + 4 + 16 + 128), 0);
    assert_near(spread.bytes, (4 * ATOMS + 960) * inventory.scalar_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(the_pairs_of_a_crystal_are_counted_by_shell),
        cmocka_unit_test(the_host_skips_the_outer_shells_of_fans_if_it_follows_the_drift),
        cmocka_unit_test(the_mesh_is_that_of_the_latest_run)};
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
