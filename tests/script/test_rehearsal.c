#include "base/text.h"
#include "script/rehearsal.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* So a script's own lines count from 2. */
#define GAS "include gas\n"
static const char gas[] = "region cell block 0 9 0 9 0 9\ncreate_box 2 cell\nmass * 1\n"
                          "create_atoms 1 single 1 1 1\ncreate_atoms 2 single 3 1 1\n"
                          "pair_style lj/cut 2.5\npair_coeff * * 1 1\nfix move all nve\nrun 0\n";

static void rehearse(RehearsalKind kind, Findings *findings) {
    Interpreter *interpreter = interpreter_new();
    rehearsal_run(&interpreter->script, "in", kind, findings);
    interpreter_free(interpreter);
}

/* One line for each finding, which begins with ! if it is certain and else with ?. Free it. */
static char *check(const char *script) {
    write_file("gas", gas);
    write_file("in", script);
    Findings findings = {0};
    rehearse(REHEARSAL_FOLLOW, &findings);
    rehearse(REHEARSAL_SURVEY, &findings);
    Text list = {0};
    text_append_all(&list, "");
    for (int k = 0; k < findings.count; k++) {
        text_append_all(&list, findings.at[k].is_certain ? "!" : "?");
        text_append_all(&list, findings.at[k].message);
        text_append_all(&list, "\n");
    }
    findings_release(&findings);
    return list.chars;
}

static void assert_finds(const char *script, const char *phrase) {
    char *list = check(script);
    if (!strstr(list, phrase))
        fail_msg("'%s' is not in: %s", phrase, list);
    free(list);
}

/* The script is then run, to show that it does run. */
static void assert_accepts(const char *script) {
    char *list = check(script);
    if (strchr(list, '!'))
        fail_msg("%s", list);
    free(list);
    if (!interpreter_run_fresh(script))
        fail_msg("%s", error_message());
}

TEST(unknown_words_are_found_after_a_run) {
    assert_finds(GAS "run 1000000000\nwrite_dta x",
                 "!in:3: unknown command 'write_dta'; did you mean 'write_data'?");
    assert_finds(GAS "minimize 0 0 9 9\npair_style lj/cutt 2", "!in:3: unknown pair style");
    assert_finds(GAS "fix t all nvt temp 1 1 $(100*dt) drgo 1", "keyword 'drgo'");
    assert_finds(GAS "dump d all atom 1 x\ndump_modify d srot id", "!in:3: unknown dump_modify");
    assert_finds(GAS "thermo_style custom tmep", "keyword 'tmep'; did you mean 'temp'?");
    assert_finds(GAS "velocity al set 0 0 0", "!in:2: unknown group 'al'");
    assert_finds(GAS "print ${nothing}", "!in:2: variable 'nothing' is not defined");
    assert_finds(GAS "run 1e3x", "!in:2: the number of steps must be a whole number");
    assert_finds(GAS "run", "!in:2: missing the number of steps");
}

TEST(wrong_ids_and_a_missing_clear_are_found) {
    assert_finds(GAS "unfix mvoe", "!in:2: there is no fix with the ID 'mvoe'");
    assert_finds(GAS "thermo_style custom step c_no",
                 "!in:2: there is no compute with the ID 'no'");
    assert_finds(GAS "group g region no", "!in:2: there is no region 'no'");
    assert_finds(GAS "variable i loop 2\nlabel top\ndump d all atom 9 d$i\nrun 9\nnext i\n"
                     "jump SELF top",
                 "!in:4: there is already a dump with the ID 'd'");
    assert_finds(GAS "units real", "!in:2: units must come before");
}

TEST(ids_that_depend_on_the_run_are_not_taken_for_mistakes) {
    assert_accepts(GAS "if $(atoms)==0 then 'unfix move' 'region cell delete'\nunfix move\n"
                       "group g region cell");
    assert_accepts(GAS "if $(atoms)==0 then 'compute t all temp'\ncompute t all temp");
    assert_accepts(GAS "region r$(atoms) block 0 1 0 1 0 1\ngroup g region r2");
    assert_accepts(GAS "compute t2 all temp\nuncompute t$(atoms)\ncompute t2 all temp");
    assert_accepts(GAS "region r block 1.5 $(atoms) 0 1 0 1\ngroup g region r");
    assert_accepts(GAS "fix t all temp/rescale 1 1 1 1 1\nif $(atoms)==0 then 'unfix t'\n"
                       "thermo_modify temp t_temp");
}

