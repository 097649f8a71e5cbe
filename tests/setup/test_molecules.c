#include "support/check.h"
#include "support/interpreter.h"

#include "base/memory.h"

#include <string.h>

#define BOX "0 5 xlo xhi\n0 6 ylo yhi\n0 6 zlo zhi\n"
#define COUNTS "title\n5 atoms\n1 atom types\n1 bond types\n1 angle types\n" BOX
/* Five atoms in a row along x, which fill the box. The last is stored across the face. */
#define ROW "Atoms\n1 1 1 1.5 3 3\n2 1 1 2.5 3 3\n3 1 1 3.5 3 3\n4 1 1 4.5 3 3\n5 1 1 0.5 3 3\n"
#define CHAIN "Bonds\n1 1 1 2\n2 1 2 3\n3 1 3 4\n4 1 4 5\n"
#define READ "atom_style molecular\nread_data data\n"
#define TEMPLATE_BOX                                                                               \
    "atom_style full\nregion box block 0 10 0 10 0 10\ncreate_box 2 box bond/types 1 angle/types " \
    "1 extra/bond/per/atom 2\n"

static const char water[] =
    "water\n3 atoms\n2 bonds\n1 angles\n"
    "Coords\n1 0 0 0\n2 0.8 0.6 0\n3 -0.8 0.6 0\n"
    "Types\n1 1\n2 2\n3 2\nCharges\n1 -0.8\n2 0.4\n3 0.4\n"
    "Bonds\n1 1 1 2\n2 1 1 3\nAngles\n1 1 2 1 3\nShake Flags\n1 1\n2 1\n3 1\n";

static Interpreter *after(const char *data, const char *script) {
    write_file("data", data);
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, script);
    return interpreter;
}

static System *system_of(Interpreter *interpreter) {
    return &interpreter->script.simulation.system;
}

static Pattern pattern_by_id(Interpreter *interpreter, int64_t id) {
    System *system = system_of(interpreter);
    const int *index = interpreter_atom(interpreter, &system->atoms.pattern, id);
    return topology_view(system, HOST).patterns[*index];
}

static vec3 position_by_id(Interpreter *interpreter, int64_t id) {
    return *(const vec3 *)interpreter_atom(interpreter, &system_of(interpreter)->atoms.position,
                                           id);
}

TEST(specials_go_by_the_shortest_path_and_know_what_spans_them) {
    Interpreter *ring =
        after(COUNTS "5 bonds\n1 angles\n" ROW CHAIN "5 1 5 1\nAngles\n1 1 1 2 3\n", READ);
    const Special expected[] = {{1, SPECIAL_12, false},
                                {2, SPECIAL_13, true},
                                {3, SPECIAL_13, false},
                                {4, SPECIAL_12, false}};
    Pattern first = pattern_by_id(ring, 1);
    assert_int_equal(first.specials.count, COUNT_OF(expected));
    assert_memory_equal(topology_view(system_of(ring), HOST).specials + first.specials.first,
                        expected, sizeof expected);
    assert_int_equal(first.partners.count, 2);
    assert_int_equal(first.terms[BONDS].count, 1);
    assert_int_equal(pattern_by_id(ring, 2).terms[ANGLES].count, 1);
    interpreter_free(ring);
}

TEST(replicate_rebuilds_missing_image_flags) {
    Interpreter *chain = after(COUNTS "4 bonds\n" ROW CHAIN, READ "replicate 2 1 1\n");
    assert_non_null(strstr(chain->printed, "image flags of 1 atoms"));
    assert_near(position_by_id(chain, 5).x, 5.5, 1e-12);
    assert_int_equal(
        *(const int64_t *)interpreter_atom(chain, &system_of(chain)->atoms.molecule, 10), 2);
    assert_int_equal(system_of(chain)->topology.total[BONDS], 8);
    interpreter_free(chain);
}

