#include "base/memory.h"
#include "support/check.h"
#include "support/interpreter.h"

#define CRYSTAL                                                                                    \
    "lattice fcc 0.8442\nregion b block 0 2 0 2 0 2\ncreate_box 2 b\n"                             \
    "create_atoms 1 box basis 2 2\nmass 1 1\nmass 2 3\n"

static vec3 velocity_of(Interpreter *interpreter, int64_t id) {
    Array *velocity = &interpreter->script.simulation.system.atoms.velocity;
    return *(const vec3 *)interpreter_atom(interpreter, velocity, id);
}

TEST(created_velocities_are_those_of_lammps) {
    static const struct {
        const char *command;
        double vx_7, vz_32; /* from LAMMPS (22 Jul 2025) */
    } examples[] = {
        {"velocity all create 1.5 77", -0.190504084693695, -1.31471204150097},
        {"velocity all create 1.5 77 dist gaussian", 0.16730010620839, 3.1543266450904},
        {"velocity all create 1.5 77 loop geom", -1.92347067972808, -0.172085077888259},
        {"velocity all create 1.5 77 loop local dist gaussian", -0.0804651361542686,
         -2.70814880471391},
        {"velocity all create 1.5 77 rot yes mom no", -0.175042003361876, -1.26095870721303},
    };
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, CRYSTAL);
    for (int i = 0; i < COUNT_OF(examples); i++) {
        interpreter_say(interpreter, examples[i].command);
        assert_near(velocity_of(interpreter, 7).x, examples[i].vx_7, 1e-13);
        assert_near(velocity_of(interpreter, 32).z, examples[i].vz_32, 1e-13);
    }
    interpreter_free(interpreter);
}

TEST(set_scales_numbers_by_the_lattice_but_not_variables) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, CRYSTAL "lattice none 2\nvariable u equal 3\n"
                                         "velocity all set 1 1 1 units box\n"
                                         "velocity all set 3 v_u NULL sum yes");
    assert_near(vec3_norm(vec3_sub(velocity_of(interpreter, 5), vec3_of(7, 4, 1))), 0, 0);
    interpreter_free(interpreter);
}

TEST(two_atoms_without_rotation_move_along_their_bond) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "region b block 0 9 0 9 0 9\ncreate_box 1 b\nmass 1 2\n"
                                 "create_atoms 1 single 1 1 1\ncreate_atoms 1 single 2 3 4\n"
                                 "velocity all create 1 5 rot yes");
    vec3 velocity = velocity_of(interpreter, 1);
    assert_near(vec3_norm(vec3_cross(velocity, vec3_of(1, 2, 3))), 0, 1e-13);
    assert_near(vec3_dot(velocity, velocity), 0.75, 1e-13);
    interpreter_free(interpreter);
}

TEST(faults_are_named) {
    static const char *const refusals[][2] = {
        {CRYSTAL "velocity all scale 1", "at rest"},
        {CRYSTAL "velocity all create 1 0", "seed"},
        {CRYSTAL "velocity all create 1 1 temp mine", "'mine'"},
        {CRYSTAL "group none id 99\nvelocity none create 1 1", "no atoms"},
        {"region b block 0 1 0 1 0 1\ncreate_box 1 b\nvelocity all create 1 1", "no mass"},
    };
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(interpreter_run_fresh(refusals[i][0]), refusals[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(created_velocities_are_those_of_lammps),
        cmocka_unit_test(set_scales_numbers_by_the_lattice_but_not_variables),
        cmocka_unit_test(two_atoms_without_rotation_move_along_their_bond),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
