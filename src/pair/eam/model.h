/* An embedded-atom potential (Daw and Baskes, Phys. Rev. B 29, 6443, 1984) as tables:
 *
 *     E = sum_i F_i(rho_i) + sum_{i<j} phi_ij(r_ij),   rho_i = sum_j rho_ji(r_ij). */
#pragma once

#include "pair/pair.h"

enum { NO_ELEMENT = -1, MOST_EAM_ELEMENTS = 64 };
/* Of all the functions of one kind. Loops index them with floats, which count exactly up to 2^24.
 */
enum { MOST_EAM_VALUES = 1 << 24 };
/* What the interpolation needs, even after a funcfl table has lost its last value. */
enum { FEWEST_EAM_POINTS = 5 };

/* Functions that are tabulated at 0, step, 2 step and so on. */
typedef struct {
    int count, points;
    double step;
    double *values; /* one function after another */
} Functions;

typedef struct {
    int element_count;
    char **names; /* NULL for a funcfl file, whose element has none */
    double *masses;
    double cutoff;
    double highest_density; /* beyond which F goes on as a straight line */
    Functions embedding;    /* F, by element */
    /* rho, by the element that it comes from, and in a Finnis-Sinclair model then by the element
     * that it goes to. */
    Functions density;
    /* r phi, for the elements i >= j at i (i + 1) / 2 + j. A funcfl file has its effective charge
     * here. */
    Functions pair;
} EamModel;

typedef enum { EAM_FUNCFL, EAM_SETFL, EAM_FINNIS_SINCLAIR } EamFormat;

/* The caller releases the model, even if this fails. Collective. */
bool eam_model_read(EamModel *model, const PairContext *context, EamFormat format,
                    const char *name);
/* Makes one model from funcfl files, in which element k is that of files[k]. */
bool eam_model_mix(EamModel *model, const EamModel *const *files, int count);
/* Makes a Finnis-Sinclair model whose element k is originals[k] of `whole`, and whose elements do
 * not interact yet. The caller releases it, even if this fails. */
bool eam_model_select(EamModel *model, const EamModel *whole, const int *originals, int count);
/* Makes its elements i and j interact as their originals do. */
void eam_model_couple(EamModel *model, const EamModel *whole, const int *originals, int i, int j);
void eam_model_release(EamModel *model);

/* Makes room for the values. Fails if there are too many. */
bool functions_allocate(Functions *functions, int count);
double *functions_at(const Functions *functions, int index);

/* The cubic in t that a function is from `point` on, where t counts steps. The last point's is a
 * straight line. */
void functions_piece(const Functions *functions, int index, int point, double cubic[4]);
