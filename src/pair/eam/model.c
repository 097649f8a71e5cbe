#include "pair/eam/model.h"

#include "base/memory.h"

#include <string.h>

/* Hartree times Bohr radius in eV angstrom, as the funcfl format rounds them. */
static const double HARTREE_BOHR = 27.2 * 0.529;

bool functions_allocate(Functions *functions, int count) {
    if ((double)count * functions->points > MOST_EAM_VALUES)
        return FAIL("%d tables of %d values exceed the limit of %d values", count,
                    functions->points, MOST_EAM_VALUES);
    functions->count = count;
    functions->values = memory_zeroed((size_t)count * (size_t)functions->points, sizeof(double));
    return true;
}

double *functions_at(const Functions *functions, int index) {
    return functions->values + (size_t)index * (size_t)functions->points;
}

/* Per step, from the widest central difference that fits, of up to five points. */
static double slope_at(const double *y, int points, int k) {
    if (k == 0)
        return y[1] - y[0];
    if (k == points - 1)
        return y[k] - y[k - 1];
    if (k == 1 || k == points - 2)
        return (y[k + 1] - y[k - 1]) / 2;
    return (8 * (y[k + 1] - y[k - 1]) - (y[k + 2] - y[k - 2])) / 12;
}

/* Hermite's cubic with those slopes gives LAMMPS's energies and forces. */
void functions_piece(const Functions *functions, int index, int point, double cubic[4]) {
    const double *y = functions_at(functions, index);
    double slope = slope_at(y, functions->points, point);
    cubic[0] = y[point];
    cubic[1] = slope;
    cubic[2] = cubic[3] = 0;
    if (point == functions->points - 1)
        return;
    double rise = y[point + 1] - y[point], next_slope = slope_at(y, functions->points, point + 1);
    cubic[2] = 3 * rise - 2 * slope - next_slope;
    cubic[3] = slope + next_slope - 2 * rise;
}

/* Lagrange's cubic through the four nearest points of the first function; level past the end. */
static double resample(const Functions *from, double place) {
    double steps = fmin(place / from->step, from->points - 1), sum = 0;
    int first = int_clamp((int)steps - 1, 0, from->points - 4);
    for (int k = first; k < first + 4; k++) {
        double weight = 1;
        for (int other = first; other < first + 4; other++)
            weight *= other == k ? 1 : (steps - other) / (k - other);
        sum += weight * from->values[k];
    }
    return sum;
}

/* Raises the grid's step to that of a file, and returns how far the file's table goes. */
static double coarsen(Functions *grid, const Functions *file) {
    grid->step = fmax(grid->step, file->step);
    return (file->points - 1) * file->step;
}

/* The common grid has the longest step. As in LAMMPS, it ends one step short of the longest table.
 */
static bool lay_grids(EamModel *model, const EamModel *const *files, int count) {
    double farthest = 0;
    for (int e = 0; e < count; e++) {
        model->cutoff = fmax(model->cutoff, files[e]->cutoff);
        model->highest_density =
            fmax(model->highest_density, coarsen(&model->embedding, &files[e]->embedding));
        farthest = fmax(farthest, coarsen(&model->density, &files[e]->density));
    }
    model->embedding.points = (int)lround(model->highest_density / model->embedding.step);
    model->density.points = (int)lround(farthest / model->density.step);
    model->pair = model->density;
    return functions_allocate(&model->embedding, count) &&
           functions_allocate(&model->density, count) &&
           functions_allocate(&model->pair, count * (count + 1) / 2);
}

static void fill(Functions *functions, int index, const Functions *from) {
    double *values = functions_at(functions, index);
    for (int k = 0; k < functions->points; k++)
        values[k] = resample(from, k * functions->step);
}

bool eam_model_mix(EamModel *model, const EamModel *const *files, int count) {
    *model = (EamModel){.element_count = count};
    TRY(lay_grids(model, files, count));
    for (int i = 0, pair = 0; i < count; i++) {
        fill(&model->embedding, i, &files[i]->embedding);
        fill(&model->density, i, &files[i]->density);
        for (int j = 0; j <= i; j++, pair++) {
            fill(&model->pair, pair, &files[i]->pair);
            double *values = functions_at(&model->pair, pair);
            for (int k = 0; k < model->pair.points; k++)
                values[k] *= HARTREE_BOHR * resample(&files[j]->pair, k * model->pair.step);
        }
    }
    return true;
}

static void copy_function(Functions *to, int index, const Functions *from, int from_index) {
    memcpy(functions_at(to, index), functions_at(from, from_index),
           (size_t)from->points * sizeof(double));
}

static int density_index(const EamModel *model, int from, int to) {
    return model->density.count > model->element_count ? from * model->element_count + to : from;
}

static int pair_index(int i, int j) {
    int high = int_max(i, j);
    return high * (high + 1) / 2 + int_min(i, j);
}

static Functions grid_of(const Functions *functions) {
    return (Functions){.points = functions->points, .step = functions->step};
}

bool eam_model_select(EamModel *model, const EamModel *whole, const int *originals, int count) {
    *model = (EamModel){.element_count = count,
                        .cutoff = whole->cutoff,
                        .highest_density = whole->highest_density,
                        .embedding = grid_of(&whole->embedding),
                        .density = grid_of(&whole->density),
                        .pair = grid_of(&whole->pair)};
    TRY(functions_allocate(&model->embedding, count) &&
        functions_allocate(&model->density, count * count) &&
        functions_allocate(&model->pair, count * (count + 1) / 2));
    for (int k = 0; k < count; k++)
        copy_function(&model->embedding, k, &whole->embedding, originals[k]);
    return true;
}

void eam_model_couple(EamModel *model, const EamModel *whole, const int *originals, int i, int j) {
    int a = originals[i], b = originals[j];
    copy_function(&model->density, density_index(model, i, j), &whole->density,
                  density_index(whole, a, b));
    copy_function(&model->density, density_index(model, j, i), &whole->density,
                  density_index(whole, b, a));
    copy_function(&model->pair, pair_index(i, j), &whole->pair, pair_index(a, b));
}

void eam_model_release(EamModel *model) {
    for (int e = 0; model->names && e < model->element_count; e++)
        free(model->names[e]);
    free(model->names);
    free(model->masses);
    free(model->embedding.values);
    free(model->density.values);
    free(model->pair.values);
    *model = (EamModel){0};
}
