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

/* This process's OpenMP threads are those from `first` on, of `all_threads` that share its cores.
 * If those fill the cores exactly, one to a core or one to a hardware thread, each is bound to its
 * own. If they do not, another job may be counting on the same cores, and nothing is bound. */
void cores_bind_if_full(int first, int all_threads);
