/* A ReaxFF force field as the terms need it: every parameter after mixing, indexed by atom type
 * from 0. The records hold no pointers, so a term may copy them to the device.
 *
 * Names follow Chenoweth, van Duin and Goddard, J. Phys. Chem. A 112, 1040 (2008), supporting
 * information. Energies are in kcal/mol and lengths in angstroms, unless a comment says eV. */
#pragma once

#include "base/portable.h"

/* Each comment gives the parameter's place in the file's general section. */
typedef struct {
    double p_boc1, p_boc2;                     /* 1, 2 */
    double p_trip1, p_trip2, p_trip3, p_trip4; /* 11, 8, 5, 4 */
    double k_c2;                               /* 6 */
    double p_lp1;                              /* 16 */
    double p_ovun3, p_ovun4;                   /* 33, 32 */
    double p_ovun6, p_ovun7, p_ovun8;          /* 7, 9, 10 */
    double p_val6, p_val8, p_val9, p_val10;    /* 15, 34, 17, 18 */
    double p_pen2, p_pen3, p_pen4;             /* 20, 21, 22 */
    double p_coa2, p_coa3, p_coa4;             /* 3, 39, 31 */
    double p_tor2, p_tor3, p_tor4;             /* 24, 25, 26 */
    double p_cot2;                             /* 28 */
    double p_vdw;                              /* 29 */
    double taper_start, taper_end;             /* 12, 13 */
    double least_bond_order;                   /* 30, over 100 */
    /* The form of the van der Waals energy. `has_lg` is set only with `has_wall`. */
    bool is_shielded, has_wall, has_lg;
} ReaxGlobals;

/* From the control file, whose keywords the comments give, and from `pair_style`. */
typedef struct {
    double bond_cutoff;          /* nbrhood_cutoff */
    double hbond_cutoff;         /* hbond_cutoff; 0 turns hydrogen bonds off */
    double angle_least_order;    /* thb_cutoff */
    double angle_least_product;  /* thb_cutoff_sq */
    double reported_least_order; /* bond_graph_cutoff */
    bool lone_atoms_have_energy; /* enobonds */
} ReaxControl;

typedef enum { HBOND_NONE, HBOND_HYDROGEN, HBOND_DONOR_ACCEPTOR } HbondRole;

enum { ELEMENT_NAME_SIZE = 8 };

typedef struct {
    char name[ELEMENT_NAME_SIZE]; /* as `pair_coeff` spells it */
    bool is_null;                 /* the type takes no part, and all its parameters are 0 */
    bool is_light;                /* mass <= 21, so its lone pairs correct over-coordination */
    bool is_in_torsion_axis;      /* some torsion has it as j or k */
    HbondRole hbond_role;
    double valence, valence_electrons;
    double valence_angle; /* the third field of the element's second line */
    double valence_boc;   /* the fourth of its fourth line; valence_angle if mass < 21 */
    double p_lp2, p_ovun2, p_ovun5, p_val3, p_val5;
    double chi, eta; /* eV, as in the file: the self energy is chi q + eta q^2 */
    double gamma;
} ReaxType;

typedef struct {
    /* The file has no bond entry for the two elements, and neither type is null. */
    bool is_missing;
    /* Whether that part of the bond order exists: both elements' own radii are above 0. All three
     * are false if a type is null or the entry is missing. */
    bool has_sigma, has_pi, has_pipi;
    bool corrects_overcoordination; /* ovc >= 0.001, so f1 applies */
    bool corrects_one_three;        /* v13cor >= 0.001, so f4 and f5 apply */
    bool has_triple_bond_term;      /* general parameter 38 is 2, or the pair is C and O by mass */
    bool has_c2_term;               /* k_c2 > 0.001 and both elements are named C */
    double r_sigma, r_pi, r_pipi;
    double p_bo1, p_bo2, p_bo3, p_bo4, p_bo5, p_bo6;
    double p_boc3, p_boc4, p_boc5;
    double de_sigma, de_pi, de_pipi, p_be1, p_be2;
    double p_ovun1;
} ReaxBond;

/* All 0 if a type is null. */
typedef struct {
    double depth, alpha, r_vdw; /* r_vdw is the distance of the minimum: twice the file's radius */
    double gamma_w;
    double r_core, e_core, a_core; /* the inner wall */
    double c_lg, r_lg;             /* r_lg is doubled and scaled by general parameter 36 */
    double coulomb_shield;         /* (gamma_i gamma_j)^-1.5, a length cubed */
} ReaxNonbonded;

typedef struct {
    double theta_00; /* degrees */
    double p_val1, p_val2, p_val4, p_val7, p_pen1, p_coa1;
} ReaxAngle;

/* The entries of a triple of types, whose energies add up. Those that count for nothing, with
 * |p_val1| <= 0.001, are left out. */
typedef struct {
    int first, count; /* in ReaxModel.angles */
} ReaxAngleRange;

typedef struct {
    double v1, v2, v3, p_tor1, p_cot1;
} ReaxTorsion;

typedef struct {
    double r0; /* <= 0 if the triple makes no hydrogen bond */
    double p_hb1, p_hb2, p_hb3;
} ReaxHbond;

enum { MOST_REAX_TYPES = 48, NO_TORSION = -1 };

typedef struct {
    ReaxGlobals globals;
    ReaxControl control;
    int type_count, angle_count, torsion_count;
    ReaxType *types;
    ReaxBond *bonds;              /* by pair, in both orders */
    ReaxNonbonded *nonbonded;     /* by pair, in both orders */
    ReaxAngleRange *angle_ranges; /* by triple, in both directions; the centre is in the middle */
    ReaxAngle *angles;
    int *torsion_of; /* by quadruple, in both directions: an index in `torsions`, or NO_TORSION */
    ReaxTorsion *torsions;
    ReaxHbond *hbonds; /* by triple: donor, hydrogen, acceptor */
} ReaxModel;

PHYSICS int reax_pair_index(int type_count, int i, int j) {
    return i * type_count + j;
}

PHYSICS int reax_triple_index(int type_count, int i, int j, int k) {
    return reax_pair_index(type_count, i, j) * type_count + k;
}

PHYSICS int reax_quadruple_index(int type_count, int i, int j, int k, int l) {
    return reax_triple_index(type_count, i, j, k) * type_count + l;
}
