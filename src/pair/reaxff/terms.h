/* The parts of the ReaxFF energy, in the order of `compute pair`. A part's slot in the tally is
 * PAIR_TERMS plus its number. */
#pragma once

enum {
    REAX_BOND,
    REAX_COORDINATION, /* over- and under- */
    REAX_LONE_PAIR,
    REAX_MOLECULE, /* always 0 */
    REAX_ANGLE,
    REAX_PENALTY,
    REAX_ANGLE_CONJUGATION,
    REAX_HBOND,
    REAX_TORSION,
    REAX_TORSION_CONJUGATION,
    REAX_VDW,
    REAX_COULOMB, /* with REAX_SELF it makes ENERGY_COULOMB; the others make ENERGY_VDW */
    REAX_FIELD,   /* always 0 */
    REAX_SELF,
    REAX_TERM_COUNT
};
