/* The long-range sums against known answers, their own derivatives, and each other. */
#include "support/kspace_rig.h"

#include "base/memory.h"

#include <string.h>

static const char *const FINE_MESH = "gewald 0.4 mesh 36 40 45 order 7";

static Charges tilted_charges(void) {
    Charges charges = rig_random_charges(30, vec3_of(10, 11, 13));
    rig_strain(&charges, 0, 1, 0.2);
    rig_strain(&charges, 0, 2, -0.15);
    rig_strain(&charges, 1, 2, 0.3);
    return charges;
}

/* Over the nearest image alone. */
static double real_space_energy(const Charges *charges, double g) {
    double energy = 0, length = box_lengths(&charges->box).x;
    for (int i = 0; i < charges->count; i++)
        for (int j = 0; j < i; j++) {
            vec3 d = vec3_sub(charges->position[i], charges->position[j]);
            double r = vec3_norm(
                vec3_of(remainder(d.x, length), remainder(d.y, length), remainder(d.z, length)));
            energy += charges->charge[i] * charges->charge[j] * erfc(g * r) / r;
        }
    return energy;
}

static void cubic_lattices_have_their_madelung_constants(void **state) {
    (void)state;
    const double rock_salt = -1.747564594633, simple_cubic_in_background = -2.837297479481;
    for (int anion = -1; anion <= 1; anion += 2) {
        Charges charges = rig_random_charges(64, vec3_of(4, 4, 4));
        charges.units = "lj";
        for (int i = 0; i < 64; i++) {
            ivec3 site = ivec3_of(i % 4, i / 4 % 4, i / 16);
            charges.position[i] = vec3_from(site);
            charges.charge[i] = (site.x + site.y + site.z) % 2 ? anion : 1;
        }
        double expected = anion < 0 ? rock_salt : simple_cubic_in_background;
        LongRangeResult ewald = rig_run(&charges, "ewald 1e-10", "gewald 2.2");
        LongRangeResult pppm =
            rig_run(&charges, "pppm/cg 1e-8 1e-4", "gewald 2.2 order 7 mesh 60 60 60");
        rig_assert_near((ewald.energy + real_space_energy(&charges, 2.2)) / 32, expected, 1e-8);
        rig_assert_near((pppm.energy + real_space_energy(&charges, 2.2)) / 32, expected, 1e-6);
        assert_int_equal(strstr(pppm.log, "not charge neutral") != NULL, anion > 0);
    }
}

static void pppm_converges_to_ewald_at_every_order(void **state) {
    (void)state;
    static const double ik_tolerance[] = {[2] = 3e-3, 6e-5, 3e-6, 1e-7, 1e-8, 1e-9};
    static const double ad_tolerance[] = {[2] = 1e-1, 3e-3, 1e-4, 4e-6, 2e-7, 1e-8};
    Charges boxes[] = {rig_random_charges(30, vec3_of(10, 11, 13)), tilted_charges()};
    for (int box = 0; box < COUNT_OF(boxes); box++) {
        LongRangeResult ewald = rig_run(&boxes[box], "ewald 1e-14", "gewald 0.3");
        for (int order = 2; order <= 7; order++)
            for (int ad = 0; ad <= 1; ad++) {
                char *modify = memory_printf("gewald 0.3 mesh 36 40 45 order %d diff %s", order,
                                             ad ? "ad" : "ik");
                LongRangeResult pppm = rig_run(&boxes[box], "pppm 1e-5", modify);
                free(modify);
                rig_assert_close(&boxes[box], &pppm, &ewald,
                                 (ad ? ad_tolerance : ik_tolerance)[order]);
            }
    }
}

static void assert_forces_are_slopes(Charges charges, const char *style, const char *modify) {
    const double step = 1e-4;
    LongRangeResult result = rig_run(&charges, style, modify);
    for (int axis = 0; axis < 3; axis++) {
        charges.position[axis].at[axis] += step;
        double above = rig_run(&charges, style, modify).energy;
        charges.position[axis].at[axis] -= 2 * step;
        double below = rig_run(&charges, style, modify).energy;
        charges.position[axis].at[axis] += step;
        rig_assert_near(result.force[axis].at[axis], (below - above) / (2 * step), 1e-6);
    }
}

static void forces_are_slopes_of_the_energy(void **state) {
    (void)state;
    assert_forces_are_slopes(tilted_charges(), "ewald 1e-8", "");
    assert_forces_are_slopes(tilted_charges(), "pppm 1e-5", FINE_MESH);
    assert_forces_are_slopes(tilted_charges(), "pppm 1e-5",
                             "gewald 0.4 mesh 36 40 45 order 7 diff ad");
    Charges slab = rig_random_charges(31, vec3_of(10, 11, 7));
    rig_make_slab(&slab);
    assert_forces_are_slopes(slab, "ewald 1e-8", "slab 3");
}

