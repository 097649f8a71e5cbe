#include "base/memory.h"
#include "support/interpreter.h"
#include "support/target.h"

enum { POINTS = 400, ELEMENTS = 2, NULL_ATOM = 7 };
static const double CUTOFF = 5, DENSITY_STEP = 0.05;

/* Smooth, and gone at the cutoff. */
static void print_radial(FILE *file, double height) {
    for (int k = 0; k < POINTS; k++)
        fprintf(file, "%.17g\n", height * pow(1 - k / (POINTS - 1.0), 4));
}

/* A made-up Finnis-Sinclair model, in which no two functions are alike. */
static void write_potential(void) {
    FILE *file = fopen("ab.eam.fs", "w");
    assert_non_null(file);
    fprintf(file, "\n\n\n2 A B\n%d %.17g %d %.17g %g\n", POINTS, DENSITY_STEP, POINTS,
            CUTOFF / (POINTS - 1), CUTOFF);
    for (int e = 0; e < ELEMENTS; e++) {
        fprintf(file, "%d %d 4.0 fcc\n", e + 1, 10 * (e + 1));
        for (int k = 0; k < POINTS; k++)
            fprintf(file, "%.17g\n", -(e + 1) * sqrt(1 + k * DENSITY_STEP));
        for (int to = 0; to < ELEMENTS; to++)
            print_radial(file, 3 + e + 2 * to);
    }
    for (int pair = 0; pair < 3; pair++)
        print_radial(file, 20 + 5 * pair);
    assert_int_equal(fclose(file), 0);
}

static Interpreter *alloy_new(Side side, Precision precision) {
    write_potential();
    Interpreter *alloy = interpreter_new();
    Placement *placement = &alloy->script.simulation.placement;
    placement->precision = precision;
    placement_set_mode(placement, side == DEVICE ? MODE_HOMOGENEOUS : MODE_CPU);
    interpreter_say(alloy, "units metal\nlattice fcc 3.6\nregion cell block 0 2 0 2 0 2\n"
                           "create_box 3 cell\ncreate_atoms 1 box basis 2 2 basis 3 3\n"
                           "mass 3 1\npair_style eam/fs\npair_coeff * * ab.eam.fs B A NULL\n");
    Atoms *atoms = &alloy->script.simulation.system.atoms;
    vec3 *position = array_modify(&atoms->position, HOST);
    for (int i = 0; i < atoms->count; i++)
        position[i] = vec3_add_scaled(position[i], 0.2, vec3_of(sin(i), sin(2 * i), cos(3 * i)));
    return alloy;
}

static vec3 *atom_vector(Interpreter *alloy, Array *column, int64_t id) {
    array_modify(column, HOST);
    return (vec3 *)interpreter_atom(alloy, column, id);
}

static double energy_after_move(Interpreter *alloy, int64_t id, int axis, double distance) {
    Simulation *simulation = &alloy->script.simulation;
    atom_vector(alloy, &simulation->system.atoms.position, id)->at[axis] += distance;
    interpreter_say(alloy, "run 0\n");
    return ((const double *)array_read(&simulation->tally, HOST))[ENERGY_VDW];
}

static vec3 force_on(Interpreter *alloy, int64_t id) {
    interpreter_say(alloy, "run 0\n");
    return *atom_vector(alloy, &alloy->script.simulation.system.atoms.force, id);
}

TEST_ON_TARGETS(forces_are_the_gradient_of_the_energy) {
    const double h = 1e-5;
    Interpreter *exact = alloy_new(side, PRECISION_DOUBLE);
    Interpreter *mixed = alloy_new(side, PRECISION_MIXED);
    for (int64_t id = 5; id <= 6; id++) {
        vec3 force = force_on(exact, id), rounded = force_on(mixed, id);
        assert_true(vec3_norm(force) > 0.01);
        for (int axis = 0; axis < 3; axis++) {
            double above = energy_after_move(exact, id, axis, h);
            double below = energy_after_move(exact, id, axis, -2 * h);
            energy_after_move(exact, id, axis, h);
            assert_near(force.at[axis], (below - above) / (2 * h), 1e-7);
            assert_near(rounded.at[axis], force.at[axis], 1e-5);
        }
    }
    interpreter_free(exact);
    interpreter_free(mixed);
}

TEST_ON_TARGETS(a_null_type_takes_no_part) {
    Interpreter *alloy = alloy_new(side, PRECISION_DOUBLE);
    assert_near(vec3_norm(force_on(alloy, NULL_ATOM)), 0, 0);
    double before = energy_after_move(alloy, NULL_ATOM, 0, 0);
    assert_near(energy_after_move(alloy, NULL_ATOM, 0, 0.5), before, 1e-12);
    interpreter_free(alloy);
}

TEST(masses_come_from_the_file) {
    Interpreter *alloy = alloy_new(HOST, PRECISION_DOUBLE);
    const double *mass = array_read(&alloy->script.simulation.system.atoms.mass, HOST);
    assert_near(mass[1], 20, 0);
    assert_near(mass[2], 10, 0);
    assert_near(mass[3], 1, 0);
    interpreter_free(alloy);
}

TEST(faults_are_named_with_their_line) {
    static const struct {
        const char *file, *script, *message;
    } faults[] = {
        {"\n\n\n2 A\n", "eam/alloy\npair_coeff * * f A A", "f:4: the row counts 2 elements"},
        {"\n1 1\n5 1 5 1 4\n0 0 0\n0 O\n", "eam\npair_coeff * * f", "f:5: "},
        {"\n1 1\n5 1 5 1 4\n0 0 0 0 0\n", "eam\npair_coeff * * f", "ends before a value of Z"},
        {"\n1 1\n5 1 5 -1 4\n", "eam\npair_coeff * * f", "f:3: "},
        {"", "eam\npair_coeff 1 2 f", "each type with itself"},
        {"", "eam/fs\npair_coeff * * ab.eam.fs A", "2 atom types but 1 elements"},
        {"", "eam/fs\npair_coeff * * ab.eam.fs A Zr", "'Zr'"},
        {"\n1 1\n5 1 5 1 4\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n",
         "eam\npair_coeff 1 1 f\nmass 2 1\nrun 0", "atom type 2 has no potential file"},
    };
    write_potential();
    for (int k = 0; k < COUNT_OF(faults); k++) {
        write_file("f", faults[k].file);
        char *script = memory_printf(
            "units metal\nregion cell block 0 9 0 9 0 9\ncreate_box 2 cell\npair_style %s\n",
            faults[k].script);
        assert_refused(interpreter_run_fresh(script), faults[k].message);
        free(script);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(forces_are_the_gradient_of_the_energy),
        ON_TARGETS(a_null_type_takes_no_part),
        cmocka_unit_test(masses_come_from_the_file),
        cmocka_unit_test(faults_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
