/* The kernels come first, since they set the precision. */
#include "kspace/ewald_kernels.h"

#include "base/memory.h"
#include "kspace/ewald.h"

/* Chunks of atoms keep their phases in cache, and give a GPU more items. */
enum { ATOMS_PER_CHUNK = 256, MOST_CHUNKS = 64, MOST_PARTS = 1 << 22 };
/* So that rounding does not decide about a wave vector right on the sphere. */
static const double SPHERE_MARGIN = 1.00001;

typedef struct {
    Solver solver;
    KspaceRun run;
    Problem problem;
    ivec3 given_kmax;
    EwaldChoice choice;
    Array waves, phases, parts, factors;
} Ewald;

static int largest(ivec3 v) {
    return int_max(v.x, int_max(v.y, v.z));
}

static int least_kmax(const Problem *problem, double g, int axis) {
    int kmax = 1;
    while (kmax < MOST_WAVE_VECTORS &&
           estimate_ewald_axis(problem, g, axis, kmax) > problem->accuracy)
        kmax++;
    return kmax;
}

/* As in LAMMPS, a wave along one edge alone may have as many cycles as the largest kmax. */
static bool is_within_kmax(ivec3 wave, ivec3 kmax) {
    return (wave.x != 0) + (wave.y != 0) + (wave.z != 0) == 1 ||
           (wave.x <= kmax.x && abs(wave.y) <= kmax.y && abs(wave.z) <= kmax.z);
}

/* Lists one of each pair of opposite wave vectors within `limit` and kmax, and within a sphere that
 * has a radius of `radius` cycles per length. */
static void list_waves(Ewald *self, ivec3 limit, double radius) {
    Reducer reducer = {.g_ewald = self->choice.g_ewald, .stretch = self->problem.stretch};
    Frame frame = frame_of(&self->problem.box, &reducer);
    array_reset(&self->waves, (size_t)(limit.x + 1) * (2 * limit.y + 1) * (2 * limit.z + 1));
    ivec3 *waves = array_overwrite(&self->waves, HOST);
    int count = 0;
    for (int x = 0; x <= limit.x; x++)
        for (int y = x ? -limit.y : 0; y <= limit.y; y++)
            for (int z = x || y ? -limit.z : 1; z <= limit.z; z++) {
                vec3 k = vec3_add_scaled(vec3_scale(x, frame.gradient[0]), y, frame.gradient[1]);
                k = vec3_add_scaled(k, z, frame.gradient[2]);
                if (vec3_dot(k, k) <= radius * radius * SPHERE_MARGIN &&
                    is_within_kmax(ivec3_of(x, y, z), self->choice.kmax))
                    waves[count++] = ivec3_of(x, y, z);
            }
    array_resize(&self->waves, count);
    self->choice.vectors = count;
}

/* The most cycles along each edge that a wave vector may have. */
static vec3 wave_limits(const Ewald *self, ivec3 kmax, double radius) {
    const Box *box = &self->problem.box;
    vec3 limit = counts_along_edges(box, kmax);
    for (int axis = 0; axis < 3; axis++) {
        double sphere = radius * problem_lengths(&self->problem).at[axis] * SPHERE_MARGIN;
        limit.at[axis] =
            box->triclinic ? fmax(limit.at[axis], kmax.at[axis]) : fmin(sphere, largest(kmax));
    }
    return limit;
}

static bool choose_waves(Ewald *self) {
    const Problem *problem = &self->problem;
    double g = self->choice.g_ewald, radius = 0;
    ivec3 kmax = self->given_kmax;
    vec3 errors;
    for (int axis = 0; axis < 3; axis++) {
        if (kmax.at[axis] == 0)
            kmax.at[axis] = least_kmax(problem, g, axis);
        errors.at[axis] = estimate_ewald_axis(problem, g, axis, kmax.at[axis]);
        radius = fmax(radius, kmax.at[axis] / problem_lengths(problem).at[axis]);
    }
    vec3 most = wave_limits(self, kmax, radius);
    if (4 * most.x * most.y * most.z > MOST_WAVE_VECTORS)
        return FAIL("the Ewald sum to kmax %d %d %d has more than %d wave vectors; use "
                    "'kspace_style pppm', less accuracy or a longer Coulomb cutoff",
                    kmax.x, kmax.y, kmax.z, MOST_WAVE_VECTORS);
    ivec3 limit = ivec3_of((int)most.x, (int)most.y, (int)most.z);
    self->choice.kmax = problem->box.triclinic ? limit : kmax;
    list_waves(self, limit, radius);
    self->choice.error =
        hypot(estimate_of_axes(errors), estimate_real_space(problem, g) / sqrt(problem->stretch));
    return true;
}

