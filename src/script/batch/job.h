/* The inside of a batch job. */
#pragma once

#include "io/restart/archive.h"
#include "script/batch/batch.h"
#include "script/batch/inputs.h"
#include "script/batch/journal.h"

typedef struct Resumption Resumption;

struct Batch {
    Observer observer;
    BatchRequest request;
    BatchInput input;
    bool (*is_told_to_stop)(void);
    const Comm *comm;
    Log *log;
    Script *script; /* while it runs */
    BatchStanding standing;

    Inputs inputs;
    Journal journal;
    char *path, *previous_path; /* of the checkpoints; they do not depend on the working folder */
    int number;                 /* of the latest one, from 1; 0 before the first */
    Archive last;               /* the one that says the job is finished, while it is open */
    bool is_ending;
    Resumption *resumption; /* until the run that the job was in has been set up again */
    bool has_just_resumed;

    /* By this rank's wall_seconds(). */
    double started, looked, look_seconds, written, writing_seconds, stop_seen;
    /* These are the same on all ranks. */
    int steps_between_looks, steps_to_look;
    double age, cost;  /* as of the latest look: of the latest checkpoint, in seconds */
    bool is_owed;      /* a checkpoint, at the next chance */
    bool has_lost_log; /* the log or the screen cannot be written */
    bool has_used_shell;
    bool is_minimizing;
    enum { GOES_ON, STOPS_FOR_SIGNAL, STOPS_FOR_TIME } verdict;
    bool has_stopped;
};

/* From checkpoint.c: the files. */
bool checkpoint_find(Batch *batch);
/* During a run, after all of a step's output, or else just before a run. */
bool checkpoint_write(Batch *batch, bool is_in_run);
/* Writes the last one but does not let it count yet, and then lets it count. */
bool checkpoint_begin_last(Batch *batch);
bool checkpoint_end_last(Batch *batch, bool ok);
/* Takes back what has been appended to files since the latest checkpoint, and records it anew. */
void checkpoint_open_ledger(Batch *batch);

/* The tables of a checkpoint that going on from it needs. */
extern const Table journal_table, variables_table, state_table, place_table, shares_table,
    force_table, last_force_table;
extern const char potential_folder_name[];
/* The table of a carrier's column. */
Table checkpoint_column_table(const Carrier *carrier, int column, char name[static 64]);

/* From resume.c. The second is called once the run that the job was in has been set up. */
bool resume_job(Batch *batch);
bool resume_complete(Batch *batch);
