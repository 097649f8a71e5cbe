#include "accel/cores.h"

#include <omp.h>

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
