#include "base/memory.h"
#include "io/hdf5_access.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <png.h>
#include <zlib.h>

/* Seen from above, a picture of 200 pixels has ten for each unit of length. */
static const char pair[] = "units real\n atom_style bond\n read_data pair.data\n"
                           "pair_style zero 2\n pair_coeff * *\n bond_style zero\n bond_coeff *\n";
#define FROM_ABOVE " size 200 200 view 0 0 up 0 1 0 shiny 0 "

static bool run_on_pair(const char *commands) {
    write_file("pair.data", "Two bonded atoms\n\n2 atoms\n2 atom types\n1 bonds\n1 bond types\n"
                            "0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\nMasses\n\n1 1\n2 1\n\n"
                            "Atoms\n\n1 1 1 3 5 5\n2 1 2 7 5 5\n\nBonds\n\n1 1 1 2\n");
    char *text = memory_printf("%s%s\n", pair, commands);
    bool ok = interpreter_run_fresh(text);
    free(text);
    return ok;
}

/* Which of red, green and blue are bright in the picture `p.png` at a point of the box. */
static const char *color_at(double x, double y) {
    static uint8_t pixels[200][200][3];
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "p.png"));
    assert_int_equal(PNG_IMAGE_SIZE(image), sizeof pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t *pixel = pixels[(int)(150 - 10 * y)][(int)(50 + 10 * x)];
    static const char *const names[] = {"-", "r", "g", "rg", "b", "rb", "gb", "rgb"};
    return names[(pixel[0] > 40) + 2 * (pixel[1] > 40) + 4 * (pixel[2] > 40)];
}

TEST(a_picture_shows_atoms_half_bonds_and_the_box) {
    assert_true(run_on_pair("write_dump all image p.png type type" FROM_ABOVE "box yes 0.04"));
    assert_string_equal(color_at(3, 5.4), "r");
    assert_string_equal(color_at(3, 5.7), "-");
    assert_string_equal(color_at(4.5, 5), "r");
    assert_string_equal(color_at(4.5, 5.4), "-");
    assert_string_equal(color_at(5.5, 5), "g");
    assert_string_equal(color_at(5, 10), "rg");
}

TEST(colors_follow_the_settings) {
    assert_true(run_on_pair("write_dump all image p.png type type" FROM_ABOVE
                            "bond type 0.8 fsaa yes"
                            " modify color sky 0 1 1 acolor * sky/magenta adiam 2 4 bcolor 1 white"
                            " backcolor blue"));
    assert_string_equal(color_at(3, 5), "gb");
    assert_string_equal(color_at(7, 6.5), "rb");
    assert_string_equal(color_at(4.3, 5), "rgb");
    assert_string_equal(color_at(1, 1), "b");
}

TEST(a_map_colors_atoms_by_a_value) {
    static const char *const maps[][3] = {{"min max cf 0 2 min blue max red", "b", "r"},
                                          {"0 10 ca 0 3 min red 3 lime max blue", "g", "gb"},
                                          {"0 10 da 0 2 6 8 red min max blue", "b", "r"},
                                          {"0 10 sf 0.2 2 red lime", "g", "g"}};
    for (int m = 0; m < COUNT_OF(maps); m++) {
        char command[200];
        snprintf(command, sizeof command,
                 "write_dump all image p.png x type" FROM_ABOVE "modify amap %s", maps[m][0]);
        assert_true(run_on_pair(command));
        assert_string_equal(color_at(3, 5), maps[m][1]);
        assert_string_equal(color_at(7, 5), maps[m][2]);
    }
}

static void assert_extent(hid_t file, const char *name, hsize_t frames, hsize_t atoms) {
    hsize_t extent[3] = {0};
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    H5Sget_simple_extent_dims(space, extent, NULL);
    H5Sclose(space);
    H5Dclose(dataset);
    assert_int_equal(extent[0], frames);
    assert_int_equal(extent[1], atoms);
}

