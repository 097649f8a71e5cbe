#include "base/memory.h"
#include "io/hdf5_access.h"
#include "io/restart/layout.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* A tilted box with two labelled molecules, a hybrid force field, a barostat and a compute that
 * remembers. */
static const char molecules[] =
    "title\n\n6 atoms\n2 atom types\n4 bonds\n2 bond types\n2 angles\n1 angle types\n\n"
    "0 12 xlo xhi\n0 11 ylo yhi\n0 13 zlo zhi\n1 0.5 -1 xy xz yz\n\n"
    "Atom Type Labels\n\n1 O\n2 H\n\nMasses\n\nO 16\nH 1\n\nAtoms\n\n"
    "1 1 O -0.8 3 3 3 0 0 0\n2 1 H 0.4 4 3 3 0 0 0\n3 1 H 0.4 2.7 3.9 3 0 0 0\n"
    "7 2 O -0.8 6 5 4 1 0 0\n8 2 H 0.4 6 6 4 1 0 0\n9 2 H 0.4 6 4.7 4.9 1 0 0\n\n"
    "Bonds\n\n1 1 1 2\n2 2 1 3\n3 1 7 8\n4 2 7 9\n\nAngles\n\n1 1 2 1 3\n2 1 8 7 9\n";

#define SYSTEM                                                                                     \
    "units real\natom_style full\nread_data molecules\nspecial_bonds lj 0 0.25 1 coul 0 0.5 1\n"   \
    "pair_style hybrid/overlay lj/cut 5 coul/cut 5.5\npair_coeff * * coul/cut\n"                   \
    "pair_coeff O O lj/cut 0.15 3.1\npair_coeff * 2 lj/cut 0.01 1.1\npair_modify shift yes\n"      \
    "bond_style hybrid harmonic morse\nbond_coeff 1 harmonic 400 1\nbond_coeff 2 morse 90 2 1\n"   \
    "angle_style class2\nangle_coeff 1 109 40 1 2\nangle_coeff 1 bb 3 1 1\n"                       \
    "angle_coeff 1 ba 4 5 1 1\ngroup second molecule 2\nvelocity all create 300 5 loop geom\n"     \
    "timestep 0.25\nreset_timestep 100 time 7\n"
#define DYNAMICS                                                                                   \
    "fix bath all npt temp 300 300 20 tri 1 1 200\nfix hold second spring/self 2\n"                \
    "compute moved all msd com yes\nthermo_style custom step temp pe press c_moved[4]\n"
#define REPORT                                                                                     \
    "print '$(step) $(time) $(pe:%.8f) $(ke:%.8f) $(xy:%.8f) $(ecouple:%.8f) $(f_hold:%.8f) "      \
    "$(c_moved[4]:%.8f) $(xcm(second,x):%.8f) $(label2type(atom,H))'"

/* What REPORT prints after the script. The caller frees it. */
static char *report_after(const char *script) {
    Interpreter *interpreter = interpreter_new();
    write_file("molecules", molecules);
    interpreter->script.placement.precision = PRECISION_DOUBLE;
    interpreter_say(interpreter, "clear");
    interpreter_say(interpreter, script);
    char *report = memory_text(interpreter_say(interpreter, REPORT));
    interpreter_free(interpreter);
    return report;
}

static void assert_same_report(const char *first, const char *second) {
    char *expected = report_after(first), *found = report_after(second);
    assert_string_equal(found, expected);
    free(expected);
    free(found);
}

TEST(a_run_goes_on_from_a_file_as_if_it_had_not_stopped) {
    assert_same_report(SYSTEM DYNAMICS "run 20\nwrite_restart halfway.bin\nrun 20",
                       "read_restart halfway.bin\n" DYNAMICS "run 20");
}

TEST(a_star_finds_the_latest_of_the_files_that_a_run_wrote) {
    assert_same_report(SYSTEM DYNAMICS "restart 40 numbered\nrun 75",
                       "read_restart numbered.*\n" DYNAMICS "run 175 upto");
    assert_int_equal(access("numbered.120", F_OK), 0);
    assert_int_not_equal(access("numbered.160.part", F_OK), 0);
}

TEST(the_kept_file_of_version_1_is_read_whole) {
    char *script =
        memory_printf("read_restart '%s/io/restart-version-1.h5'\n" DYNAMICS "run 20", TEST_FOLDER);
    assert_same_report(SYSTEM DYNAMICS "run 20\nrun 20", script);
    free(script);
}

static void write_sound_file(void) {
    free(report_after(SYSTEM DYNAMICS "run 0\nwrite_restart sound"));
}