static void virial_is_the_slope_of_the_energy_with_strain(void **state) {
    (void)state;
    static const int to[] = {0, 1, 2, 0, 0, 1}, from[] = {0, 1, 2, 1, 2, 2};
    const double strain = 1e-5;
    for (int method = 0; method < 2; method++) {
        const char *style = method ? "pppm 1e-5" : "ewald 1e-13";
        Charges charges = tilted_charges();
        LongRangeResult result = rig_run(&charges, style, FINE_MESH);
        for (int k = 0; k < TENSOR_SIZE; k++) {
            Charges larger = charges, smaller = charges;
            rig_strain(&larger, to[k], from[k], strain);
            rig_strain(&smaller, to[k], from[k], -strain);
            double change = rig_run(&larger, style, FINE_MESH).energy -
                            rig_run(&smaller, style, FINE_MESH).energy;
            rig_assert_near(result.virial[k], -change / (2 * strain), 1e-5);
        }
    }
}

static void a_slab_does_not_feel_how_much_vacuum_it_has(void **state) {
    (void)state;
    for (int count = 30; count <= 31; count++) { /* neutral, then not */
        Charges charges = rig_random_charges(count, vec3_of(8, 9, 10));
        rig_make_slab(&charges);
        LongRangeResult wide = rig_run(&charges, "ewald 1e-12", "gewald 0.4 slab 6");
        LongRangeResult ewald = rig_run(&charges, "ewald 1e-12", "gewald 0.4 slab 4");
        rig_assert_near(ewald.energy, wide.energy, 1e-6);
        for (int i = 0; i < count; i++)
            rig_assert_near(ewald.force[i].z, wide.force[i].z, 1e-6);
        LongRangeResult ik = rig_run(&charges, "pppm 1e-8", "gewald 0.4 slab 4 order 7");
        LongRangeResult ad = rig_run(&charges, "pppm 1e-8", "gewald 0.4 slab 4 order 7 diff ad");
        rig_assert_close(&charges, &ik, &ewald, 1e-6);
        rig_assert_close(&charges, &ad, &ewald, 1e-6);
        assert_true(rig_run(&charges, "pppm 1e-4", "slab nozforce").force[0].z == 0);
    }
}

static void the_sums_follow_a_changing_box(void **state) {
    (void)state;
    for (int method = 0; method < 2; method++) {
        const char *style = method ? "pppm 1e-5" : "ewald 1e-6";
        Charges charges = tilted_charges();
        LongRangeResult fixed = rig_run(&charges, style, FINE_MESH);
        charges.first_scale = 0.7;
        LongRangeResult grown = rig_run(&charges, style, FINE_MESH);
        rig_assert_close(&charges, &grown, &fixed, 1e-13);
    }
}

static void atoms_may_be_any_number_of_boxes_away(void **state) {
    (void)state;
    Charges charges = tilted_charges();
    LongRangeResult inside = rig_run(&charges, "pppm 1e-4", "");
    for (int i = 0; i < charges.count; i++)
        charges.position[i] =
            box_unwrap(&charges.box, charges.position[i], ivec3_of(i, -i, i % 3 - 1));
    LongRangeResult outside = rig_run(&charges, "pppm 1e-4", "");
    rig_assert_close(&charges, &outside, &inside, 1e-12);
}

static void mixed_precision_holds_in_every_unit_style(void **state) {
    (void)state;
    for (const Units *units = unit_styles; units < unit_styles + UNIT_STYLE_COUNT; units++) {
        Charges charges = rig_random_charges(40, vec3_of(10, 11, 13));
        charges.units = units->name;
        charges.cutoff *= units->angstrom;
        for (int i = 0; i < charges.count; i++) {
            charges.position[i] = vec3_scale(units->angstrom, charges.position[i]);
            charges.charge[i] *= units->unit_charge;
        }
        charges.box.lo = vec3_scale(units->angstrom, charges.box.lo);
        charges.box.hi = vec3_scale(units->angstrom, charges.box.hi);
        LongRangeResult exact = rig_run(&charges, "pppm 1e-5", "");
        charges.precision = PRECISION_MIXED;
        LongRangeResult mixed = rig_run(&charges, "pppm 1e-5", "");
        rig_assert_close(&charges, &mixed, &exact, 2e-6);
        rig_assert_near(exact.g_ewald * units->angstrom, 0.52, 0.03);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubic_lattices_have_their_madelung_constants),
        cmocka_unit_test(pppm_converges_to_ewald_at_every_order),
        cmocka_unit_test(forces_are_slopes_of_the_energy),
        cmocka_unit_test(virial_is_the_slope_of_the_energy_with_strain),
        cmocka_unit_test(a_slab_does_not_feel_how_much_vacuum_it_has),
        cmocka_unit_test(the_sums_follow_a_changing_box),
        cmocka_unit_test(atoms_may_be_any_number_of_boxes_away),
        cmocka_unit_test(mixed_precision_holds_in_every_unit_style),
    };
    return cmocka_run_group_tests(tests, rig_start, rig_finish);
}