TEST(bonds_that_wrap_around_the_box_join_neighbouring_copies) {
    const char *const scripts[] = {READ "replicate 3 2 1\n",
                                   READ "replicate 3 2 1 bond/periodic\n"};
    for (int s = 0; s < COUNT_OF(scripts); s++) {
        Interpreter *loop = after(COUNTS "5 bonds\n" ROW CHAIN "5 1 5 1\n", scripts[s]);
        const Partner *partners = topology_view(system_of(loop), HOST).partners;
        for (int id = 1; id <= 30; id++) {
            Slice bonds = pattern_by_id(loop, id).partners;
            assert_int_equal(bonds.count, 2);
            vec3 apart = vec3_sub(position_by_id(loop, id + partners[bonds.first].offset),
                                  position_by_id(loop, id));
            assert_near(hypot(remainder(apart.x, 15), apart.y), 1, 1e-12);
        }
        interpreter_free(loop);
    }
}

TEST(copies_of_a_template_share_patterns_and_turn_as_in_lammps) {
    Interpreter *box =
        after(water, TEMPLATE_BOX
              "molecule w data\nlattice sc 0.008\ncreate_atoms 0 box mol w 4321\ncreate_atoms 0 "
              "single 2 2 2 mol w 1 rotate 90 0 0 1 units box\ngroup last molecule > 7\n");
    assert_non_null(strstr(box->printed, "6 atoms in group last"));
    assert_int_equal(system_of(box)->topology.patterns.count, 1 + 3);
    assert_int_equal(system_of(box)->topology.total[BONDS], 18);
    assert_near(position_by_id(box, 25).x, 2.4, 1e-12);
    assert_near(position_by_id(box, 23).x, 5.122850029333, 1e-9); /* from LAMMPS */
    interpreter_free(box);
}

TEST(a_template_of_several_files_places_the_first) {
    write_file("ion", "t\n1 atoms\n2 fragments\nCoords\n1 0 0 0\nTypes\n1 1\nDiameters\n1 "
                      "2.0\nFragments\nall 1\n7 1\n");
    Interpreter *box =
        after(water, TEMPLATE_BOX "molecule w ion scale 2 toff 1 data boff 1\ncreate_atoms 0 "
                                  "single 2 2 2 mol w 1\ngroup second type 2\n");
    assert_non_null(strstr(box->printed, "only the first is used"));
    assert_non_null(strstr(box->printed, "1 atoms in group second"));
    assert_int_equal(system_of(box)->atoms.total, 1);
    interpreter_free(box);
}

TEST(labels_and_terms_survive_a_data_file) {
    interpreter_free(
        after(water, TEMPLATE_BOX
              "labelmap atom 1 O 2 H\nlabelmap bond 1 O-H\nmass O 16\nmass H 1\nmolecule w "
              "data\ncreate_atoms 0 random 4 1 NULL mol w 1\nwrite_data saved types labels\n"));
    Interpreter *read = after("", "atom_style full\nread_data saved\ngroup light type H\nset mol "
                                  "2*3 mol 0\ngroup free molecule < 1\n");
    assert_non_null(strstr(read->printed, "8 atoms in group light"));
    assert_non_null(strstr(read->printed, "6 atoms in group free"));
    assert_string_equal(label_of(system_of(read), BONDS, 1), "O-H");
    assert_int_equal(pattern_by_id(read, 10).terms[ANGLES].count, 1);
    interpreter_free(read);
}

/* Zero counts, empty and commented-out sections, style hints, and comments after rows. */
TEST(the_habits_of_builders_are_read) {
    Interpreter *read =
        after("A title. CGCMM style\n 2 atoms\n 1 bonds\n 0 angles\n 0 impropers\n 1 atom types\n"
              " 1 bond types\n 0 angle types\n 2 extra bond per atom\n" BOX
              "\n# Pair Coeffs\n#\n# 1  C\n\n Masses\n\n 1 12.011 # C\n\nBond Coeffs # harmonic\n\n"
              "   1   268.0   1.529 #c-c\n\nAngle Coeffs\n\n Atoms # full\n\n"
              "7 0 1 -0.1 1.0 1.0 1.0 # C RES\n3 0 1 0.1 2.5 1.0 7.0 # C RES\n\n Bonds\n\n1 1 7 "
              "3\n\nAngles\n\nImpropers\n",
              "atom_style full\nbond_style harmonic\nread_data data\n");
    double length = 0;
    assert_true(bonded_equilibrium(read->script.simulation.bonded, BONDS, 1, &length));
    assert_near(length, 1.529, 0);
    assert_int_equal(pattern_by_id(read, 7).terms[BONDS].count, 1);
    interpreter_free(read);
}

