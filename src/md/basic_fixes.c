#include "md/fix_styles.h"

static const char qeq_usage[] = "EVERY LOW HIGH TOLERANCE reaxff|FILE [maxiter N] [nowarn]";
static const char constraint_usage[] =
    "TOLERANCE ITERATIONS EVERY (b|a|t|m VALUE...)... [kbond K] [mol TEMPLATE]";

const FixStyle basic_fixes[] = {
    {"nve", fix_nve_new, "", "Moves atoms by velocity Verlet."},
    {"enforce2d", fix_enforce2d_new, "", "Removes velocities and forces along z."},
    {"qeq/reaxff", fix_qeq_new, qeq_usage, "Equilibrates the charges for ReaxFF."},
    {"qeq/reax", fix_qeq_new, qeq_usage, "The old name of qeq/reaxff."},
    {"shake", fix_shake_new, constraint_usage, "Holds bond lengths and angles fixed."},
    {"rattle", fix_rattle_new, constraint_usage, "As shake, and corrects the velocities too."},
    {0}};
