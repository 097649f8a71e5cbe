#include "md/group_measures.h"

#include "md/group_measures_kernels.h"

enum { MEASURES_ABOUT_CENTRE = MEASURE_SHAPE | MEASURE_SPIN | MEASURE_TORQUE };

static const void *read_if(unsigned wanted, Array *array, Side side) {
    return wanted ? array_read(array, side) : NULL;
}

static void sum_over_ranks(const Comm *comm, Array *sums, int first, int count) {
    if (comm->size > 1)
        comm_sum(comm, (double *)array_modify(sums, HOST) + first, count);
}

void group_sum(const AtomSet *set, unsigned wanted, Array *sums) {
    Atoms *atoms = &set->system->atoms;
    Side side = set->side;
    GroupSumArgs arguments = {.atoms = atom_set_view(set),
                              .wants_centre = wanted & (MEASURE_CENTRE | MEASURES_ABOUT_CENTRE),
                              .charge = read_if(wanted & MEASURE_CHARGE, &atoms->charge, side),
                              .velocity =
                                  read_if(wanted & MEASURE_VELOCITY, &atoms->velocity, side),
                              .force = read_if(wanted & MEASURE_FORCE, &atoms->force, side)};
    array_reset(sums, GROUP_SUM_COUNT);
    sum_group_launch(side, atoms->count, &arguments, array_zero(sums, side));
    sum_over_ranks(set->comm, sums, 0, GROUP_SECOND_MOMENTS);
    if (!(wanted & MEASURES_ABOUT_CENTRE))
        return;

    double *slots = array_modify(sums, side);
    arguments.plain_sums = slots;
    arguments.velocity = read_if(wanted & MEASURE_SPIN, &atoms->velocity, side);
    arguments.force = read_if(wanted & MEASURE_TORQUE, &atoms->force, side);
    sum_group_about_centre_launch(side, atoms->count, &arguments, slots + GROUP_SECOND_MOMENTS);
    sum_over_ranks(set->comm, sums, GROUP_SECOND_MOMENTS, GROUP_CENTRED_SUM_COUNT);
}

GroupMeasures group_measure(const AtomSet *set, unsigned wanted) {
    Array array = ARRAY_OF(double, "group sums");
    group_sum(set, wanted, &array);
    const double *sums = array_read(&array, HOST);
    GroupMeasures measures = {.count = sums[GROUP_COUNT],
                              .mass = sums[GROUP_MASS],
                              .charge = sums[GROUP_CHARGE],
                              .centre = group_centre(sums),
                              .velocity = group_velocity(sums),
                              .force = sums_vector(sums, GROUP_FORCE),
                              .inertia = group_inertia(sums),
                              .angular_momentum = sums_vector(sums, GROUP_ANGULAR_MOMENTUM),
                              .angular_velocity = group_angular_velocity(sums),
                              .torque = sums_vector(sums, GROUP_TORQUE)};
    double *tensor = measures.gyration_tensor;
    for (int k = 0; k < TENSOR_SIZE; k++)
        tensor[k] = group_inverse_mass(sums) * sums[GROUP_SECOND_MOMENTS + k];
    measures.gyration = sqrt(tensor[XX] + tensor[YY] + tensor[ZZ]);
    array_release(&array);
    return measures;
}

Bounds group_bounds(const AtomSet *set) {
    double extremes[6];
    AtomView atoms = atom_set_view(set);
    bound_group_launch(set->side, set->system->atoms.count, &atoms, kernel_mailbox(set->side));
    kernel_collect(set->side, extremes, 6);
    comm_max(set->comm, extremes, 6);
    return (Bounds){vec3_scale(-1, sums_vector(extremes, 0)), sums_vector(extremes, 3)};
}

static StopGroupArgs stop_arguments(const AtomSet *set, Array *sums) {
    return (StopGroupArgs){.atoms = atom_set_view(set),
                           .sums = array_read(sums, set->side),
                           .velocity = array_modify(&set->system->atoms.velocity, set->side)};
}

void group_stop_drift(const AtomSet *set, Array *sums, ivec3 axes) {
    StopGroupArgs arguments = stop_arguments(set, sums);
    arguments.axes = axes;
    stop_group_drift_launch(set->side, set->system->atoms.count, &arguments);
}

void group_stop_spin(const AtomSet *set, Array *sums) {
    StopGroupArgs arguments = stop_arguments(set, sums);
    stop_group_spin_launch(set->side, set->system->atoms.count, &arguments);
}
