/* A data file is read for each layout of its atoms' rows. What is accepted is written out, added to
 * itself, and run for no steps. */
#include "harness.h"

#include "base/memory.h"

static const char bonded[] = "atom_style full\nbond_style harmonic\nangle_style class2\n"
                             "dihedral_style fourier\nimproper_style cvff\n";
static const char *const preambles[] = {"atom_style atomic\n", "atom_style charge\n",
                                        "dimension 2\nboundary s f p\n", "atom_style molecular\n",
                                        bonded};

void fuzz(const char *text, const char *path) {
    (void)text;
    for (int k = 0; k < COUNT_OF(preambles); k++) {
        Script *script = harness_begin();
        if (harness_run(script, "%spair_style lj/cut 1\nread_data %s", preambles[k], path) ||
            harness_run(script, "clear\n%sread_data %s nocoeff", preambles[k], path))
            harness_run(script,
                        "write_data lost\n"
                        "read_data %s add append shift 0.1 0.1 0 nocoeff\n"
                        "pair_style none\n"
                        "mass * 1\n"
                        "run 0",
                        path);
        harness_end(script);
    }
}
