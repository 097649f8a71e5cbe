/* Which cores and which GPU each rank takes, by its place among the ranks of its node. It takes
 * only from what the launcher, Slurm and CUDA_VISIBLE_DEVICES have left it. */
#pragma once

#include "comm/comm.h"

#include <sched.h>

/* What a rank has been given. */
typedef struct {
    char host[128];
    cpu_set_t cores;
    int threads;
    /* Ranks of a host for which both of these are equal see the same GPUs. */
    char visible_gpus[128];
    uint64_t open_gpus; /* a bit for each device file that the rank's control group allows */
} Seat;

/* Sets the number of threads, unless OMP_NUM_THREADS has, and binds them if that is safe. Once for
 * a process. Collective. */
void seating_take_cores(const Comm *comm);
/* For device_open. Collective. */
int seating_gpu_place(const Comm *comm);

/* The rest looks at nothing but its arguments, which are the seats of all ranks. */

/* Lines up the threads of the ranks that have the same cores as `rank`. Returns how many there are
 * and sets *first to its own first; returns 0 if another rank has only some of those cores. */
int seating_line_up_threads(const Seat *seats, int count, int rank, int *first);
/* How many of the ranks before `rank` see the same GPUs as it does. */
int seating_place_among_gpu_users(const Seat *seats, int rank);
