/* The force term of the bonds, angles, dihedrals and impropers. It runs on the atoms' side, and in
 * double whatever the precision. */
#pragma once

#include "bonded/bonded.h"
#include "comm/locator.h"
#include "pair/pair.h"
#include "system/force_term.h"

/* All of it is borrowed for as long as the term lives. */
typedef struct {
    System *system;
    const Comm *comm;
    Log *setup_log, *log; /* for warnings about the script, and about the run */
    const Pair *pair;     /* may be NULL */
    Locator *locator;     /* may be NULL if the system has no terms */
    Array *ties;          /* bonded/ties.h; may be NULL */
} BondedRun;

/* Checks the coefficients, and appends the term unless it would have no forces. */
bool bonded_add_term(const Bonded *bonded, const BondedRun *run, ForceTerms *terms);
