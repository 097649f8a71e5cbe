/* Where each rank runs, and what is wrong with that. */
#pragma once

#include "accel/probe_hardware.h"
#include "comm/comm.h"

typedef struct {
    int rank, threads;
    char host[128];
    cpu_set_t cores, numa_nodes;
    GpuFacts gpu;
} Binding;

typedef struct {
    char **lines;
    int count;
} Warnings;

/* Those of all ranks, in rank order; the caller frees them. Collective. */
Binding *bindings_gather(const Comm *comm);
bool bindings_share_host(const Binding *a, const Binding *b);
bool bindings_share_gpu(const Binding *a, const Binding *b);

/* For each host, at most one line for each of: ranks that share cores, more threads than cores,
 * ranks that share a GPU, and ranks far from their GPU. It looks at nothing but its arguments. */
Warnings bindings_check(const Binding *bindings, int count);
void warnings_release(Warnings *warnings);

/* As in "0-3,8"; "" for an empty set. The caller frees it. */
char *bindings_spell_set(const cpu_set_t *set);
