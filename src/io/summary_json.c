#include "io/summary_json.h"

#include "accel/copy_ledger.h"
#include "accel/variant.h"
#include "io/summary.h"
#include "md/minimize/minimize.h"

#include <omp.h>

static const double SECONDS_PER_DAY = 86400, FEMTOSECONDS_PER_NANOSECOND = 1e6;

static double mean_of(const Comm *comm, double value) {
    comm_sum(comm, &value, 1);
    return value / comm->size;
}

static void write_setting(Json *json, const Simulation *simulation) {
    const Placement *placement = &simulation->placement;
    Mode mode = simulation->statistics.mode;
    json_text(json, "mode", mode_names[mode]);
    Precision precision =
        simulation->statistics.minimization ? PRECISION_DOUBLE : placement->precision;
    json_text(json, "precision", precision_names[precision]);
    json_flag(json, "overlap", placement->overlap);
    json_text(json, "device", mode == MODE_CPU ? NULL : device()->name());
    json_integer(json, "ranks", simulation->comm->size);
    json_integer(json, "threads", omp_get_max_threads());
    json_text(json, "instructions", isa_name(isa_in_use()));
    json_text(json, "units", simulation->system.units->name);
    json_number(json, "timestep", simulation->clock.timestep);
    json_integer(json, "atoms", simulation->system.atoms.total);
    json_integer(json, "first_step",
                 simulation->clock.first_step + simulation->statistics.earlier_steps);
}

static void write_rates(Json *json, const Simulation *simulation, int64_t steps, double seconds) {
    const Units *units = simulation->system.units;
    double step_rate = steps > 0 ? (double)steps / seconds : NAN;
    double timestep = simulation->statistics.minimization ? NAN : simulation->clock.timestep;
    double time_per_day = step_rate * timestep * SECONDS_PER_DAY;
    json_number(json, "steps_per_second", step_rate);
    json_number(json, "atom_steps_per_second", step_rate * (double)simulation->system.atoms.total);
    json_number(json, "ns_per_day",
                units->reduced ? NAN
                               : time_per_day / units->femtosecond / FEMTOSECONDS_PER_NANOSECOND);
    json_number(json, "tau_per_day", units->reduced ? time_per_day : NAN);
}

static void write_phases(Json *json, const Simulation *simulation, double seconds) {
    json_open_object(json, "phase_seconds");
    for (Phase phase = 0; phase < PHASE_OTHER; phase++) {
        double mean = mean_of(simulation->comm, simulation->statistics.timer.seconds[phase]);
        json_number(json, phase_names[phase], mean);
        seconds -= mean;
    }
    json_number(json, phase_names[PHASE_OTHER], fmax(seconds, 0));
    json_close(json);
}

static void write_counts(Json *json, const Simulation *simulation) {
    const Comm *comm = simulation->comm;
    const RunStatistics *statistics = &simulation->statistics;
    ArrayStatistics arrays = array_statistics();
    json_integer(json, "copies", comm_sum_int64(comm, statistics->copies));
    json_integer(json, "bytes_copied", comm_sum_int64(comm, statistics->bytes_copied));
    json_integer(json, "peak_host_bytes", comm_sum_int64(comm, (int64_t)arrays.peak_bytes[HOST]));
    json_integer(json, "peak_gpu_bytes", comm_sum_int64(comm, (int64_t)arrays.peak_bytes[DEVICE]));
    json_integer(json, "builds", statistics->builds);
    json_integer(json, "dangerous_builds", statistics->dangerous_builds);
}

static void write_bricks(Json *json, const Simulation *simulation) {
    json_open_array(json, "grid");
    for (int axis = 0; axis < 3; axis++)
        json_integer(json, NULL, simulation->decomposition.grid.at[axis]);
    json_close(json);
    json_number(json, "imbalance", summary_imbalance(simulation));
    json_integer(json, "ghosts",
                 comm_sum_int64(simulation->comm, simulation->statistics.ghost_count));
}

static void write_steady_copies(Json *json, const Simulation *simulation) {
    const CopyEntry *entries[MOST_COPY_ENTRIES];
    int count = copy_ledger_steady(simulation->placement.atoms, entries);
    json_open_array(json, "copied_every_step");
    for (int k = 0; k < count; k++) {
        json_open_object(json, NULL);
        json_text(json, "array", entries[k]->array);
        json_text(json, "to", entries[k]->destination == HOST ? "host" : "gpu");
        json_text(json, "for", entries[k]->cause);
        json_close(json);
    }
    json_close(json);
}

static void write_standing(Json *json, const char *key, const Standing *standing) {
    json_open_object(json, key);
    json_number(json, "energy", standing->energy);
    json_number(json, "force_two_norm", standing->two_norm);
    json_number(json, "force_max_component", standing->largest_component);
    json_close(json);
}

static void write_minimization(Json *json, const MinimizeResult *result) {
    if (!result) {
        json_text(json, "minimization", NULL);
        return;
    }
    json_open_object(json, "minimization");
    json_text(json, "style", minimize_style_names[result->style]);
    json_text(json, "stopping_criterion", stop_names[result->stop]);
    json_integer(json, "iterations", result->iterations);
    json_integer(json, "force_evaluations", result->evaluations);
    write_standing(json, "initial", &result->initial);
    write_standing(json, "final", &result->final);
    json_close(json);
}

static void write_mesh(Json *json, const RunStatistics *statistics) {
    ivec3 mesh = statistics->mesh;
    if (mesh.x == 0) {
        json_text(json, "mesh", NULL);
        json_text(json, "spreading", NULL);
        return;
    }
    json_open_array(json, "mesh");
    json_integer(json, NULL, mesh.x);
    json_integer(json, NULL, mesh.y);
    json_integer(json, NULL, mesh.z);
    json_close(json);
    json_text(json, "spreading", statistics->spreading == SPREAD_TILES ? "tiles" : "atomic");
}

static void write_tuning(Json *json, const Simulation *simulation) {
    const RunStatistics *statistics = &simulation->statistics;
    json_open_object(json, "tuning");
    json_flag(json, "allowed", simulation->placement.tune);
    json_integer(json, "trials", statistics->trials);
    json_number(json, "coulomb_cutoff", statistics->coulomb_cutoff);
    write_mesh(json, statistics);
    json_number(json, "skin", statistics->skin);
    json_number(json, "list_cutoff", statistics->list_cutoff);
    json_text(json, "list_layout", statistics->list_kind);
    json_integer(json, "steady_steps", statistics->steady_steps);
    json_number(json, "steady_seconds", mean_of(simulation->comm, statistics->steady_seconds));
    json_close(json);
}

void summary_json_write(Json *json, const Simulation *simulation) {
    const Comm *comm = simulation->comm;
    const RunStatistics *statistics = &simulation->statistics;
    int64_t steps =
        simulation->clock.last_step - simulation->clock.first_step - statistics->earlier_steps;
    double seconds = mean_of(comm, statistics->loop_seconds);
    json_open_object(json, NULL);
    write_setting(json, simulation);
    json_integer(json, "steps", steps);
    json_number(json, "loop_seconds", seconds);
    write_rates(json, simulation, steps, seconds);
    write_phases(json, simulation, seconds);
    json_number(json, "host_kspace_seconds", mean_of(comm, statistics->host_kspace_seconds));
    write_counts(json, simulation);
    write_bricks(json, simulation);
    write_steady_copies(json, simulation);
    write_tuning(json, simulation);
    write_minimization(json, statistics->minimization);
    json_close(json);
}
