/* A molecule file is read with offsets and without, and copies of it are put into a box. */
#include "harness.h"

void fuzz(const char *text, const char *path) {
    (void)text;
    Script *script = harness_begin();
    harness_run(script, "molecule early %s offset 1 2 3 4 5 scale 2", path);
    harness_run(script,
                "atom_style full\n"
                "region cell block 0 30 0 30 0 30\n"
                "create_box 4 cell bond/types 4 angle/types 4 dihedral/types 4 improper/types 4\n"
                "labelmap atom 1 O 2 H 3 C\n"
                "labelmap bond 1 O-H\n"
                "mass * 1\n"
                "molecule late %s\n"
                "create_atoms 0 single 1 2 3 mol late 1\n"
                "create_atoms 0 random 2 1 NULL mol late 2 overlap 0.5\n"
                "write_data lost",
                path);
    harness_end(script);
}
