#include "io/hdf5_access.h"

#include <pthread.h>

static pthread_mutex_t inside = PTHREAD_MUTEX_INITIALIZER;

void hdf5_enter(void) {
    pthread_mutex_lock(&inside);
    H5dont_atexit(); /* its handler crashes on a file that a full disk kept from closing */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hdf5_leave(void) {
    H5Eclear2(H5E_DEFAULT);
    pthread_mutex_unlock(&inside);
}
