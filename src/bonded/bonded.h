/* The script's bond, angle, dihedral and improper styles, and their coefficients. */
#pragma once

#include "base/text.h"
#include "base/words.h"
#include "system/system.h"
#include "system/topology.h"

#include <stdio.h>

typedef struct Bonded Bonded;

/* With the style `none` for each kind. */
Bonded *bonded_new(void);
void bonded_free(Bonded *bonded);

/* Takes the words of `bond_style` and its like, with the style's name first. As in LAMMPS, it
 * forgets the kind's coefficients. */
bool bonded_set_style(Bonded *bonded, TermKind kind, Words *words);
/* Takes the words of `bond_coeff` and its like, with the types first. */
bool bonded_set_coefficients(Bonded *bonded, System *system, TermKind kind, Words *words);
/* Appends the commands that would make these styles again: one a line, with tabs between the words.
 */
void bonded_recite(const Bonded *bonded, Text *commands);
/* The name of every style of a kind, by a number from 0; NULL after the last. */
const char *bonded_style_listed(TermKind kind, int number);
/* "none" if there is no style. */
const char *bonded_style_name(const Bonded *bonded, TermKind kind);

/* A bond type's equilibrium length, or an angle type's equilibrium angle in radians. Fails, and
 * names the type, if it has none. */
bool bonded_equilibrium(const Bonded *bonded, TermKind kind, int type, double *value);

/* The sections of a data file that hold coefficients, in the order in which they are written. */
typedef struct {
    const char *name; /* such as "Bond Coeffs" or "BondBond Coeffs" */
    TermKind kind;
    const char *keyword; /* of a cross term, in a script; NULL for the kind's main section */
} BondedSection;

enum { BONDED_SECTION_COUNT = 12 };
extern const BondedSection bonded_sections[BONDED_SECTION_COUNT];

/* Takes one row of a section, with the type first. */
bool bonded_read_row(Bonded *bonded, System *system, const BondedSection *section, Words *words);
/* Whether the style has this section, and every type its coefficients. */
bool bonded_can_print(const Bonded *bonded, const System *system, const BondedSection *section);
/* Prints a type's coefficients as the section takes them, each after a space. */
void bonded_print_row(const Bonded *bonded, const BondedSection *section, int type, FILE *file);
