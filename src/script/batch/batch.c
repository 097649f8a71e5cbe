/* When a job writes a checkpoint, and when it stops. */
#include "base/home.h"
#include "base/ledger.h"
#include "base/memory.h"
#include "io/restart/restart.h"
#include "script/batch/job.h"
#include "script/log_file.h"

#include <inttypes.h>

/* The ranks compare notes about this often, in seconds. They must do so on the same step, so it is
 * turned into a number of steps. Ranks that are ahead lose their lead by it, so the interval is
 * longer if that costs much. */
static const double SHORTEST_LOOK_INTERVAL = 0.1, LONGEST_LOOK_INTERVAL = 1;
static const double WORK_FOR_A_LOOK = 400; /* times the wait for the last */
enum { MOST_STEPS_BETWEEN_LOOKS = 1024, FASTEST_GROWTH = 4 };
/* A job stops this long before its limit, or a tenth of the limit if that is less, and earlier by
 * the time of two checkpoints. */
static const double SECONDS_TO_SPARE = 60;
/* An extra checkpoint is written only after so many times the cost of one. */
static const double WORK_FOR_AN_EXTRA = 20;
/* Seconds that a job may lose, or wait, since only a run can be checkpointed. */
static const double LITTLE_TIME = 10;

static double seconds_to_spare(const Batch *batch) {
    double limit = batch->request.time_limit;
    return limit > 0 ? fmin(SECONDS_TO_SPARE, limit / 10) : INFINITY;
}

static bool is_near_limit(const Batch *batch, double elapsed) {
    double limit = batch->request.time_limit;
    return limit > 0 && elapsed > limit - seconds_to_spare(batch) - 2 * batch->cost;
}

/* Returns for how long a stop has been due. */
static double look(Batch *batch) {
    enum { SIGNAL, ELAPSED, SINCE_LOOK, AGE, COST, DELAY, LOST_LOG, WAIT, NOTES };
    double now = wall_seconds();
    if (batch->verdict == GOES_ON)
        batch->stop_seen = now;
    double notes[NOTES] = {batch->is_told_to_stop(),
                           now - batch->started,
                           now - batch->looked,
                           now - batch->written,
                           batch->writing_seconds,
                           now - batch->stop_seen,
                           log_file_has_failed(batch->log),
                           batch->look_seconds};
    comm_max(batch->comm, notes, NOTES);
    batch->looked = now;
    batch->look_seconds = wall_seconds() - now;
    batch->age = notes[AGE];
    batch->cost = notes[COST];
    batch->has_lost_log = notes[LOST_LOG] > 0;
    if (batch->verdict == GOES_ON)
        batch->verdict = notes[SIGNAL] > 0                      ? STOPS_FOR_SIGNAL
                         : is_near_limit(batch, notes[ELAPSED]) ? STOPS_FOR_TIME
                                                                : GOES_ON;
    batch->is_owed |= batch->request.step_interval == 0 && batch->age >= batch->request.interval;
    double longest = fmin(LONGEST_LOOK_INTERVAL, seconds_to_spare(batch) / 2);
    double interval = fmax(SHORTEST_LOOK_INTERVAL, fmin(WORK_FOR_A_LOOK * notes[WAIT], longest));
    double steps = batch->steps_between_looks * fmin(interval / notes[SINCE_LOOK], FASTEST_GROWTH);
    batch->steps_between_looks = int_clamp((int)steps, 1, MOST_STEPS_BETWEEN_LOOKS);
    batch->steps_to_look = batch->steps_between_looks;
    return notes[DELAY];
}

static bool write_restart_file(Batch *batch) {
    Script *script = batch->script;
    char *name = memory_printf("stopped.%" PRId64 ".restart", script->simulation.clock.step);
    bool ok = restart_write(&script->gauge, name);
    if (ok)
        log_printf(batch->log, "Wrote the restart file '%s'\n", name);
    free(name);
    return ok;
}

static bool stop(Batch *batch) {
    const Simulation *simulation = &batch->script->simulation;
    log_printf(batch->log, "Stopping at step %" PRId64 " %s\n", simulation->clock.step,
               batch->verdict == STOPS_FOR_TIME ? "before the time limit" : "on a signal");
    if (batch->request.checkpoint)
        log_printf(batch->log, "The same command goes on from '%s'\n", batch->request.checkpoint);
    else
        TRY(!simulation->system.has_box || write_restart_file(batch));
    batch->has_stopped = true;
    return FAIL("the job has stopped");
}

static bool save(Batch *batch, bool is_in_run) {
    double start = wall_seconds();
    TRY(checkpoint_write(batch, is_in_run));
    batch->written = wall_seconds();
    batch->writing_seconds = batch->written - start;
    batch->is_owed = batch->has_used_shell = false;
    return true;
}

