#include "comm/seating.h"

#include "accel/cores.h"
#include "base/memory.h"
#include "base/words.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_GPUS = 64 };

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

/* Slurm may give two ranks different GPUs under the same numbers, and bar each from the other's. */
static uint64_t find_open_gpus(void) {
    uint64_t gpus = 0;
    for (int gpu = 0; gpu < MOST_GPUS; gpu++) {
        char path[32];
        snprintf(path, sizeof path, "/dev/nvidia%d", gpu);
        gpus |= (uint64_t)(access(path, R_OK) == 0) << gpu;
    }
    return gpus;
}

/* The caller frees them. */
static Seat *gather_seats(const Comm *comm) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    Seat mine = {
        .cores = cores_allowed(), .threads = omp_get_max_threads(), .open_gpus = find_open_gpus()};
    gethostname(mine.host, sizeof mine.host - 1);
    snprintf(mine.visible_gpus, sizeof mine.visible_gpus, "%s", visible ? visible : "");
    Seat *seats = memory_zeroed((size_t)comm->size, sizeof *seats);
    seats[0] = mine;
    if (comm->size > 1)
        comm_gather_all(comm, &mine, sizeof mine, seats);
    return seats;
}

static bool share_host(const Seat *a, const Seat *b) {
    return strcmp(a->host, b->host) == 0;
}

int seating_line_up_threads(const Seat *seats, int count, int rank, int *first) {
    const Seat *mine = &seats[rank];
    int threads = 0;
    for (const Seat *other = seats; other < seats + count; other++) {
        cpu_set_t common;
        CPU_AND(&common, &mine->cores, &other->cores);
        if (!share_host(mine, other) || CPU_COUNT(&common) == 0)
            continue;
        if (!CPU_EQUAL(&mine->cores, &other->cores))
            return 0;
        if (other == mine)
            *first = threads;
        threads += other->threads;
    }
    return threads;
}

int seating_place_among_gpu_users(const Seat *seats, int rank) {
    const Seat *mine = &seats[rank];
    int before = 0;
    for (const Seat *other = seats; other < mine; other++)
        before += share_host(mine, other) && mine->open_gpus == other->open_gpus &&
                  strcmp(mine->visible_gpus, other->visible_gpus) == 0;
    return before;
}

/* Not every Slurm confines a task to the cores that it has granted. */
static int default_threads(const Comm *comm) {
    const char *text = getenv("SLURM_CPUS_PER_TASK");
    int64_t granted = 0;
    bool is_limited = text && text_to_int64(text, &granted) && granted > 0 && granted < comm->cores;
    return is_limited ? (int)granted : comm->cores;
}

static bool user_decides_binding(void) {
    return is_set("OMP_PROC_BIND") || is_set("OMP_PLACES") || is_set("GOMP_CPU_AFFINITY") ||
           is_set("KMP_AFFINITY");
}

void seating_take_cores(const Comm *comm) {
    if (!is_set("OMP_NUM_THREADS"))
        omp_set_num_threads(default_threads(comm));
    Seat *seats = gather_seats(comm);
    int first = 0, threads = seating_line_up_threads(seats, comm->size, comm->rank, &first);
    free(seats);
    if (threads > 0 && !user_decides_binding())
        cores_bind_if_full(first, threads);
}

int seating_gpu_place(const Comm *comm) {
    Seat *seats = gather_seats(comm);
    int place = seating_place_among_gpu_users(seats, comm->rank);
    free(seats);
    return place;
}