/* HDF5 1.10 leaks a header whose checksum fails, which is no fault of ours. */
static bool is_read_unwatched(void) {
#ifdef __SANITIZE_ADDRESS__
    H5garbage_collect(); /* or it would reuse blocks that were watched */
    __lsan_disable();
#endif
    bool is_read = interpreter_run_fresh("read_restart sound");
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return is_read;
}

/* Each change either is refused or falls on a byte that means nothing. */
TEST(a_changed_byte_never_changes_the_result) {
    enum { STRIDE = 211 };
    struct stat status;
    write_sound_file();
    char *expected = report_after("read_restart sound\n" DYNAMICS "run 1");
    assert_int_equal(stat("sound", &status), 0);
    int refused = 0;
    FILE *file = fopen("sound", "r+b");
    for (long place = 0; place < status.st_size; place += STRIDE) {
        unsigned char byte = 0, changed = 0;
        assert_int_equal(pread(fileno(file), &byte, 1, place), 1);
        changed = byte ^ 0x10;
        assert_int_equal(pwrite(fileno(file), &changed, 1, place), 1);
        if (is_read_unwatched()) {
            char *found = report_after("read_restart sound\n" DYNAMICS "run 1");
            assert_string_equal(found, expected);
            free(found);
        } else {
            refused++;
        }
        assert_int_equal(pwrite(fileno(file), &byte, 1, place), 1);
    }
    fclose(file);
    assert_true(refused > 0);
    free(expected);
}

static void write_version(int version) {
    Archive archive;
    Interpreter *interpreter = interpreter_new();
    assert_true(archive_create(&archive, interpreter->script.simulation.comm, "newer"));
    assert_true(archive_close(&archive, archive_put(&archive, version_table, &version, 1)));
    interpreter_free(interpreter);
}

TEST(a_file_that_cannot_be_read_is_named_with_the_reason) {
    write_sound_file();
    assert_int_equal(truncate("sound", 3000), 0);
    write_file("binary", "LammpS RestartT");
    write_file("empty", "");
    write_version(RESTART_VERSION + 1);
    static const char *const faults[][2] = {{"read_restart sound", "'sound': the file is damaged"},
                                            {"read_restart binary", "write_data"},
                                            {"read_restart molecules", "use read_data"},
                                            {"read_restart empty", "is empty"},
                                            {"read_restart newer", "use a newer duomd"},
                                            {"read_restart absent", "No such file"},
                                            {"read_restart absent.*", "no restart file matches"},
                                            {"restart 10 absent/file", "absent"}};
    for (int k = 0; k < COUNT_OF(faults); k++)
        assert_refused(interpreter_run_fresh(faults[k][0]), faults[k][1]);
}

TEST(a_potential_file_that_has_gone_is_a_warning) {
    write_file("table", "FLAT\nN 2 R 1 3\n\n1 1 0 0\n2 3 0 0\n");
    assert_true(interpreter_run_fresh(
        "region cell block 0 9 0 9 0 9\ncreate_box 1 cell\n"
        "pair_style table linear 10\npair_coeff 1 1 table FLAT\nwrite_restart tabled"));
    assert_int_equal(unlink("table"), 0);
    Interpreter *interpreter = interpreter_new();
    assert_non_null(
        strstr(interpreter_say(interpreter, "read_restart tabled"), "must be given again"));
    interpreter_free(interpreter);
}

TEST(a_mass_given_after_a_potential_file_outlasts_a_restart) {
    write_file("flat.eam", "flat\n1 63.5 1 FCC\n5 1 5 1 3\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n");
    assert_true(interpreter_run_fresh(
        "units metal\nregion cell block 0 9 0 9 0 9\ncreate_box 1 cell\ncreate_atoms 1 single 1 1 "
        "1\n"
        "pair_style eam\npair_coeff 1 1 flat.eam\nmass 1 65\nwrite_restart isotope"));
    Interpreter *interpreter = interpreter_new();
    assert_null(strstr(interpreter_say(interpreter, "read_restart isotope"), "given again"));
    assert_non_null(strstr(interpreter_say(interpreter, "print 'mass $(mass(all))'"), "mass 65\n"));
    interpreter_free(interpreter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_goes_on_from_a_file_as_if_it_had_not_stopped),
        cmocka_unit_test(a_star_finds_the_latest_of_the_files_that_a_run_wrote),
        cmocka_unit_test(the_kept_file_of_version_1_is_read_whole),
        cmocka_unit_test(a_changed_byte_never_changes_the_result),
        cmocka_unit_test(a_file_that_cannot_be_read_is_named_with_the_reason),
        cmocka_unit_test(a_potential_file_that_has_gone_is_a_warning),
        cmocka_unit_test(a_mass_given_after_a_potential_file_outlasts_a_restart),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