static bool refresh(Solver *solver) {
    Ewald *self = (Ewald *)solver;
    if (!self->run.box_changes)
        return true;
    self->problem.box = *system_box(self->run.system, HOST);
    return choose_waves(self);
}

static EwaldArgs fetch_arguments(Ewald *self, SolverData *data) {
    Side side = self->run.side;
    int atoms = (int)data->charges.count, waves = self->choice.vectors;
    int kmax = largest(self->choice.kmax);
    int chunks = int_clamp(int_min(atoms / ATOMS_PER_CHUNK, MOST_PARTS / waves), 1, MOST_CHUNKS);
    array_reset(&self->phases, (size_t)3 * (kmax + 1) * atoms);
    array_reset(&self->parts, (size_t)chunks * waves);
    array_reset(&self->factors, (size_t)2 * waves);
    return (EwaldArgs){.charges = array_read(&data->charges, side),
                       .frame = array_read(&data->frame, side),
                       .waves = array_read(&self->waves, side),
                       .phases = array_overwrite(&self->phases, side),
                       .parts = array_overwrite(&self->parts, side),
                       .factors = array_overwrite(&self->factors, side),
                       .slopes = array_overwrite(&data->slopes, side),
                       .atoms = atoms,
                       .wave_count = waves,
                       .chunks = chunks,
                       .kmax = kmax,
                       .tally_share = self->run.comm->rank == 0};
}

static void solve(Solver *solver, SolverData *data, bool tallying) {
    (void)tallying; /* the sums cost next to nothing */
    Ewald *self = (Ewald *)solver;
    Side side = self->run.side;
    EwaldArgs a = fetch_arguments(self, data);
    ewald_phases_launch(side, a.atoms, &a);
    ewald_part_launch(side, a.chunks * a.wave_count, &a);
    ewald_join_parts_launch(side, a.wave_count, &a);
    comm_sum_array(self->run.comm, &self->factors);
    a.factors = array_modify(&self->factors, side);
    ewald_weigh_launch(side, a.wave_count, &a, array_overwrite(&data->sums, side));
    ewald_slope_launch(side, a.atoms, &a);
}

static void share(Solver *solver, SolverData *data) {
    Ewald *self = (Ewald *)solver;
    Side side = self->run.side;
    EwaldArgs a = {.charges = array_read(&data->charges, side),
                   .frame = array_read(&data->frame, side),
                   .waves = array_read(&self->waves, side),
                   .phases = array_modify(&self->phases, side),
                   .factors = array_modify(&self->factors, side),
                   .atoms = (int)data->charges.count,
                   .wave_count = self->choice.vectors,
                   .kmax = largest(self->choice.kmax)};
    for (int kind = 0; kind < SHARE_KINDS; kind++)
        a.shares[kind] = array_overwrite(&data->shares[kind], side);
    ewald_share_launch(side, a.atoms, &a);
}

static void destroy(Solver *solver) {
    Ewald *self = (Ewald *)solver;
    array_release(&self->waves);
    array_release(&self->phases);
    array_release(&self->parts);
    array_release(&self->factors);
    free(self);
}

bool ewald_new(const Kspace *settings, const Problem *problem, const KspaceRun *run,
               EwaldChoice *choice, Solver **solver) {
    Ewald *self = NEW(Ewald);
    *self = (Ewald){.solver = {refresh, solve, share, destroy},
                    .run = *run,
                    .problem = *problem,
                    .given_kmax = settings->kmax,
                    .waves = ARRAY_OF(ivec3, "wave vectors"),
                    .phases = ARRAY_OF(Complex, "Ewald phases"),
                    .parts = ARRAY_OF(Complex, "partial structure factors"),
                    .factors = ARRAY_OF(double, "structure factors")};
    self->choice.g_ewald = settings->g_ewald > 0 ? settings->g_ewald : estimate_g_ewald(problem);
    if (!choose_waves(self)) {
        destroy(&self->solver);
        return false;
    }
    *choice = self->choice;
    *solver = &self->solver;
    return true;
}