TEST(faults_name_the_line_and_the_atoms) {
    static const struct {
        const char *data, *script, *phrase;
    } faults[] = {
        {COUNTS "1 bonds\n" ROW "Bonds\n1 1 2 9\n", READ,
         "data:17: in the bond '1 1 2 9': the Atoms section has no atom 9"},
        {COUNTS "1 angles\n" ROW "Angles\n1 1 2 3 2\n", READ, "atom 2 is named twice"},
        {COUNTS "1 bonds\n" ROW "Bonds\n1 2 2 3\n", READ, "bond type must be at most 1"},
        {COUNTS "5 bonds\n" ROW CHAIN, READ, "ends here after 4 of 5 rows"},
        {COUNTS "3 bonds\n" ROW CHAIN, READ, "too many rows for the header's 3 bonds"},
        {COUNTS "3 bonds\n" ROW, READ, "without a Bonds section"},
        {COUNTS ROW, "atom_style bond\nread_data data\n", "atom_style bond has no angles"},
        {COUNTS ROW "Bond Coeffs\n1 1 1\n", READ, "put bond_style before read_data"},
        {COUNTS ROW, READ "labelmap atom 1 2C\n", "cannot be a type label"},
        {COUNTS ROW, READ "labelmap atom 1 C\nmass N 14\n", "no atom type has the label 'N'"},
        {"", "special_bonds lj 0 0 2\n", "at most 1"},
        {water, TEMPLATE_BOX "molecule w data\ncreate_atoms 1 single 1 1 1 mol w 1\n",
         "would have atom type 3"},
        {"t\n2 atoms\nTypes\n1 1\n2 1\nCoords\n1 0 0 0\n2 1e300 0 0\n",
         TEMPLATE_BOX "molecule w data\ncreate_atoms 0 random 2 1 NULL mol w 2 overlap 0.5\n",
         "molecule w spans more than"},
        {"t\n1 atoms\n1 fragments\nFragments\nhead 2\n", "molecule w data\n", "data:5: an atom id"},
        {water, "molecule w data toff 1 absent\n", "absent"},
        {"t\n1 atom types\n0 0 -1 cvec\n", "read_data data\n", "right-handed"},
        {"t\n1 atom types\n0 0 0 avec\n", "read_data data\n", "span a volume"},
        {"t\n1 atom types\n0 0 2 cvec\n0 1 xlo xhi\n", "read_data data\n", "drop one"},
        {"t\n2 atoms\nTypes\n1 1\n1 1\n", "molecule w data\n", "data:5: atom 1 is already listed"}};
    for (int f = 0; f < COUNT_OF(faults); f++) {
        write_file("data", faults[f].data);
        assert_refused(interpreter_run_fresh(faults[f].script), faults[f].phrase);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(specials_go_by_the_shortest_path_and_know_what_spans_them),
        cmocka_unit_test(replicate_rebuilds_missing_image_flags),
        cmocka_unit_test(bonds_that_wrap_around_the_box_join_neighbouring_copies),
        cmocka_unit_test(copies_of_a_template_share_patterns_and_turn_as_in_lammps),
        cmocka_unit_test(a_template_of_several_files_places_the_first),
        cmocka_unit_test(labels_and_terms_survive_a_data_file),
        cmocka_unit_test(the_habits_of_builders_are_read),
        cmocka_unit_test(faults_name_the_line_and_the_atoms),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
