/* The cores on which this process may run. */
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

cpu_set_t cores_allowed(void);
/* As pthread_create, but the thread may run on any of them, even if its starter is bound to one. */
bool cores_start_thread(pthread_t *thread, void *(*work)(void *context), void *context);
/* Keeps the OpenMP loops of such a thread to itself, and undoes the binding that OpenMP gives it.
 */
void cores_leave_openmp(void);
