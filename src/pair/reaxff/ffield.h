/* A ReaxFF force field file (ffield) in van Duin's layout, read but not yet mixed. */
#pragma once

#include "pair/pair.h"
#include "pair/reaxff/model.h"

/* The records have a member for each column of the file, in its order. */

typedef struct {
    double r_sigma, valence, mass, r_vdw, depth, gamma, r_pi, valence_electrons;
    double alpha, gamma_w, valence_angle, p_ovun5, unused_1, chi, eta, hbond_role;
    double r_pipi, p_lp2, unused_2, p_boc4, p_boc3, p_boc5, unused_3, unused_4;
    double p_ovun2, p_val3, unused_5, valence_boc, p_val5, r_core, e_core, a_core;
    double c_lg, r_lg;
} FfieldElement;

typedef struct {
    double de_sigma, de_pi, de_pipi, p_be1, p_bo5, v13cor, p_bo6, p_ovun1;
    double p_be2, p_bo3, p_bo4, unused, p_bo1, p_bo2, ovc;
} FfieldBond;

typedef struct {
    double depth, r_vdw, alpha, r_sigma, r_pi, r_pipi, c_lg;
} FfieldOffDiagonal;

typedef struct {
    double theta_00, p_val1, p_val2, p_coa1, p_val7, p_pen1, p_val4;
} FfieldAngle;

enum { ANY_ELEMENT = 0, MOST_ENTRY_ELEMENTS = 4 };

typedef struct {
    char name[ELEMENT_NAME_SIZE];      /* of an element */
    int elements[MOST_ENTRY_ELEMENTS]; /* from 1; only a torsion's ends may be ANY_ELEMENT */
    union {
        double
            values[sizeof(FfieldElement) / sizeof(double)]; /* a general parameter is the first */
        FfieldElement element;
        FfieldBond bond;
        FfieldOffDiagonal off_diagonal;
        FfieldAngle angle;
        ReaxTorsion torsion;
        ReaxHbond hbond;
    };
} FfieldEntry;

typedef struct {
    FfieldEntry *at;
    int count;
} FfieldSection;

typedef struct {
    bool has_lg; /* whether it has the fields of the low-gradient correction */
    FfieldSection general, elements, bonds, off_diagonals, angles, torsions, hbonds;
} Ffield;

/* `ffield` is to be released even if this fails. Collective. */
bool ffield_read(Ffield *ffield, const PairContext *context, const char *name, bool has_lg);
void ffield_release(Ffield *ffield);

/* Takes the name of an element, in any case, or its number, and gives its number from 1. */
bool ffield_find_element(const Ffield *ffield, const char *word, int *element);
