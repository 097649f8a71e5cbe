#include "accel/probe_hardware.h"

#include "accel/device.h"
#include "base/memory.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CORE_FOLDER "/sys/devices/system/cpu/cpu%d"

/* The number that a file begins with, or -1. Frees the path. */
static long take_number(char *path) {
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return -1;
    char line[64], *end = line;
    long number = fgets(line, sizeof line, file) ? strtol(line, &end, 10) : -1;
    fclose(file);
    return end == line ? -1 : number;
}

GpuFacts hardware_gpu(void) {
    GpuFacts gpu = {.numa_node = -1};
    if (!device() || !side_runs_cuda(DEVICE))
        return gpu;
    snprintf(gpu.name, sizeof gpu.name, "%s", device()->name());
    cuda_describe_gpu(&gpu);
    gpu.numa_node =
        (int)take_number(memory_printf("/sys/bus/pci/devices/%s/numa_node", gpu.pci_id));
    return gpu;
}

/* Under OMP_PROC_BIND each thread has cores of its own, so all of them are asked. */
cpu_set_t hardware_cores(void) {
    cpu_set_t cores = {0};
#pragma omp parallel
    {
        cpu_set_t mine = {0};
        sched_getaffinity(0, sizeof mine, &mine);
#pragma omp critical
        CPU_OR(&cores, &cores, &mine);
    }
    return cores;
}

/* A core's folder has a link named for its node. */
static void add_numa_node(cpu_set_t *nodes, int core) {
    char *pattern = memory_printf(CORE_FOLDER "/node[0-9]*", core);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0) {
        long node = strtol(strrchr(found.gl_pathv[0], '/') + strlen("/node"), NULL, 10);
        CPU_SET(node, nodes);
    }
    globfree(&found);
    free(pattern);
}

cpu_set_t hardware_numa_nodes(const cpu_set_t *cores) {
    cpu_set_t nodes = {0};
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, cores))
            add_numa_node(&nodes, core);
    return nodes;
}

/* A cache is counted with the first of the cores that share it. */
static size_t last_cache_led_by(int core) {
    enum { HIGHEST_INDEX = 4, KIB = 1024 };
    for (int index = HIGHEST_INDEX; index >= 0; index--) {
        long size = take_number(memory_printf(CORE_FOLDER "/cache/index%d/size", core, index));
        if (size <= 0)
            continue;
        char *sharers = memory_printf(CORE_FOLDER "/cache/index%d/shared_cpu_list", core, index);
        return take_number(sharers) == core ? (size_t)size * KIB : 0;
    }
    return 0;
}

size_t hardware_cache_bytes(void) {
    size_t bytes = 0;
    for (int core = 0, cores = (int)sysconf(_SC_NPROCESSORS_CONF); core < cores; core++)
        bytes += last_cache_led_by(core);
    return bytes;
}
