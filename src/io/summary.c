#include "io/summary.h"

#include "accel/copy_ledger.h"
#include "base/memory.h"
#include "md/minimize/minimize.h"

#include <inttypes.h>
#include <omp.h>
#include <string.h>

enum { HISTOGRAM_BINS = 10, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };
static const double BYTES_PER_MEGABYTE = 1024 * 1024, FEMTOSECONDS_PER_NANOSECOND = 1e6;

/* A figure over the ranks. */
typedef struct {
    double least, mean, most;
} Spread;

static Spread spread_of(const Comm *comm, double value) {
    double extremes[] = {-value, value}, sum = value;
    comm_max(comm, extremes, COUNT_OF(extremes));
    comm_sum(comm, &sum, 1);
    return (Spread){-extremes[0], sum / comm->size, extremes[1]};
}

static double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

static int64_t step_count(const Simulation *simulation) {
    return simulation->clock.last_step - simulation->clock.first_step -
           simulation->statistics.earlier_steps;
}

static double loop_seconds(const Simulation *simulation) {
    return spread_of(simulation->comm, simulation->statistics.loop_seconds).mean;
}

void summary_print_memory(const Simulation *simulation) {
    if (simulation->clock.continues)
        return;
    Spread megabytes =
        spread_of(simulation->comm, (double)array_statistics().bytes[HOST] / BYTES_PER_MEGABYTE);
    log_printf(simulation->log,
               "Per MPI rank memory allocation (min/avg/max) = %.4g | %.4g | %.4g Mbytes\n",
               megabytes.least, megabytes.mean, megabytes.most);
}

void summary_print_loop_time(const Simulation *simulation) {
    log_printf(simulation->log,
               "Loop time of %g on %" PRId64 " procs for %" PRId64 " steps with %" PRId64
               " atoms\n\n",
               loop_seconds(simulation), comm_sum_int64(simulation->comm, omp_get_max_threads()),
               step_count(simulation), simulation->system.atoms.total);
}

static void print_time_rate(const Simulation *simulation, double time_per_second) {
    const Units *units = simulation->system.units;
    if (units->reduced) {
        log_printf(simulation->log, "%.3f tau/day", time_per_second * SECONDS_PER_DAY);
        return;
    }
    bool in_femtoseconds = strcmp(units->name, "electron") == 0;
    const char *unit = in_femtoseconds ? "fs" : "ns";
    double rate =
        time_per_second / units->femtosecond / (in_femtoseconds ? 1 : FEMTOSECONDS_PER_NANOSECOND);
    log_printf(simulation->log, "%.3f %s/day, %.3f hours/%s", rate * SECONDS_PER_DAY, unit,
               1 / (rate * SECONDS_PER_HOUR), unit);
}