/* A checkpoint that falls on a run's last step waits for the next run. */
static bool wants_to_save(const Batch *batch, const Clock *clock) {
    return batch->request.checkpoint && !batch->is_minimizing && clock->step < clock->last_step &&
           (batch->is_owed || batch->verdict != GOES_ON);
}

static bool begin(Observer *observer, Simulation *simulation) {
    (void)simulation;
    Batch *batch = (Batch *)observer;
    batch->steps_between_looks = batch->steps_to_look = 1;
    return !batch->resumption || resume_complete(batch);
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    Batch *batch = (Batch *)observer;
    int64_t every = batch->request.step_interval;
    if (--batch->steps_to_look == 0)
        look(batch);
    batch->is_owed |= every > 0 && simulation->clock.step % every == 0;
    return batch->verdict != GOES_ON || batch->has_lost_log ||
           wants_to_save(batch, &simulation->clock);
}

static bool observe(Observer *observer, Simulation *simulation) {
    Batch *batch = (Batch *)observer;
    const Clock *clock = &simulation->clock;
    if (wants_to_save(batch, clock)) {
        TRY(save(batch, true));
        simulation->starts_afresh = true;
    }
    TRY(!batch->has_lost_log || log_file_flush(batch->log, batch->comm));
    return batch->verdict == GOES_ON || clock->step == clock->last_step || stop(batch);
}

Observer *batch_observer(Script *script) {
    return script->batch ? &script->batch->observer : NULL;
}

/* A minimisation goes on from its start. And a shell command may have moved a file that the latest
 * checkpoint would go on writing. */
static bool is_worth_an_extra(const Batch *batch) {
    bool is_cheap = batch->age > WORK_FOR_AN_EXTRA * batch->cost;
    if (batch->is_minimizing && (batch->number == 0 || (is_cheap && batch->age > LITTLE_TIME)))
        return true;
    return batch->has_used_shell && batch->number > 0 && is_cheap;
}

bool batch_before_run(Script *script, bool minimizes) {
    Batch *batch = script->batch;
    if (!batch)
        return true;
    bool is_saved = batch->has_just_resumed;
    batch->has_just_resumed = false;
    batch->is_minimizing = minimizes;
    if (is_saved)
        return true;
    look(batch);
    if (batch->request.checkpoint &&
        (batch->is_owed || batch->verdict != GOES_ON || is_worth_an_extra(batch)))
        TRY(save(batch, false));
    return batch->verdict == GOES_ON || stop(batch);
}

bool batch_before_statement(Script *script) {
    Batch *batch = script->batch;
    if (!batch)
        return true;
    batch->has_just_resumed = false;
    double delay = look(batch);
    bool awaits_run = batch->request.checkpoint && delay < LITTLE_TIME;
    return batch->verdict == GOES_ON || awaits_run || stop(batch);
}

bool batch_after_cut_command(Script *script) {
    Batch *batch = script->batch;
    if (!batch)
        return true;
    look(batch);
    return batch->verdict == GOES_ON || stop(batch);
}

void batch_before_command(Script *script, Words words) {
    Batch *batch = script->batch;
    if (!batch || !batch->request.checkpoint)
        return;
    batch->has_used_shell |= journal_note(&batch->journal, script, words) == CHANGES_SURROUNDINGS;
}

Inputs *batch_inputs(Script *script) {
    return script->batch && script->batch->request.checkpoint ? &script->batch->inputs : NULL;
}

Batch *batch_new(BatchRequest request, BatchInput input, bool (*is_told_to_stop)(void),
                 const Comm *comm, Log *log) {
    Batch *batch = NEW(Batch);
    *batch = (Batch){.observer = {begin, is_due, observe, .needs = {0}},
                     .request = request,
                     .input = input,
                     .is_told_to_stop = is_told_to_stop,
                     .comm = comm,
                     .log = log};
    batch->started = batch->looked = batch->written = wall_seconds();
    home_remember();
    return batch;
}

bool batch_open(Batch *batch, BatchStanding *standing) {
    TRY(!batch->request.checkpoint || checkpoint_find(batch));
    *standing = batch->standing;
    return true;
}

bool batch_run(Batch *batch, Script *script) {
    bool has_checkpoints = batch->request.checkpoint;
    batch->script = script;
    script->batch = batch;
    if (has_checkpoints)
        checkpoint_open_ledger(batch);
    bool ok = batch->standing == BATCH_NEW ? script_run_file(script, batch->input.script)
                                           : resume_job(batch);
    ok = ok && (!has_checkpoints || checkpoint_begin_last(batch));
    batch->script = NULL;
    script->batch = NULL;
    return ok;
}

bool batch_has_stopped(const Batch *batch) {
    return batch->has_stopped;
}

bool batch_close(Batch *batch, bool ok) {
    if (batch->is_ending)
        ok = checkpoint_end_last(batch, ok);
    ledger_keep(NULL);
    inputs_release(&batch->inputs);
    journal_release(&batch->journal);
    free(batch->path);
    free(batch->previous_path);
    free(batch);
    return ok;
}
