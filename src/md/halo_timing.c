#include "md/halo_timing.h"

#include "base/memory.h"

static const double SECONDS_A_FIGURE = 0.1, MICROSECONDS_PER_SECOND = 1e6;
/* The first rounds pin buffers, map windows and load kernels. */
enum { WARM_UP_ROUNDS = 5, MOST_ROUNDS = 1000 };

typedef enum { COMPUTE_ONLY, EXCHANGE_ONLY, COMBINED, TRIAL_COUNT } Trial;

static bool run_round(Forces *forces, Trial trial) {
    Halo *halo = &forces->neighborhood.halo;
    if (trial == EXCHANGE_ONLY) {
        halo_forward_positions(halo);
        if (neighborhood_has_ghost_forces(&forces->neighborhood))
            halo_return(halo, halo->side, &halo->system->atoms.force);
        return true;
    }
    forces->halo_is_timed = true;
    forces->omits_halo = trial == COMPUTE_ONLY;
    bool ok = forces_update(forces, false) && forces_compute(forces, (Demand){0});
    forces->halo_is_timed = forces->omits_halo = false;
    return ok;
}

/* Gives the seconds of one round, on the slowest rank. */
static bool time_rounds(Forces *forces, Trial trial, int rounds, double *seconds) {
    const Comm *comm = forces->simulation->comm;
    device_wait();
    comm_barrier(comm);
    double started = wall_seconds();
    for (int round = 0; round < rounds; round++)
        TRY(run_round(forces, trial));
    device_wait();
    *seconds = (wall_seconds() - started) / rounds;
    comm_max(comm, seconds, 1);
    return true;
}

static bool report_row(Forces *forces) {
    double seconds[TRIAL_COUNT];
    for (Trial trial = 0; trial < TRIAL_COUNT; trial++) {
        TRY(time_rounds(forces, trial, WARM_UP_ROUNDS, &seconds[trial]));
        int rounds = (int)ceil(fmin(SECONDS_A_FIGURE / seconds[trial], MOST_ROUNDS));
        TRY(time_rounds(forces, trial, rounds, &seconds[trial]));
    }
    for (Trial trial = 0; trial < TRIAL_COUNT; trial++)
        log_printf(forces->simulation->log, "%14.1f", MICROSECONDS_PER_SECOND * seconds[trial]);
    char *transport = halo_describe(&forces->neighborhood.halo);
    log_printf(forces->simulation->log, "  %s\n", transport);
    free(transport);
    return true;
}

static bool report_transport(Forces *forces, TransportKind kind) {
    Exchange *exchange = halo_exchange(&forces->neighborhood.halo);
    Transport usual = exchange->transport, tried = {kind, usual.timeout_seconds, {NULL}};
    TRY(transport_open(&tried, exchange->comm, forces->simulation->placement.has_device));
    exchange->transport = tried;
    bool ok = report_row(forces);
    exchange->transport = usual;
    transport_close(&tried);
    return ok;
}

static bool report_rows(Forces *forces) {
    const Placement *placement = &forces->simulation->placement;
    log_printf(forces->simulation->log, "Halo timing, in us a step:\n%14s%14s%14s  %s\n",
               "Compute only", "Exchange only", "Combined", "Transport");
    /* An MPI that is not CUDA-aware need not say so, and would crash. */
    bool tries_direct = placement->transport.kind == TRANSPORT_DIRECT && placement->atoms == DEVICE;
    return report_transport(forces, TRANSPORT_STAGING) &&
           (!tries_direct || report_transport(forces, TRANSPORT_DIRECT)) &&
           report_transport(forces, TRANSPORT_PUT);
}

bool halo_timing_report(Forces *forces) {
    Simulation *simulation = forces->simulation;
    if (simulation->comm->size == 1 || !neighborhood_has_ghosts(&forces->neighborhood)) {
        log_printf(simulation->log, "Halo timing: no ghosts pass between ranks\n");
        return true;
    }
    if (forces->pair_run.qeq) {
        log_printf(simulation->log, "Halo timing: left out, as it would change the guesses of the "
                                    "charge solver\n");
        return true;
    }
    double kspace_seconds = simulation->statistics.host_kspace_seconds;
    bool ok = forces_compute(forces, (Demand){0}) && report_rows(forces);
    simulation->statistics.host_kspace_seconds = kspace_seconds;
    return ok;
}