static void print_performance(const Simulation *simulation, double seconds) {
    static const char *const prefixes[] = {"", "k", "M", "G"};
    double step_rate = (double)step_count(simulation) / seconds;
    double atom_rate = step_rate * (double)simulation->system.atoms.total;
    int prefix = 0;
    for (; atom_rate > 1000 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        atom_rate /= 1000;
    log_printf(simulation->log, "Performance: ");
    print_time_rate(simulation, step_rate * simulation->clock.timestep);
    log_printf(simulation->log, ", %.3f timesteps/s, %.3f %satom-step/s\n", step_rate, atom_rate,
               prefixes[prefix]);
}

static void print_phases(const Simulation *simulation, double seconds) {
    static const char *const names[PHASE_OTHER] = {
        [PHASE_PAIR] = "Pair",    [PHASE_BOND] = "Bond", [PHASE_KSPACE] = "Kspace",
        [PHASE_NEIGH] = "Neigh",  [PHASE_COMM] = "Comm", [PHASE_OUTPUT] = "Output",
        [PHASE_MODIFY] = "Modify"};
    Log *log = simulation->log;
    log_printf(log, "\nMPI task timing breakdown:\n"
                    "Section |  min time  |  avg time  |  max time  |%%varavg| %%total\n"
                    "---------------------------------------------------------------\n");
    double other = seconds;
    for (int phase = 0; phase < PHASE_OTHER; phase++) {
        if ((phase == PHASE_KSPACE && !simulation->kspace) ||
            (phase == PHASE_BOND && !simulation->system.atoms.has_molecules))
            continue;
        Spread time = spread_of(simulation->comm, simulation->statistics.timer.seconds[phase]);
        double deviation = fmax(time.most - time.mean, time.mean - time.least);
        log_printf(log, "%-8s| %-10.5g | %-10.5g | %-10.5g |%6.1f |%6.2f\n", names[phase],
                   time.least, time.mean, time.most, percent(deviation, time.mean),
                   percent(time.mean, seconds));
        other = fmax(other - time.mean, 0);
    }
    log_printf(log, "Other   |            | %-10.4g |            |       |%6.2f\n\n", other,
               percent(other, seconds));
}

static void print_balance(const Simulation *simulation, const char *label, int count) {
    Spread counts = spread_of(simulation->comm, count);
    double range = counts.most - counts.least, histogram[HISTOGRAM_BINS] = {0};
    int bin = range > 0 ? (int)((count - counts.least) / range * HISTOGRAM_BINS) : 0;
    histogram[int_min(bin, HISTOGRAM_BINS - 1)] = 1;
    comm_sum(simulation->comm, histogram, HISTOGRAM_BINS);
    log_printf(simulation->log, "%-10s %11.6g ave %11.6g max %11.6g min\nHistogram:", label,
               counts.mean, counts.most, counts.least);
    for (bin = 0; bin < HISTOGRAM_BINS; bin++)
        log_printf(simulation->log, " %.0f", histogram[bin]);
    log_printf(simulation->log, "\n");
}

double summary_imbalance(const Simulation *simulation) {
    Spread atoms = spread_of(simulation->comm, simulation->system.atoms.count);
    return atoms.mean > 0 ? atoms.most / atoms.mean : 1;
}

static void print_imbalance(const Simulation *simulation) {
    const Decomposition *bricks = &simulation->decomposition;
    bool is_shifted = bricks->is_shifted[0] || bricks->is_shifted[1] || bricks->is_shifted[2];
    log_printf(simulation->log, "Load imbalance = %.1f%% on %d by %d by %d bricks with %s cuts\n",
               100 * (summary_imbalance(simulation) - 1), bricks->grid.x, bricks->grid.y,
               bricks->grid.z, is_shifted ? "shifted" : "even");
}

static void print_device_use(const Simulation *simulation) {
    enum { PEAK_BYTES, COPIES, BYTES_COPIED };
    double totals[] = {[PEAK_BYTES] = (double)array_statistics().peak_bytes[DEVICE],
                       [COPIES] = (double)simulation->statistics.copies,
                       [BYTES_COPIED] = (double)simulation->statistics.bytes_copied};
    comm_sum(simulation->comm, totals, COUNT_OF(totals));
    double atoms = fmax((double)simulation->system.atoms.total, 1);
    double steps = (double)step_count(simulation);
    log_printf(simulation->log, "Peak GPU memory = %.1f Mbytes, %.0f bytes/atom\n",
               totals[PEAK_BYTES] / BYTES_PER_MEGABYTE, totals[PEAK_BYTES] / atoms);
    if (steps > 0)
        log_printf(simulation->log, "Host-GPU copies = %.3f copies/step, %.0f bytes/step\n",
                   totals[COPIES] / steps, totals[BYTES_COPIED] / steps);
}

static void print_steady_copies(const Simulation *simulation) {
    const CopyEntry *entries[MOST_COPY_ENTRIES];
    int count = copy_ledger_steady(simulation->placement.atoms, entries);
    for (int k = 0; k < count; k++)
        log_printf(simulation->log, "%s %s (%s)%s", k == 0 ? "Copied every step:" : ",",
                   entries[k]->array, entries[k]->cause, k + 1 == count ? "\n" : "");
}

static void print_minimization(Log *log, const MinimizeResult *result) {
    log_printf(log,
               "\nMinimization stats:\n"
               "  Stopping criterion = %s\n"
               "  Energy initial, next-to-last, final = \n"
               "    %18.15g %18.15g %18.15g\n"
               "  Force two-norm initial, final = %.8g %.8g\n"
               "  Force max component initial, final = %.8g %.8g\n"
               "  Final line search alpha, max atom move = %.8g %.8g\n"
               "  Iterations, force evaluations = %" PRId64 " %" PRId64 "\n",
               stop_names[result->stop], result->initial.energy, result->previous_energy,
               result->final.energy, result->initial.two_norm, result->final.two_norm,
               result->initial.largest_component, result->final.largest_component, result->alpha,
               result->alpha * result->final.largest_component, result->iterations,
               result->evaluations);
}

static void print_tuning(const Simulation *simulation) {
    const RunStatistics *statistics = &simulation->statistics;
    Log *log = simulation->log;
    if (statistics->trials > 0)
        log_printf(log, "Tuner timed %d set%s of knobs in the first %" PRId64 " steps\n",
                   statistics->trials, statistics->trials == 1 ? "" : "s",
                   step_count(simulation) - statistics->steady_steps);
    log_printf(log, "Tuned mode = %s, skin = %g", mode_names[statistics->mode], statistics->skin);
    ivec3 mesh = statistics->mesh;
    if (mesh.x > 0)
        log_printf(log, ", Coulomb cutoff = %g, grid = %d %d %d, spreading = %s",
                   statistics->coulomb_cutoff, mesh.x, mesh.y, mesh.z,
                   statistics->spreading == SPREAD_TILES ? "tiles" : "atomic");
    log_printf(log, "\n");
}

void summary_print_details(const Simulation *simulation) {
    const RunStatistics *statistics = &simulation->statistics;
    const Comm *comm = simulation->comm;
    double seconds = loop_seconds(simulation);
    if (step_count(simulation) > 0 && seconds > 0 && !statistics->minimization)
        print_performance(simulation, seconds);
    log_printf(simulation->log, "%.1f%% CPU use with %d MPI tasks x %d OpenMP threads\n",
               percent(spread_of(comm, statistics->cpu_seconds).mean, seconds), comm->size,
               omp_get_max_threads());
    if (statistics->minimization)
        print_minimization(simulation->log, statistics->minimization);
    print_phases(simulation, seconds);
    print_balance(simulation, "Nlocal:", simulation->system.atoms.count);
    print_balance(simulation, "Nghost:", statistics->ghost_count);
    if (comm->size > 1)
        print_imbalance(simulation);
    log_printf(simulation->log,
               "\nNeighbor list builds = %" PRId64 "\nDangerous builds = %" PRId64 "\n",
               statistics->builds, statistics->dangerous_builds);
    if (simulation->tuning.settled && !statistics->minimization)
        print_tuning(simulation);
    if (simulation->placement.mode != MODE_CPU)
        print_device_use(simulation);
    print_steady_copies(simulation);
}
