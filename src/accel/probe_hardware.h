/* What the operating system and the driver say of the cores, the caches and the GPU. */
#pragma once

#include "accel/variant.h"

#include <sched.h>

typedef struct {
    char name[96];   /* "" if there is no GPU */
    char pci_id[32]; /* as in 0000:3b:00.0 */
    int numa_node;   /* -1 if it is not known */
    size_t cache_bytes;
} GpuFacts;

/* The open device, if it is a real GPU. */
GpuFacts hardware_gpu(void);
DECLARE_CUDA_LAUNCH(cuda_describe_gpu, GpuFacts *gpu)

/* The cores on which any of this rank's threads may run. */
cpu_set_t hardware_cores(void);
/* The set of the NUMA nodes that those cores are on; empty if the system does not say. */
cpu_set_t hardware_numa_nodes(const cpu_set_t *cores);
/* All of this host's last-level caches together; 0 if the system does not say. */
size_t hardware_cache_bytes(void);