TEST(h5md_dumps_share_a_file_and_append_to_it) {
    assert_true(run_on_pair("group one id 1\n dump 1 all h5md 1 t.h5 position velocity every 2\n"
                            "dump 2 one h5md 2 t.h5 file_from 1 position create_group yes\n"
                            "write_dump all h5md t.h5 file_from 1 species\n run 4\n undump 1\n"
                            "write_dump all h5md t.h5 position modify append yes"));
    hdf5_enter();
    hid_t file = H5Fopen("t.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    assert_extent(file, "particles/all/position/value", 6, 2);
    assert_extent(file, "particles/all/box/edges/value", 6, 3);
    assert_extent(file, "particles/all/velocity/value", 3, 2);
    assert_extent(file, "particles/all/species/value", 1, 2);
    assert_extent(file, "particles/one/position/value", 3, 1);
    H5Fclose(file);
    hdf5_leave();
}

TEST(extxyz_has_the_energy_and_stress_behind_any_column) {
    assert_true(run_on_pair("thermo_style custom step evdwl pzz\n dump 1 all extxyz 1 e.xyz\n"
                            "dump_modify 1 element C O\n run 0"));
    gzFile file = gzopen("e.xyz", "r");
    char text[1024] = {0};
    assert_true(gzread(file, text, sizeof text - 1) > 0);
    gzclose(file);
    assert_non_null(strstr(text, " Potential_energy=0 Stress="));
}

TEST(a_gzipped_dump_of_many_blocks_reads_back_in_order) {
    assert_true(interpreter_run_fresh(
        "lattice sc 1\n region cell block 0 30 0 30 0 30\n create_box 1 cell\n"
        "create_atoms 1 box\n mass 1 1\n pair_style zero 1\n pair_coeff * *\n"
        "dump 1 all custom/gz 1 ids.gz id\n dump_modify 1 header no\n run 1\n run 1\n"));
    gzFile file = gzopen("ids.gz", "r");
    int count = 0;
    for (char line[16]; gzgets(file, line, sizeof line); count++)
        assert_int_equal(strtol(line, NULL, 10), count % 27000 + 1);
    assert_int_equal(count, 3 * 27000);
    assert_int_equal(gzclose(file), Z_OK);
}

TEST(faults_are_named) {
    static const char *const faults[][2] = {
        {"dump 1 all movie 1 m.mpg type type", "use dump image"},
        {"dump 1 all image 1 p.png type type", "put a * in the name"},
        {"dump 1 all custom/gz 1 out id", "ends in .gz"},
        {"dump 1 all dcd 1 out.*.dcd", "drop the *"},
        {"write_dump all cfg out id type xs ys zs", "must begin with mass type"},
        {"write_dump all extxyz out", "dump_modify element"},
        {"write_dump all h5md out.h5 image", "needs position"},
        {"write_dump all h5md . position", "Is a directory"},
        {"write_dump all custom out v_none", "none"},
        {"write_dump all atom out modify unwrap yes", "'unwrap'"},
        {"write_dump all atom out modify maxfiles 2", "needs a *"},
        {"write_dump all custom out x modify thresh x != LAST", "LAST"},
        {"write_dump all image p.png type type size 100000 10", "10000"},
        {"write_dump all image p.png type type view 200 0", "from 0 to 180"},
        {"write_dump all image p.png type type modify backcolor whte", "did you mean 'white'"},
        {"write_dump all image p.png element type modify element C Xx", "'Xx'"},
        {"write_dump all image p.png x type modify amap 0 1 ca 0 2 0 red max blue", "with min"},
        {"region r block 0 1 0 1 0 1\n dump 1 all atom 1 out\n dump_modify 1 region r\n"
         "region r delete\n run 0",
         "'r'"},
        {"dump 1 all dcd 1 out\n run 0\n dump_modify 1 thresh id > 1\n run 1", "must have 2 atoms"},
        {"dump 1 all h5md 1 out position\n run 0\n dump_modify 1 thresh id > 1\n run 1",
         "another number of atoms"},
    };
    for (int f = 0; f < COUNT_OF(faults); f++)
        assert_refused(run_on_pair(faults[f][0]), faults[f][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_shows_atoms_half_bonds_and_the_box),
        cmocka_unit_test(colors_follow_the_settings),
        cmocka_unit_test(a_map_colors_atoms_by_a_value),
        cmocka_unit_test(h5md_dumps_share_a_file_and_append_to_it),
        cmocka_unit_test(extxyz_has_the_energy_and_stress_behind_any_column),
        cmocka_unit_test(a_gzipped_dump_of_many_blocks_reads_back_in_order),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
