/* The lists of bonded styles: the name in a script, the potential, and its coefficients. */
#pragma once

#include "bonded/angle/charmm.h"
#include "bonded/angle/class2.h"
#include "bonded/angle/cosine.h"
#include "bonded/angle/cosine_squared.h"
#include "bonded/angle/harmonic.h"
#include "bonded/bond/class2.h"
#include "bonded/bond/fene.h"
#include "bonded/bond/harmonic.h"
#include "bonded/bond/morse.h"
#include "bonded/dihedral/charmm.h"
#include "bonded/dihedral/class2.h"
#include "bonded/dihedral/fourier.h"
#include "bonded/dihedral/harmonic.h"
#include "bonded/dihedral/multi_harmonic.h"
#include "bonded/dihedral/opls.h"
#include "bonded/improper/class2.h"
#include "bonded/improper/cvff.h"
#include "bonded/improper/harmonic.h"

#define BOND_STYLES(STYLE)                                                                         \
    STYLE("harmonic", bond_harmonic, BondHarmonic)                                                 \
    STYLE("fene", bond_fene, BondFene)                                                             \
    STYLE("morse", bond_morse, BondMorse)                                                          \
    STYLE("class2", bond_class2, BondClass2)

#define ANGLE_STYLES(STYLE)                                                                        \
    STYLE("harmonic", angle_harmonic, AngleHarmonic)                                               \
    STYLE("charmm", angle_charmm, AngleCharmm)                                                     \
    STYLE("cosine", angle_cosine, AngleCosine)                                                     \
    STYLE("cosine/squared", angle_cosine_squared, AngleCosineSquared)                              \
    STYLE("class2", angle_class2, AngleClass2)

#define DIHEDRAL_STYLES(STYLE)                                                                     \
    STYLE("opls", dihedral_opls, DihedralOpls)                                                     \
    STYLE("charmm", dihedral_charmm, DihedralCharmm)                                               \
    STYLE("charmmfsw", dihedral_charmmfsw, DihedralCharmm)                                         \
    STYLE("harmonic", dihedral_harmonic, DihedralHarmonic)                                         \
    STYLE("fourier", dihedral_fourier, DihedralFourier)                                            \
    STYLE("multi/harmonic", dihedral_multi_harmonic, DihedralMultiHarmonic)                        \
    STYLE("class2", dihedral_class2, DihedralClass2)

#define IMPROPER_STYLES(STYLE)                                                                     \
    STYLE("harmonic", improper_harmonic, ImproperHarmonic)                                         \
    STYLE("cvff", improper_cvff, ImproperCvff)                                                     \
    STYLE("class2", improper_class2, ImproperClass2)

#define BONDED_STYLES(STYLE)                                                                       \
    BOND_STYLES(STYLE) ANGLE_STYLES(STYLE) DIHEDRAL_STYLES(STYLE) IMPROPER_STYLES(STYLE)

#define ENUMERATE(name, potential, Coefficients) FORM_##potential,
typedef enum { NO_FORM, BONDED_STYLES(ENUMERATE) } BondedForm;
#undef ENUMERATE

/* What a kernel looks up for a type. Each type names its own form, so `hybrid` needs no more. */
typedef struct {
    BondedForm form;
    bool shifts_one_four;
    double one_four_weight;
#define MEMBER(name, potential, Coefficients) Coefficients potential;
    union {
        BONDED_STYLES(MEMBER)
    } as;
#undef MEMBER
} TypeRow;
