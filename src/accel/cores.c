#include "accel/cores.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* Under OMP_PROC_BIND this thread is already bound to one place, and OpenMP knows the others. */
cpu_set_t cores_allowed(void) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int cores[CPU_SETSIZE];
        omp_get_place_proc_ids(place, cores);
        for (int k = 0; k < omp_get_place_num_procs(place); k++)
            CPU_SET(cores[k], &allowed);
    }
    return allowed;
}

bool cores_start_thread(pthread_t *thread, void *(*work)(void *context), void *context) {
    cpu_set_t allowed = cores_allowed();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (omp_get_num_places() > 0)
        pthread_attr_setaffinity_np(&attributes, sizeof allowed, &allowed);
    bool started = pthread_create(thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void cores_leave_openmp(void) {
    omp_set_num_threads(1);
    /* OpenMP binds a thread when it first meets it, which this question brings about. */
    if (omp_get_place_num() < 0)
        return;
    cpu_set_t allowed = cores_allowed();
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/* A hardware thread. A core is named by the first of its own. */
typedef struct {
    int package, core, number;
} Cpu;

static int read_topology(int cpu, const char *name, int otherwise) {
    char path[128], text[32] = "";
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/%s", cpu, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return otherwise;
    bool has_text = fgets(text, sizeof text, file);
    fclose(file);
    return has_text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int by_nearness(const void *first, const void *second) {
    const Cpu *a = first, *b = second;
    return a->package != b->package ? a->package - b->package
           : a->core != b->core     ? a->core - b->core
                                    : a->number - b->number;
}

/* Returns how many are allowed. */
static int list_cpus(Cpu cpus[CPU_SETSIZE]) {
    cpu_set_t allowed = cores_allowed();
    int count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[count++] = (Cpu){read_topology(cpu, "physical_package_id", 0),
                                  read_topology(cpu, "thread_siblings_list", cpu), cpu};
    qsort(cpus, (size_t)count, sizeof *cpus, by_nearness);
    return count;
}

/* Numbers the places, which are whole cores or else hardware threads. Returns how many there are.
 */
static int number_places(const Cpu *cpus, int count, bool are_cores, int *place_of) {
    int places = 0;
    for (int k = 0; k < count; k++) {
        places += k == 0 || !are_cores || cpus[k].core != cpus[k - 1].core;
        place_of[k] = places - 1;
    }
    return places;
}

/* The main thread keeps all the places of its process, since the threads and programs that it
 * starts inherit them. It settles on the one that the other threads leave free. */
void cores_bind_if_full(int first, int all_threads) {
    Cpu cpus[CPU_SETSIZE];
    int place_of[CPU_SETSIZE], count = list_cpus(cpus), threads = omp_get_max_threads();
    if (number_places(cpus, count, all_threads < count, place_of) != all_threads)
        return;
#pragma omp parallel
    {
        int thread = omp_get_thread_num(), last = thread == 0 ? threads - 1 : thread;
        cpu_set_t own;
        CPU_ZERO(&own);
        for (int k = 0; k < count; k++)
            if (place_of[k] >= first + thread && place_of[k] <= first + last)
                CPU_SET(cpus[k].number, &own);
        sched_setaffinity(0, sizeof own, &own);
    }
}
