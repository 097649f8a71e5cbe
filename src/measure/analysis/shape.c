/* `compute com` and `compute gyration`. */
#include "base/memory.h"
#include "md/group_measures.h"
#include "measure/analysis/styles.h"

#include <string.h>

static GroupMeasures measures_of(const Compute *compute, Gauge *gauge, unsigned wanted) {
    AtomSet set = analysis_atoms(gauge, compute->group);
    return group_measure(&set, wanted);
}

static bool measure_centre(Compute *compute, Gauge *gauge, double *values) {
    GroupMeasures measures = measures_of(compute, gauge, MEASURE_CENTRE);
    memcpy(values, measures.centre.at, sizeof measures.centre.at);
    return true;
}

static bool measure_radius(Compute *compute, Gauge *gauge, double *value) {
    *value = measures_of(compute, gauge, MEASURE_SHAPE).gyration;
    return true;
}

static bool measure_tensor(Compute *compute, Gauge *gauge, double *values) {
    GroupMeasures measures = measures_of(compute, gauge, MEASURE_SHAPE);
    memcpy(values, measures.gyration_tensor, sizeof measures.gyration_tensor);
    return true;
}

bool compute_centre_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)group, (void)gauge;
    static const ComputeMethods methods = {.vector = measure_centre};
    *compute = NEW(Compute);
    **compute = (Compute){.methods = &methods, .vector_size = 3};
    return true;
}

bool compute_gyration_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)words, (void)group, (void)gauge;
    static const ComputeMethods methods = {.scalar = measure_radius, .vector = measure_tensor};
    *compute = NEW(Compute);
    **compute = (Compute){.methods = &methods, .vector_size = TENSOR_SIZE};
    return true;
}
