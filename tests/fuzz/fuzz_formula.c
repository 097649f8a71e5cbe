/* A formula is taken as a condition, and as a variable of each shape, on a few atoms. */
#include "harness.h"

#include "base/memory.h"
#include "script/variables.h"

static const char atoms[] = "atom_style full\n"
                            "lattice fcc 0.3\n"
                            "region cell block 0 1 0 1 0 1\n"
                            "create_box 2 cell\n"
                            "create_atoms 1 box basis 2 2\n"
                            "labelmap atom 1 C\n"
                            "mass * 1\n"
                            "velocity all create 1 1\n"
                            "group some type 1\n"
                            "group none empty\n"
                            "pair_style lj/cut 1.5\n"
                            "pair_coeff * * 1 1\n"
                            "compute energy all pe/atom\n"
                            "compute stress all stress/atom NULL\n"
                            "compute pairs all rdf 4\n"
                            "fix pull all addforce 1 0 0\n"
                            "fix mean all ave/time 1 1 1 c_pairs[*] mode vector\n"
                            "dump all all custom 1 none c_energy c_stress[1]\n"
                            "thermo_style custom pe press\n"
                            "run 0";
static const char variables[] = "variable word string text\n"
                                "variable count loop 3\n"
                                "variable number equal 2*v_count\n"
                                "variable list vector [1,2,3]\n"
                                "variable each atom x+v_number";

static bool define(Script *script, const char *style, const char *formula) {
    char *word[] = {"fuzzed", (char *)style, (char *)formula};
    return variables_define(script, &(Words){word, COUNT_OF(word), 0});
}

static void evaluate(Script *script, const char *formula) {
    static const char *const uses[][2] = {{"equal", "print ${fuzzed}"},
                                          {"vector", "print ${fuzzed}"},
                                          {"atom", "print $(v_fuzzed[1])"}};
    bool holds = false;
    variables_test_condition(script, formula, &holds);
    variables_formula_demand(script, formula);
    for (int k = 0; k < COUNT_OF(uses); k++) {
        if (define(script, uses[k][0], formula))
            script_run_command(script, uses[k][1]);
        script_run_command(script, "variable fuzzed delete");
    }
}

/* The atoms are made once, since no formula changes them. */
void fuzz(const char *text, const char *path) {
    (void)path;
    static Script *script;
    if (!script && !harness_run(script = harness_begin(), "%s", atoms))
        error_fatal("%s", error_message());
    variables_free(script->variables);
    script->variables = variables_new();
    harness_run(script, "%s", variables);
    evaluate(script, text);
}
