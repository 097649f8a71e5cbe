/* Setting the long-range term up for a run: checks, parameters, and the lines in the log. */
#include "kspace/band_choice.h"
#include "kspace/ewald.h"

/* A net charge below this, in units of e, is rounding. */
static const double NEUTRAL_CHARGE = 1e-5;
/* The rounding of float forces is about this large, as a relative accuracy. With ad the field
 * comes from differences on a fine mesh, whose rounding of 3e-7 already shows at 1e-6. */
static const double MIXED_PRECISION_FLOOR = 1e-7, MIXED_PRECISION_AD_FLOOR = 2e-6;
/* Below this volume factor, a slab feels its images. */
static const double LEAST_SAFE_STRETCH = 2;
/* A mesh for a band serves until an edge of the box has grown by this factor. */
static const double LARGEST_GROWTH = 1.03;

ChargeTotals kspace_charge_totals(const KspaceRun *run) {
    Atoms *atoms = &run->system->atoms;
    const double *charge = array_read(&atoms->charge, HOST);
    double sums[2] = {0, 0};
    for (int i = 0; i < atoms->count; i++) {
        sums[0] += charge[i];
        sums[1] += charge[i] * charge[i];
    }
    comm_sum(run->comm, sums, 2);
    return (ChargeTotals){.net = sums[0], .squares = sums[1]};
}

static bool check_box(const Kspace *kspace, const Box *box) {
    if (box->dimension != 3)
        return FAIL("kspace styles need 'dimension 3'; for a film use 'boundary p p f' with "
                    "'kspace_modify slab 3.0'");
    if (!box_is_periodic(box, 0) || !box_is_periodic(box, 1))
        return FAIL("kspace styles need a box that is periodic in x and y; change 'boundary', or "
                    "use a coul/cut pair style");
    if (!box_is_periodic(box, 2) && !kspace->slab.on)
        return FAIL("kspace styles need a periodic box; with a non-periodic z add "
                    "'kspace_modify slab 3.0'");
    if (box_is_periodic(box, 2) && kspace->slab.on)
        return FAIL("'kspace_modify slab' needs a non-periodic z; use 'boundary p p f'");
    return true;
}

static bool check_charges(const Kspace *kspace, const KspaceRun *run, ChargeTotals totals) {
    if (!run->system->atoms.has_charge)
        return FAIL("kspace styles need atoms with charges; use 'atom_style charge'");
    if (!isfinite(totals.squares))
        return FAIL("the charges are too large for a kspace style; check their unit");
    if (totals.squares == 0 && kspace->g_ewald == 0)
        return FAIL("no atom has a charge, so the kspace parameters cannot be chosen; set the "
                    "charges, or give 'kspace_modify gewald'");
    if (totals.squares == 0)
        log_warn(run->log, "Using kspace solver on system with no charge");
    if (fabs(totals.net) > NEUTRAL_CHARGE * run->system->units->unit_charge)
        log_warn(run->log, "System is not charge neutral, net charge = %.8g", totals.net);
    return true;
}

/* The force that a relative accuracy refers to. */
static double two_charge_force(const Units *units) {
    return units->coulomb * pow(units->unit_charge / units->angstrom, 2);
}

static Problem problem_of(const Kspace *kspace, const KspaceRun *run, ChargeTotals totals) {
    System *system = run->system;
    return (Problem){.box = *system_box(system, HOST),
                     .stretch = kspace->slab.stretch,
                     .cutoff = run->cutoff,
                     .atoms = fmax((double)system->atoms.total, 1),
                     .strength = system_coulomb_constant(system) * totals.squares,
                     .accuracy = kspace->force_accuracy > 0
                                     ? kspace->force_accuracy
                                     : kspace->accuracy * two_charge_force(system->units)};
}

static void warn_of_settings(Kspace *kspace, const KspaceRun *run, const Problem *problem) {
    if (kspace->slab.stretch > 1 && kspace->slab.stretch < LEAST_SAFE_STRETCH)
        log_warn(run->log, "a slab volume factor below %g lets the slab feel its periodic images",
                 LEAST_SAFE_STRETCH);
    double accuracy = problem->accuracy / two_charge_force(run->system->units);
    bool is_ad = kspace->diff == DIFF_AD && kspace->style != KSPACE_EWALD;
    double finest = is_ad ? MIXED_PRECISION_AD_FLOOR : MIXED_PRECISION_FLOOR;
    if (run->precision == PRECISION_MIXED && accuracy < 0.999 * finest &&
        !kspace->warned_of_precision) {
        log_warn(run->log,
                 "mixed precision cannot reach the kspace accuracy %g, only about %g; use "
                 "--precision double for more",
                 accuracy, finest);
        kspace->warned_of_precision = true;
    }
}

static void log_error(const KspaceRun *run, double error) {
    log_printf(run->log, "  estimated absolute RMS force accuracy = %.8g\n", error);
    log_printf(run->log, "  estimated relative force accuracy = %.8g\n",
               error / two_charge_force(run->system->units));
}

static void log_pppm(const KspaceRun *run, const PppmChoice *choice) {
    ivec3 points = choice->points;
    log_printf(run->log, "  G vector (1/distance) = %.8g\n", choice->g_ewald);
    log_printf(run->log, "  grid = %d %d %d\n", points.x, points.y, points.z);
    log_printf(run->log, "  stencil order = %d\n", choice->order);
    if (choice->band.edge > 0)
        log_printf(run->log, "  band-limited splitting, up to k (1/distance) = %.8g\n",
                   choice->band.edge);
    log_error(run, choice->error);
    log_printf(run->log, "  using %s precision %s\n",
               run->precision == PRECISION_DOUBLE ? "double" : "single",
               side_runs_cuda(run->side) ? "cuFFT" : "FFTW3");
    double brick = 1, planes = divide_up(points.x, run->comm->size);
    for (int axis = 0; axis < 3; axis++)
        brick *= divide_up(points.at[axis], run->decomposition->grid.at[axis]) + choice->order - 1;
    log_printf(run->log, "  3d grid and FFT values/proc = %.0f %.0f\n", brick,
               planes * points.y * points.z);
}

