/* A ReaxFF force field is read with the low-gradient terms and without, and its first elements are
 * mixed and give forces to a few atoms. */
#include "harness.h"

static void try_force_field(const char *path, const char *has_low_gradient) {
    Script *script = harness_begin();
    bool has_box = harness_run(script,
                               "units real\n"
                               "atom_style charge\n"
                               "region cell block 0 30 0 30 0 30\n"
                               "create_box 2 cell\n"
                               "pair_style reaxff NULL lgvdw %s",
                               has_low_gradient);
    if (!has_box)
        error_fatal("%s", error_message());
    if (harness_run(script, "pair_coeff * * %s 1 2", path) ||
        harness_run(script, "pair_coeff * * %s X X", path))
        harness_run(script, "mass * 12\n"
                            "create_atoms 1 single 15.0 15.0 15.0\n"
                            "create_atoms 2 single 16.1 15.2 15.0\n"
                            "create_atoms 2 single 16.6 16.3 15.3\n"
                            "create_atoms 1 single 17.7 16.5 15.9\n"
                            "fix charges all qeq/reaxff 1 0 10 1e-6 reaxff maxiter 10\n"
                            "run 0");
    harness_end(script);
}

void fuzz(const char *text, const char *path) {
    (void)text;
    try_force_field(path, "no");
    try_force_field(path, "yes");
}
