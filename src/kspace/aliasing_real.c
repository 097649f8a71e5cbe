/* Moving the mesh by half a spacing on each axis turns the sign of the nearest aliases (Hockney and
 * Eastwood's interlacing). So their force is half of what changes. */
#include "kspace/aliasing.h"

#include "kspace/solver.h"

/* In spacings. It is not 0, where the error on a lattice may vanish by symmetry until it is warm.
 */
static const double FIRST_SHIFT = 0.125;

static void solve_shifted(Solver *solver, SolverData *data, Atoms *atoms, double charge_unit,
                          ivec3 points, double shift) {
    const Frame *frame = array_read(&data->frame, HOST);
    const vec3 *position = array_read(&atoms->position, HOST);
    const double *charge = array_read(&atoms->charge, HOST);
    Charge *charges = array_overwrite(&data->charges, HOST);
#pragma omp parallel for schedule(static)
    for (int i = 0; i < atoms->count; i++) {
        vec3 r = vec3_sub(position[i], frame->origin);
        for (int axis = 0; axis < 3; axis++)
            charges[i].s[axis] =
                fraction_of(vec3_dot(frame->gradient[axis], r) + shift / points.at[axis]);
        charges[i].q = (scalar)(charge[i] / charge_unit);
    }
    array_reset(&data->slopes, atoms->count);
    solver->solve(solver, data, false);
}

static double square_difference(const Frame *frame, Array *first, Array *second) {
    const Triple *a = array_read(first, HOST), *b = array_read(second, HOST);
    double sum = 0;
    for (size_t i = 0; i < first->count; i++) {
        vec3 force = vec3_scale(a[i].x - b[i].x, frame->gradient[0]);
        force = vec3_add_scaled(force, a[i].y - b[i].y, frame->gradient[1]);
        force = vec3_add_scaled(force, a[i].z - b[i].z, frame->gradient[2]);
        sum += vec3_dot(force, force);
    }
    return sum * frame->energy_unit * frame->energy_unit;
}

double VARIANT(aliasing_measure)(const KspaceRun *run, const Reducer *reducer,
                                 const PppmChoice *choice) {
    Atoms *atoms = &run->system->atoms;
    KspaceRun on_host = *run;
    on_host.side = HOST;
    Solver *solver = VARIANT(pppm_new)(&on_host, choice, reducer->stretch);
    SolverData data = {.frame = ARRAY_OF(Frame, "kspace frame"),
                       .charges = ARRAY_OF(Charge, "kspace charges"),
                       .slopes = ARRAY_OF(Triple, "kspace forces")};
    Array first = data.slopes;
    array_reset(&data.frame, 1);
    array_reset(&data.charges, atoms->count);
    Frame *frame = array_overwrite(&data.frame, HOST);
    *frame = frame_of(system_box(run->system, HOST), reducer);

    solve_shifted(solver, &data, atoms, reducer->charge_unit, choice->points, FIRST_SHIFT);
    array_swap(&first, &data.slopes);
    solve_shifted(solver, &data, atoms, reducer->charge_unit, choice->points, FIRST_SHIFT + 0.5);
    double sum = square_difference(frame, &first, &data.slopes);
    comm_sum(run->comm, &sum, 1);

    solver->destroy(solver);
    array_release(&first);
    array_release(&data.frame);
    array_release(&data.charges);
    array_release(&data.slopes);
    return sqrt(sum / (double)atoms->total) / 2;
}
