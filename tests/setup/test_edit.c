#include "base/memory.h"
#include "support/check.h"
#include "support/interpreter.h"

#define CUBE                                                                                       \
    "lattice sc 1\nregion b block 0 3 0 3 0 3\ncreate_box 2 b\ncreate_atoms 1 box\nmass * 1\n"
#define SQUARE                                                                                     \
    "dimension 2\nlattice sq 1\nregion b block 0 3 0 3 -1 1\ncreate_box 1 b\ncreate_atoms 1 box\n"
#define DIMER "atom_style bond\nread_data dimer.data\n"

static void write_dimer(void) {
    write_file("dimer.data", "\n2 atoms\n1 atom types\n1 bonds\n1 bond types\n0 9 xlo xhi\n"
                             "0 9 ylo yhi\n0 9 zlo zhi\nMasses\n1 1\n"
                             "Atoms\n1 1 1 1 1 1\n2 1 1 2 1 1\nBonds\n1 1 1 2\n");
}

TEST(edits_report_what_they_did) {
    static const char *const examples[][2] = {
        {CUBE "set type 1 type/ratio 2 0.5 1", "13 settings made for type/ratio"},
        {CUBE "set type 1 type/subset 2 27 1", "27 settings made for type/subset"},
        {CUBE "set type 1 type/subset 2 0 1", " 0 settings made for type/subset"},
        {CUBE "create_atoms 2 box subset 5 3\ngroup g id 28:32", "5 atoms in group g"},
        {CUBE "create_atoms 2 box ratio 0.9 3", "Created 24 atoms"},
        {CUBE "delete_atoms random fraction 0.4 yes all NULL 3", "Deleted 10 atoms"},
        {CUBE "delete_atoms random count 99 no all NULL 3", "Deleted 27 atoms, new total = 0"},
        {CUBE "delete_atoms overlap 1 all all", "Deleted 0 atoms"},
        {CUBE "delete_atoms group all\ncreate_atoms 1 random 9 1 NULL overlap 4",
         "Created 1 atoms"},
        {CUBE "thermo_modify lost warn\nchange_box all boundary f p p x final 0.5 3",
         "9 atoms are lost"},
        {CUBE "region u union 2 b b\nregion b delete\nregion b block 0 0 0 9 0 9\ngroup g region u",
         "9 atoms in group g"},
        {DIMER "delete_atoms overlap 1.5 all all", "Deleted 0 atoms"},
        {DIMER "special_bonds lj 1 1 1\ndelete_atoms overlap 1.5 all all bond yes",
         "Deleted 1 bonds, new total = 0"},
    };
    write_dimer();
    for (int i = 0; i < COUNT_OF(examples); i++) {
        Interpreter *interpreter = interpreter_new();
        const char *printed = interpreter_say(interpreter, examples[i][0]);
        if (!strstr(printed, examples[i][1]))
            fail_msg("no '%s' in:\n%s", examples[i][1], printed);
        interpreter_free(interpreter);
    }
}

TEST(an_attached_column_follows_its_atoms_through_deletion_and_renumbering) {
    Interpreter *interpreter = interpreter_new();
    Atoms *atoms = &interpreter->script.simulation.system.atoms;
    Array origin = ARRAY_OF(vec3, "origin");
    interpreter_say(interpreter, CUBE);
    atoms_attach(atoms, &origin);
    memcpy(array_overwrite(&origin, HOST), array_read(&atoms->position, HOST),
           (size_t)atoms->count * sizeof(vec3));
    interpreter_say(interpreter,
                    "group g id 2:20:3\ndelete_atoms group g\nreset_atoms id sort yes");
    assert_int_equal(atoms->count, 20);
    assert_memory_equal(array_read(&origin, HOST), array_read(&atoms->position, HOST),
                        (size_t)atoms->count * sizeof(vec3));
    atoms_detach(atoms, &origin);
    array_release(&origin);
    interpreter_free(interpreter);
}

