/* A script as a batch job, which can be stopped and can go on from a checkpoint: docs/batch.md.
 *
 * A checkpoint is a restart file and more. To go on from one, the job reads the system, repeats the
 * commands that defined things (journal.h) with all output discarded, loads the state of those
 * things (contents.h), and takes up what the interpreter was doing (script/activity.h).
 *
 * All functions are collective. Those that take a script do nothing if it has no batch. To stop the
 * job they fail, and batch_has_stopped tells that from an error. */
#pragma once

#include "script/script.h"

typedef struct {
    const char *checkpoint; /* NULL for none; a job that is stopped then writes a restart file */
    double interval;        /* seconds between checkpoints, unless the next is set */
    int64_t step_interval;
    double time_limit; /* seconds from batch_new; 0 for none */
} BatchRequest;

/* What the command line says to run. */
typedef struct {
    const char *script;     /* NULL: standard input */
    const Words *variables; /* each a name and its values */
    int variable_count;
} BatchInput;

typedef struct Batch Batch;
typedef enum { BATCH_NEW, BATCH_UNFINISHED, BATCH_FINISHED } BatchStanding;

/* `is_told_to_stop` is asked now and then. It is enough that one rank says yes. */
Batch *batch_new(BatchRequest request, BatchInput input, bool (*is_told_to_stop)(void),
                 const Comm *comm, Log *log);
/* Looks for a checkpoint, and fails if it belongs to another script. */
bool batch_open(Batch *batch, BatchStanding *standing);
/* Runs the script, or the rest of it. */
bool batch_run(Batch *batch, Script *script);
bool batch_has_stopped(const Batch *batch);
/* Frees the batch. Call it once all output is closed: only then does a job that has run to its end,
 * and is `ok`, count as finished. */
bool batch_close(Batch *batch, bool ok);

/* The interpreter calls these. */
bool batch_before_statement(Script *script);
/* After a signal has ended a shell command. A job that is to stop does so now, since a later
 * checkpoint would take that command for done. */
bool batch_after_cut_command(Script *script);
void batch_before_command(Script *script, Words words);
/* A checkpoint may be written here, so the script's activities must lead back to this call. */
bool batch_before_run(Script *script, bool minimizes);
/* It must be the last of a run's observers. NULL without a batch. */
Observer *batch_observer(Script *script);
/* The script files that have been read; NULL without checkpoints. */
struct Inputs *batch_inputs(Script *script);
