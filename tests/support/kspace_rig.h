/* Runs the long-range term on a handful of charges. On several ranks the atoms are dealt out in
 * turn, so the same tests check the distributed mesh. */
#pragma once

#include "kspace/kspace.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_RIG_ATOMS = 512, RIG_LOG_SIZE = 2048 };

typedef struct {
    Box box;
    int count;
    vec3 position[MOST_RIG_ATOMS];
    double charge[MOST_RIG_ATOMS];
    const char *units;
    double cutoff;
    Side side, atom_side;
    Precision precision;
    /* If it is not 0, the term is set up in a box this many times as large, which then changes. */
    double first_scale;
} Charges;

typedef struct {
    vec3 force[MOST_RIG_ATOMS];
    double energy, virial[TENSOR_SIZE], g_ewald;
    int64_t copies; /* between the sides, in a step after the first */
    char log[RIG_LOG_SIZE];
} LongRangeResult;

/* A neutral set, in metal units, on the host and in double. */
Charges rig_random_charges(int count, vec3 lengths);
void rig_make_slab(Charges *charges);
/* Maps each point r of the box and the atoms to r + strain r.at[from] along the axis `to`. */
void rig_strain(Charges *charges, int to, int from, double strain);

/* `style` and `modify` are the arguments of the two commands. */
bool rig_try(const Charges *charges, const char *style, const char *modify,
             LongRangeResult *result);
LongRangeResult rig_run(const Charges *charges, const char *style, const char *modify);

void rig_assert_near(double value, double expected, double tolerance);
/* Asserts that forces, energy and virial each differ by at most this part of their size. */
void rig_assert_close(const Charges *charges, const LongRangeResult *result,
                      const LongRangeResult *reference, double tolerance);

/* Runs a group of tests between comm_start and comm_finish. */
int rig_start(void **state);
int rig_finish(void **state);
int rig_rank_count(void);