TEST(mistakes_in_formulas_are_found) {
    assert_finds(GAS "print '$(pe/atom)'", "!in:2: in $(pe/atom): unknown name 'atom'");
    assert_finds(GAS "print $(pe*v_no)", "!in:2: in $(pe*v_no): variable 'no' is not defined");
    assert_finds(GAS "print $(pe+c_no[1])", "!in:2: in $(pe+c_no[1]): there is no compute");
    assert_finds(GAS "variable a equal pe+*2\nprint $a", "!in:3: in variable 'a': expected a");
    assert_finds(GAS "variable a atom x*sqr(y)", "?in:2: where variable 'a' is used: unknown func");
    assert_accepts(GAS "variable a equal no+v_no\nprint $(ternary(atoms>0,1,no+v_no))");
    assert_accepts(GAS "variable a equal c_t+x[1]\ncompute t all temp\nrun 0\nprint $a");
    char *list = check(GAS "variable v vector [1,2]\nvariable a equal v_later*$(pe)+sum(c_later)");
    assert_string_equal(list, "");
    free(list);
}

TEST(missing_files_and_folders_are_found) {
    assert_finds(GAS "include nowhere", "!in:2: cannot open script 'nowhere'");
    assert_finds(GAS "jump nowhere", "!in:2: cannot open script 'nowhere'");
    assert_finds(GAS "jump SELF nowhere", "!in:2: 'in' has no 'label nowhere'");
    assert_finds(GAS "molecule m nowhere", "!in:2: cannot open molecule file");
    assert_finds(GAS "pair_style eam\npair_coeff * * nowhere", "!in:3: cannot open EAM");
    assert_finds(GAS "write_data a\nclear\nread_data nowhere", "!in:4: cannot open data file");
    assert_finds(GAS "write_restart a.*\nclear\nread_restart b.*", "!in:4: no restart file");
    assert_finds(GAS "clear\nread_restart b", "!in:3: restart file 'b': cannot open");
    assert_finds(GAS "shell mkdir shot\nwrite_data shots/a", "!in:3: cannot write 'shots/a'");
    assert_finds(GAS "print a file no/a", "!in:2: cannot write 'no/a'");
    assert_finds(GAS "fix a all ave/time 1 1 1 c_thermo_temp file no/a", "!in:2: cannot write");
    assert_finds(GAS "restart 10 no/a", "!in:2: cannot write 'no/a'");
}

TEST(known_variables_and_loops_are_followed) {
    write_file("part1", "run 1");
    write_file("part2", "\nrnu 1");
    assert_finds(GAS "variable i loop 3\nlabel top\ninclude part$i\nnext i\njump SELF top",
                 "!part2:2: unknown command 'rnu'");
    assert_finds(GAS "variable i loop 50\nlabel top\nrun 9\nnext i\njump SELF top\ntypo", "!in:7");
    assert_finds("variable a index 2\nvariable b equal 2*v_a\nif '$b == 4' then typo", "!in:3");
}

TEST(all_unsupported_features_are_listed_and_branches_are_marked) {
    char *list = check("atom_style sphere\nread_data nowhere\npair_style gran/hooke 1 1\n"
                       "pair_coeff * *\nfix a some msst z 1\nif 0 then 'compute c all sna/atom'\n"
                       "quit\nneb 1");
    const char *expected[] = {"!in:1: unknown atom",    "!in:2: cannot open",
                              "!in:3: unknown pair",    "!in:5: unknown fix",
                              "?in:6: unknown compute", "?in:8: unknown"};
    char *rest = list;
    for (size_t k = 0; k < sizeof expected / sizeof *expected; k++)
        assert_memory_equal(strsep(&rest, "\n"), expected[k], strlen(expected[k]));
    assert_string_equal(rest, "");
    free(list);
}

TEST(what_is_never_reached_is_not_refused) {
    assert_accepts(GAS "quit\ntypo 'unclosed");
    assert_accepts(GAS "jump SELF end\ntypo\nlabel end");
    assert_accepts(GAS "if '$(atoms) == 0' then typo 'include nowhere' 'print a file no/a'");
    assert_accepts(GAS "if '$(atoms) == 2' then quit\ntypo");
    assert_accepts(GAS "variable n equal $(count(all))\nif '$n == 2' then 'jump SELF end'\ntypo\n"
                       "label end");
    assert_accepts(GAS "variable n string '$(atoms)'\nif '$(v_n) == 2' then quit\ntypo");
    assert_accepts(GAS "run 10\nif '$(stride(0,99,10)) == 10' then typo");
    assert_accepts(GAS "run 1 every 1 quit\ntypo");
    assert_accepts(GAS "variable c index a\nif $(atoms)==2 then 'variable c delete' "
                       "'variable c index quit'\n$c\ntypo");
}

