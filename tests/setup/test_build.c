/* Expected figures are those that LAMMPS (22 Jul 2025) gives for the same commands. */
#include "base/memory.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <omp.h>

#define CUBE "lattice sc 1\nregion b block 0 3 0 3 0 3\ncreate_box 2 b\n"

static Atoms *atoms_of(Interpreter *interpreter) {
    return &interpreter->script.simulation.system.atoms;
}

static vec3 position_of(Interpreter *interpreter, int64_t id) {
    return *(const vec3 *)interpreter_atom(interpreter, &atoms_of(interpreter)->position, id);
}

static void assert_says(const char *script, const char *phrase) {
    Interpreter *interpreter = interpreter_new();
    const char *printed = interpreter_say(interpreter, script);
    if (!strstr(printed, phrase))
        fail_msg("no '%s' in:\n%s", phrase, printed);
    interpreter_free(interpreter);
}

TEST(a_periodic_face_holds_each_site_once_and_a_shrink_wrapped_one_twice) {
    assert_says(CUBE "create_atoms 1 box", "Created 27 atoms");
    assert_says("boundary s m fs\n" CUBE "create_atoms 1 box", "Created 48 atoms");
    assert_says("boundary s m fs\nlattice sc 1\nregion b prism 0 3 0 3 0 3 1 0 0\ncreate_box 1 b\n"
                "create_atoms 1 box",
                "Created 40 atoms");
}

TEST(a_region_holds_its_surface_and_its_outside_does_not) {
    assert_says(CUBE "region r block EDGE EDGE INF INF 0 1\ncreate_atoms 1 region r",
                "Created 18 ");
    assert_says(CUBE "region r block INF INF INF INF 0 1 side out\ncreate_atoms 1 region r",
                "Created 9 ");
}

TEST(a_thin_wire_across_a_turned_lattice_is_filled_quickly) {
    assert_says("units metal\nlattice fcc 4 orient x 1 1 0 orient y -1 1 0\n"
                "region b block 0 $(20000*sqrt(8)) 0 $(sqrt(8)) 0 4 units box\ncreate_box 1 b\n"
                "create_atoms 1 box",
                "Created 40000 atoms");
}

TEST(ids_run_along_x_first_with_any_number_of_threads) {
    for (int threads = 1; threads <= 3; threads += 2) {
        omp_set_num_threads(threads);
        Interpreter *interpreter = interpreter_new();
        interpreter_say(interpreter, CUBE "create_atoms 2 single 0.5 0 0\ncreate_atoms 1 box");
        for (int site = 0; site < 27; site++) {
            vec3 p = position_of(interpreter, site + 2);
            assert_near(p.x + 3 * p.y + 9 * p.z, site, 0);
        }
        interpreter_free(interpreter);
    }
    omp_set_num_threads(1);
}

TEST(random_atoms_land_where_lammps_puts_them) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "lattice fcc 0.8442\nregion b block 0 2 0 2 0 2\ncreate_box 1 b\n"
                                 "create_atoms 1 random 2 99 NULL");
    assert_near(position_of(interpreter, 2).x, 2.34803132588212, 1e-14);
    assert_near(position_of(interpreter, 2).z, 1.66343305722674, 1e-14);
    interpreter_free(interpreter);
}

TEST(a_single_atom_outside_the_box_is_remapped_or_reported) {
    assert_says(CUBE "create_atoms 1 single 4 0 0", "WARNING");
    assert_says(CUBE "create_atoms 1 single 4 0 -1e5 remap yes", "Created 1 ");
}

TEST(replicas_are_unwrapped_and_numbered_along_x_first) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "region b prism 0 2 0 2 0 2 0.5 0 0\ncreate_box 1 b\n"
                                 "create_atoms 1 single 1 1 1");
    ((ivec3 *)array_modify(&atoms_of(interpreter)->image, HOST))->x = -1;
    interpreter_say(interpreter, "replicate 2 3 1");
    assert_int_equal(atoms_of(interpreter)->total, 6);
    assert_near(system_box(&interpreter->script.simulation.system, HOST)->xy, 1.5, 0);
    assert_near(position_of(interpreter, 1).x, 3, 1e-14);
    assert_near(position_of(interpreter, 6).x, 2, 1e-14);
    assert_near(position_of(interpreter, 6).y, 5, 1e-14);
    const ivec3 *image = interpreter_atom(interpreter, &atoms_of(interpreter)->image, 1);
    assert_int_equal(image->x, -1);
    interpreter_free(interpreter);
}