static void log_ewald(const KspaceRun *run, const EwaldChoice *choice) {
    ivec3 kmax = choice->kmax;
    int most = int_max(kmax.x, int_max(kmax.y, kmax.z));
    log_printf(run->log, "  G vector (1/distance) = %.8g\n", choice->g_ewald);
    log_error(run, choice->error);
    log_printf(run->log, "  KSpace vectors: actual max1d max3d = %d %d %.0f\n", choice->vectors,
               most, (pow(2 * most + 1, 3) - 1) / 2);
    log_printf(run->log, "                  kxmax kymax kzmax  = %d %d %d\n", kmax.x, kmax.y,
               kmax.z);
}

/* The energy of the background that cancels a net charge depends on the splitting, and is left out
 * of the virial. So it must be negligible beside the charges' energy with themselves. */
static bool is_nearly_neutral(const KspaceRun *run, const Problem *problem, ChargeTotals totals,
                              double g) {
    double background = totals.net * totals.net / (pow(g, 3) * box_volume(&problem->box));
    double accuracy = problem->accuracy / two_charge_force(run->system->units);
    return background < 0.1 * accuracy * totals.squares;
}

static bool start_pppm(const Kspace *kspace, const KspaceRun *run, const Problem *problem,
                       ChargeTotals totals, Reducer *reducer, ForceTerm **term,
                       KspaceSplit *split) {
    PppmChoice choice;
    TRY(pppm_choose(kspace, problem, run->comm->size, &choice));
    bool is_neutral = is_nearly_neutral(run, problem, totals, choice.g_ewald);
    double scale = is_neutral ? fmax(run->coarsening, 1) : 1;
    split->cutoff *= scale;
    bool is_limited = is_neutral && run->may_limit_band && kspace_can_coarsen(kspace) &&
                      kspace->diff == DIFF_IK &&
                      band_choose(run, problem, *reducer, split, &choice);
    if (!is_limited && scale > 1)
        pppm_coarsen(problem, scale, &choice);
    split->band = choice.band;
    split->longest_edges = vec3_scale(LARGEST_GROWTH, cell_edge_lengths(&problem->box, 1));
    split->mesh = choice.points;
    log_pppm(run, &choice);
    reducer->g_ewald = choice.g_ewald;
    /* A stencil of odd order changes its points midway between them. */
    for (int axis = 0; axis < 3; axis++)
        reducer->shift.at[axis] = choice.order % 2 * 0.5 / choice.points.at[axis];
    Solver *solver = FOR_PRECISION(pppm_new, run->precision)(run, &choice, problem->stretch);
    *term = FOR_PRECISION(long_range_new, run->precision)(run, reducer, kspace->slab, solver);
    return true;
}

static bool start_ewald(const Kspace *kspace, const KspaceRun *run, const Problem *problem,
                        Reducer *reducer, ForceTerm **term) {
    EwaldChoice choice;
    Solver *solver = NULL;
    TRY(ewald_new(kspace, problem, run, &choice, &solver));
    log_ewald(run, &choice);
    reducer->g_ewald = choice.g_ewald;
    *term = long_range_new_double(run, reducer, kspace->slab, solver);
    return true;
}

/* Every check is of values that all ranks share, so they fail together. */
bool kspace_term_new(Kspace *kspace, const KspaceRun *run, ForceTerm **term, KspaceSplit *split) {
    bool is_ewald = kspace->style == KSPACE_EWALD;
    log_printf(run->log, "%s initialization ...\n", is_ewald ? "Ewald" : "PPPM");
    ChargeTotals totals = kspace_charge_totals(run);
    Problem problem = problem_of(kspace, run, totals);
    TRY(check_box(kspace, &problem.box));
    TRY(check_charges(kspace, run, totals));
    if (!(run->cutoff > 0))
        return FAIL("kspace styles need a pair style with a long-range Coulomb part, such as "
                    "lj/cut/coul/long, and a positive cutoff");
    warn_of_settings(kspace, run, &problem);
    Reducer reducer = {.coulomb = system_coulomb_constant(run->system),
                       .charge_unit = totals.squares > 0 ? sqrt(totals.squares / problem.atoms) : 1,
                       .stretch = problem.stretch};
    *split = (KspaceSplit){.cutoff = run->cutoff};
    TRY(is_ewald ? start_ewald(kspace, run, &problem, &reducer, term)
                 : start_pppm(kspace, run, &problem, totals, &reducer, term, split));
    split->g_ewald = reducer.g_ewald;
    if (kspace->is_off) {
        (*term)->destroy(*term);
        *term = NULL;
    }
    return true;
}

bool kspace_is_outgrown(const KspaceSplit *split, System *system) {
    if (split->band.edge == 0)
        return false;
    vec3 room = vec3_sub(split->longest_edges, cell_edge_lengths(system_box(system, HOST), 1));
    return room.x < 0 || room.y < 0 || room.z < 0;
}

/* Without the mesh's force along z, what is left of that force depends on g. */
bool kspace_can_coarsen(const Kspace *kspace) {
    return kspace->style != KSPACE_EWALD && kspace->g_ewald == 0 && kspace->mesh.x == 0 &&
           !kspace->slab.no_z_force && !kspace->is_off;
}
