/* A thread that does jobs of output in order while the run goes on. A job calls neither MPI nor the
 * device, and touches no Array. Nothing here is collective. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct Job Job;

/* A job's own struct begins with this one. */
struct Job {
    bool (*perform)(Job *job);
    void (*retire)(Job *job); /* always follows, even if the job was dropped */
    size_t bytes;             /* of memory that it holds */
    Job *next;                /* private */
};

typedef struct Writer Writer;

/* The thread starts with the first job. */
Writer *writer_new(void);
/* Does the jobs that are left. */
void writer_free(Writer *writer);

/* Waits while the queue is full. */
void writer_submit(Writer *writer, Job *job);
/* Waits until every job is done. */
void writer_wait(Writer *writer);
/* Fails, once, with the message of a job that has failed. Until then later jobs are dropped. */
bool writer_check(Writer *writer);
