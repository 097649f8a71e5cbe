#include "io/data_file.h"
#include "support/check.h"
#include "support/two_ions.h"

#define HEADER "title\n2 atoms\n2 atom types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n"
#define ATOMS "Atoms\n1 1 0 1 1 1\n2 2 0 2 2 2\n"

static TwoIons *ions;

static int set_up(void **state __attribute__((unused))) {
    ions = two_ions_new_empty();
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    two_ions_free(ions);
    return 0;
}

static bool read_file(const char *path) {
    DataContents contents;
    return data_file_read(&ions->simulation, path, (ReadDataOptions){0}, &contents);
}

static bool read_text(const char *text) {
    FILE *file = fopen("in.data", "w");
    fputs(text, file);
    fclose(file);
    return read_file("in.data");
}

/* The written file, after its title. */
static const char *written(void) {
    assert_true(data_file_write(&ions->simulation, "out.data", (WriteDataOptions){0}));
    return strchr(two_ions_read_file(ions, "out.data"), '\n');
}

TEST(a_written_file_reads_back_digit_for_digit) {
    const char *text = "\n\n2 atoms\n2 atom types\n\n"
                       "-1 9.1 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\n"
                       "Masses\n\n1 22.99\n2 35.45\n\n"
                       "Atoms # charge\n\n"
                       "4 1 0.1 0.30000000000000004 1 1 0 -2 0\n5000000000 2 -1 2 2 2 0 0 0\n\n"
                       "Velocities\n\n4 1e-300 0 0\n5000000000 0 0.3333333333333333 0\n";
    assert_true(read_text(text));
    assert_string_equal(written(), text);
}

/* Positions in a tilted box pass through fractional coordinates, which are exact only in this one.
 */
TEST(a_tilted_box_reads_back) {
    const char *text = "\n\n1 atoms\n1 atom types\n\n"
                       "-1 7 xlo xhi\n0 8 ylo yhi\n0 8 zlo zhi\n0.5 0 -0.25 xy xz yz\n\n"
                       "Masses\n\n1 22.99\n\n"
                       "Atoms # charge\n\n4 1 0.1 0.375 1 1 0 -2 0\n\n"
                       "Velocities\n\n4 1 0 0\n";
    assert_true(read_text(text));
    assert_string_equal(written(), text);
}

TEST(remarks_blank_rows_and_any_order_are_accepted) {
    assert_true(read_text("title\nand more of it\n2 atom types # ions\n2 atoms\n0 bonds\n"
                          "0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n"
                          "Atoms\n# id type q x y z\n9 1 0 12 1 1\n\n2 2 0 2 \u22121 2\r\n"
                          "Velocities\n2 0 0 2\n9 0 0 9\nMasses\n2 1\n1\t1"));
    assert_non_null(strstr(written(), "2 2 0 2 9 2 0 -1 0\n9 1 0 2 1 1 1 0 0\n\n"
                                      "Velocities\n\n2 0 0 2\n9 0 0 9\n"));
}

TEST(every_velocity_of_a_long_file_finds_its_atom) {
    enum { COUNT = 60000 }; /* several chunks */
    FILE *file = fopen("long.data", "w");
    fprintf(file, "\n%d atoms\n1 atom types\nAtoms\n", COUNT);
    for (int id = 1; id <= COUNT; id++)
        fprintf(file, "%d 1 0 0.125 0.125 0.125\n", id * 1024);
    fputs("Velocities\n", file);
    for (int id = COUNT; id >= 1; id--)
        fprintf(file, "%d %d 0 0\n", id * 1024, id);
    fclose(file);
    assert_true(read_file("long.data"));
    Atoms *atoms = &ions->simulation.system.atoms;
    const vec3 *velocity = array_read(&atoms->velocity, HOST);
    assert_int_equal(atoms->total, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_near(velocity[i].x, i + 1, 0);
}

TEST(a_bad_header_is_refused_with_its_line) {
    assert_refused(read_text("\n9000000000000 atoms\n"), "in.data:2: the number of atoms");
    assert_refused(read_text("\n1 atoms\n5 bonds\n"), "in.data:3: the file has 5 bonds");
    assert_refused(read_text("\n1 atoms\n3 1 xlo xhi\n"), "in.data:3: the box must have xlo");
    assert_refused(read_text("\n1 atoms\n1 atom type\n"), "in.data:3: '1 atom type'");
    assert_refused(read_text(""), "atom types");
}

TEST(a_bad_section_is_refused_with_its_line) {
    assert_refused(read_text(HEADER), "without an Atoms section");
    assert_refused(read_text(HEADER "Atom\n"), "in.data:7: unknown section 'Atom'");
    assert_refused(read_text(HEADER ATOMS "3 1 0 1 1 1\n"), ":10: the Atoms section has too many");
    assert_refused(read_text(HEADER "Masses\n1 1\n" ATOMS), ":9: the Masses section is too short");
    assert_refused(read_text(HEADER ATOMS ATOMS), ":10: there is already a section Atoms");
    assert_refused(read_text(HEADER "Pair Coeffs\n"), "nocoeff");
}

TEST(a_bad_atom_is_refused_with_its_line) {
    assert_refused(read_text(HEADER "Atoms\n1 1 1 1 1\n"), ":8: this row has 5 columns");
    assert_refused(read_text(HEADER "Atoms\n1 3 0 1 1 1\n"), ":8: atom type must be at most");
    assert_refused(read_text(HEADER "Atoms\n1 1 0 1,5 1 1\n"), ":8: x must be a number");
    assert_refused(read_text(HEADER "Atoms\n1 1 0 1 1 1\n1 1 0 2 2 2\n"), "already used on line 8");
    assert_refused(read_text(HEADER ATOMS "Velocities\n3 0 0 0\n"),
                   ":11: the Atoms section has no");
    system_modify_box(&ions->simulation.system, HOST)->boundary[0][1] = BOUNDARY_FIXED;
    assert_refused(read_text(HEADER "Atoms\n1 1 0 11 1 1\n"), ":8: atom 1 has x = 11, outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_written_file_reads_back_digit_for_digit, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_tilted_box_reads_back, set_up, tear_down),
        cmocka_unit_test_setup_teardown(remarks_blank_rows_and_any_order_are_accepted, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(every_velocity_of_a_long_file_finds_its_atom, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_bad_header_is_refused_with_its_line, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_bad_section_is_refused_with_its_line, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_bad_atom_is_refused_with_its_line, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
