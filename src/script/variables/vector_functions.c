/* The functions of a global vector. */
#include "base/memory.h"
#include "script/variables/functions.h"

#define NO_SLOPE 1e20 /* of fewer than two points, as in LAMMPS */

enum { SUM, MINIMUM, MAXIMUM, AVERAGE, TRAPEZOID, SLOPE };
enum { ASCENDING, DESCENDING };

/* Of the least-squares line through points that are 1 apart. */
static double slope_of(const double *items, int count) {
    double n = count, covariance = 0;
    for (int k = 0; k < count; k++)
        covariance += (k - (n - 1) / 2) * (items[k] - items[0]);
    return count > 1 ? covariance / (n * (n * n - 1) / 12) : NO_SLOPE;
}

static double reduce_items(int which, const double *items, int count) {
    if (which == SLOPE)
        return slope_of(items, count);
    if (count == 0)
        return 0;
    double sum = 0, least = items[0], most = items[0];
    for (int k = 0; k < count; k++) {
        sum += items[k];
        least = fmin(least, items[k]);
        most = fmax(most, items[k]);
    }
    double results[] = {[SUM] = sum,
                        [MINIMUM] = least,
                        [MAXIMUM] = most,
                        [AVERAGE] = sum / count,
                        [TRAPEZOID] = sum - (items[0] + items[count - 1]) / 2};
    return results[which];
}

static bool reduce(const Call *call, Operand *value) {
    double *items = NULL;
    int count = 0;
    TRY(term_vector(call->script, words_peek(call->words), &items, &count));
    value->number = reduce_items(call->which, items, count);
    free(items);
    return true;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static int descending(const void *first, const void *second) {
    return -ascending(first, second);
}

static bool sort(const Call *call, Operand *value) {
    const char *name = words_peek(call->words);
    double *items = NULL;
    int count = 0;
    TRY(evaluation_check_shape(call->evaluation, SHAPE_VECTOR, call->name));
    TRY(term_vector(call->script, name, &items, &count));
    qsort(items, (size_t)count, sizeof *items, call->which == ASCENDING ? ascending : descending);
    bool ok = evaluation_load_vector(call->evaluation, name, items, count, value);
    free(items);
    return ok;
}

const WordFunction vector_functions[] = {{"sum", reduce, "VECTOR", SUM},
                                         {"min", reduce, "VECTOR", MINIMUM},
                                         {"max", reduce, "VECTOR", MAXIMUM},
                                         {"ave", reduce, "VECTOR", AVERAGE},
                                         {"trap", reduce, "VECTOR", TRAPEZOID},
                                         {"slope", reduce, "VECTOR", SLOPE},
                                         {"sort", sort, "VECTOR", ASCENDING},
                                         {"rsort", sort, "VECTOR", DESCENDING},
                                         {0}};