TEST(what_a_branch_may_change_is_not_relied_on) {
    assert_accepts(GAS "if $(atoms)==0 then 'pair_style zero 2'\npair_coeff 1 1 1 1 2.5");
    assert_accepts(GAS "if $(atoms)==2 then 'dump d all atom 1 x' else 'dump d all xyz 1 x'\n"
                       "dump_modify d scale no");
    assert_accepts(GAS "if $(atoms)==2 then 'variable t index \"1 1\"' else 'variable t index 1'\n"
                       "fix t all nvt temp $t 1 drag 1");
    assert_accepts(GAS "group g type 1\nif $(atoms)==0 then 'group g delete'\nfix a g nve");
    assert_accepts(GAS "region two union $(atoms) cell cell\nrestart $(atoms-2)");
}

TEST(files_that_the_script_makes_are_judged_when_reached) {
    write_file("stale", "typo");
    assert_accepts(GAS "print 'run 0' file ./stale\ninclude stale");
    assert_accepts(GAS "shell mkdir deep/down\nwrite_data deep/down/a\nclear\n"
                       "pair_style lj/cut 2.5\nread_data deep/down/a");
    assert_accepts(GAS "shell 'echo run 0 > made'\ninclude made");
    assert_accepts(GAS "group g type 1\nrestart 1 state\nrun 1\nclear\nread_restart state.1\n"
                       "pair_coeff 1 1 1 1\ndump d g xyz 1 x\ndump_modify d element C H sort id");
    assert_accepts(GAS "write_restart at$(atoms).*\nclear\nread_restart at2.*");
}

TEST(labels_in_a_data_file_are_not_taken_for_mistakes) {
    assert_true(interpreter_run_fresh(GAS "labelmap atom 1 C 2 H\nwrite_data labelled nocoeff"));
    assert_accepts("read_data labelled\nmass C 12\ngroup g type C H\npair_style lj/cut 2\n"
                   "pair_coeff C H 1 1\nset type C type H");
}

TEST(nothing_is_written_run_or_used_up) {
    struct stat status;
    write_file("kept", "text");
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    free(check(GAS "log kept\nprint a file kept\nwrite_data kept\nwrite_restart kept\n"
                   "write_dump all atom kept\nwrite_dump all h5md kept position\n"
                   "write_dump all image new.png type type\nfix p all print 1 a file kept\n"
                   "variable f file pipe\nmolecule m pipe\nshell rm kept\nshell touch new.png\n"
                   "include pipe"));
    assert_int_equal(stat("kept", &status), 0);
    assert_int_equal(status.st_size, strlen("text"));
    assert_int_not_equal(access("new.png", F_OK), 0);
}

TEST(huge_systems_and_endless_loops_cost_little) {
    assert_finds("lattice fcc 1\nregion r block 0 900 0 900 0 900\ncreate_box 1 r\n"
                 "create_atoms 1 box\nreplicate 9 9 9\ntypo",
                 "!in:6");
    assert_finds("label top\njump SELF top\ntypo", "?in:3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_words_are_found_after_a_run),
        cmocka_unit_test(wrong_ids_and_a_missing_clear_are_found),
        cmocka_unit_test(ids_that_depend_on_the_run_are_not_taken_for_mistakes),
        cmocka_unit_test(mistakes_in_formulas_are_found),
        cmocka_unit_test(missing_files_and_folders_are_found),
        cmocka_unit_test(known_variables_and_loops_are_followed),
        cmocka_unit_test(all_unsupported_features_are_listed_and_branches_are_marked),
        cmocka_unit_test(what_is_never_reached_is_not_refused),
        cmocka_unit_test(what_a_branch_may_change_is_not_relied_on),
        cmocka_unit_test(files_that_the_script_makes_are_judged_when_reached),
        cmocka_unit_test(labels_in_a_data_file_are_not_taken_for_mistakes),
        cmocka_unit_test(nothing_is_written_run_or_used_up),
        cmocka_unit_test(huge_systems_and_endless_loops_cost_little),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