TEST(groups_and_set_pick_atoms) {
    static const char *const examples[][2] = {
        {"group g id 2 4:10:3 26:99", "6 atoms in group g"},
        {"set atom 1 x 4.5\nregion r block 1.2 1.8 0 9 0 9\ngroup g region r",
         "1 atoms in group g"},
        {"variable z equal 0\nregion r block 0 9 0 9 0 v_z\nvariable z equal 1\ngroup g region r",
         "18 atoms in group g"},
        {"group g id != 5", "26 atoms in group g"},
        {"group g id <> 3 5\ngroup g id < 2", "4 atoms in group g"},
        {"set atom 20* type 2\ngroup g type > 1", "8 atoms in group g"},
        {"region r block 0 0 0 9 0 9\ngroup g region r\nset group g vx 1",
         "9 settings made for vx"},
        {"variable x equal 5/2\nset atom 3 y v_x\nregion r block 0 9 2.2 3 0 9\nset region r type "
         "2",
         "1 settings made for type"},
    };
    for (int i = 0; i < COUNT_OF(examples); i++) {
        char *script = memory_printf(CUBE "create_atoms 1 box\n%s", examples[i][0]);
        assert_says(script, examples[i][1]);
        free(script);
    }
}

TEST(faults_are_named) {
    static const char *const refusals[][2] = {
        {"lattice hex 1", "dimension 2"},
        {"lattice sc 1 orient x 1 1 0", "orthogonal"},
        {"lattice sc 1 orient x -1 0 0", "right-handed"},
        {"lattice sc 1 basis 0 0 0", "'basis'"},
        {"lattice custom 1", "basis"},
        {"boundary pf p p", "one face only"},
        {"region r block INF 1 0 1 0 1", "need a box"},
        {"region r block 1 0 0 1 0 1", "xlo is greater"},
        {"region r block 0 1 0 0 0 1\ncreate_box 1 r", "along y"},
        {"dimension 2\nregion r block 0 1 0 1 0 1\ncreate_box 1 r", "z = 0"},
        {"lattice sc 1\nregion r block 0 1e5 0 1e5 0 1e5\ncreate_box 1 r\ncreate_atoms 1 box",
         "too many atoms"},
        {"lattice sc 1\nregion r block 0 1e7 0 1e7 0 1e-12\ncreate_box 1 r\ncreate_atoms 1 box",
         "too many atoms"},
        {CUBE "create_atoms 1 random 1000000000000 1 NULL", "too many atoms"},
        {CUBE "create_atoms 1 box\nreplicate 9999 9999 9999", "too many atoms"},
        {CUBE "create_atoms 1 box basis 2 1", "at most 1"},
        {CUBE "create_atoms 3 box", "at most 2"},
        {CUBE "units real", "must come before"},
        {CUBE "region b block 0 1 0 1 0 1", "exists already"},
        {CUBE "set type 1 charge 1", "atom_style charge"},
        {CUBE "set group al type 1", "group 'al'"},
        {CUBE "group g id 1:x", "'1:x'"},
    };
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(interpreter_run_fresh(refusals[i][0]), refusals[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_periodic_face_holds_each_site_once_and_a_shrink_wrapped_one_twice),
        cmocka_unit_test(a_region_holds_its_surface_and_its_outside_does_not),
        cmocka_unit_test(a_thin_wire_across_a_turned_lattice_is_filled_quickly),
        cmocka_unit_test(ids_run_along_x_first_with_any_number_of_threads),
        cmocka_unit_test(random_atoms_land_where_lammps_puts_them),
        cmocka_unit_test(a_single_atom_outside_the_box_is_remapped_or_reported),
        cmocka_unit_test(replicas_are_unwrapped_and_numbered_along_x_first),
        cmocka_unit_test(groups_and_set_pick_atoms),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