TEST(compress_fills_gaps_from_the_end_and_condense_keeps_the_order) {
    static const struct {
        const char *keyword;
        double first_x;
    } examples[] = {{"compress", 2}, {"condense", 1}};
    for (int i = 0; i < COUNT_OF(examples); i++) {
        Interpreter *interpreter = interpreter_new();
        char *script =
            memory_printf(CUBE "group g id 1\ndelete_atoms group g %s yes", examples[i].keyword);
        interpreter_say(interpreter, script);
        Array *position = &interpreter->script.simulation.system.atoms.position;
        const vec3 *first = interpreter_atom(interpreter, position, 1);
        assert_near(first->x, examples[i].first_x, 0);
        free(script);
        interpreter_free(interpreter);
    }
}

TEST(faults_are_named) {
    static const char *const refusals[][2] = {
        {"region r sphere 0 0 0 -1", "radius"},
        {"region r plane 0 0 0 0 0 0", "normal"},
        {"region r cylinder w 0 0 1 0 1", "'w'"},
        {"region r cone x 0 0 1 2 0 1 open 4", "at most 3"},
        {"region r sphere 0 0 0 1 move 1 NULL NULL", "'1'"},
        {"region r plane 0 0 0 1 0 0\ncreate_box 1 r", "no bounds"},
        {CUBE "region u union 2 b c", "no region 'c'"},
        {CUBE "region u union 2000000000 b b", "announced"},
        {CUBE "region u union 2 b b\nregion b delete\nregion b union 2 u u", "no region 'b'"},
        {CUBE "group all delete", "'all'"},
        {CUBE "group g clear", "'g'"},
        {CUBE "group g subtract all", "missing"},
        {CUBE "group g dynamic all region b", "'dynamic'"},
        {CUBE "variable v equal 1\ngroup g variable v", "atom-style"},
        {CUBE "group g id 1\nfix f g nve\ngroup g delete", "fix f"},
        {CUBE "group g id 1\ndump d g atom 1 d.dump\ngroup g delete", "dump d"},
        {CUBE "change_box all xy final 1", "triclinic"},
        {CUBE "change_box all triclinic xy final 1 ortho", "'ortho'"},
        {CUBE "change_box all x final 2 1", "along x"},
        {CUBE "change_box all y volume", "must follow"},
        {CUBE "change_box all x scale 2 x volume", "other axes"},
        {CUBE "change_box all boundary f p p x final 0.5 3", "9 of 27 atoms are lost"},
        {SQUARE "change_box all boundary p p f", "two dimensions"},
        {SQUARE "displace_atoms all random 1 1 1 1", "two dimensions"},
        {SQUARE "velocity all ramp vz 0 1 x 0 1", "two dimensions"},
        {CUBE "displace_atoms all move 1e300 0 0", "boxes away"},
        {CUBE "displace_atoms all ramp x 0 1 y 2 2", "same coordinate"},
        {CUBE "velocity all create 1 1 bias yes", "'bias yes'"},
        {CUBE "delete_atoms overlap 1e9 all all", "spans more than"},
        {CUBE "delete_atoms random count 28 yes all NULL 1", "28 of 27"},
        {CUBE "delete_atoms random fraction 1.5 no all NULL 1", "at most 1"},
        {CUBE "create_atoms 1 box overlap 1", "'overlap'"},
        {CUBE "create_atoms 1 box subset 28 1", "27 sites"},
        {CUBE "variable v equal 1\ncreate_atoms 1 box var v set x v", "internal"},
        {CUBE "variable v atom id\nset type 1 type v_v", "atom type 3"},
        {"boundary f p p\n" CUBE "set type 1 image 1 0 0", "not periodic"},
        {DIMER "read_data dimer.data add merge", "already in use"},
        {DIMER "read_data dimer.data add append offset 1 0 0 0 0", "extra/atom/types"},
        {DIMER "group g id 2\ndelete_atoms group g\nreset_atoms id", "bond yes"},
        {DIMER "group g id 2\ndelete_atoms group g\nbond_style zero\nbond_coeff *\n"
               "pair_style zero 2\npair_coeff * *\nrun 0",
         "atom"},
    };
    write_dimer();
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(interpreter_run_fresh(refusals[i][0]), refusals[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_report_what_they_did),
        cmocka_unit_test(an_attached_column_follows_its_atoms_through_deletion_and_renumbering),
        cmocka_unit_test(compress_fills_gaps_from_the_end_and_condense_keeps_the_order),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
