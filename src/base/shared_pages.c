#include "base/shared_pages.h"

#include "base/memory.h"

#include <stdint.h>
#include <sys/shm.h>
#include <sys/stat.h>

/* The page before the caller's holds the name. */
static int *name_before(const void *pages) {
    return (int *)((const char *)pages - PAGE_BYTES);
}

void *shared_pages_attach(int name) {
    char *start = shmat(name, NULL, 0);
    return (intptr_t)start == -1 ? NULL : start + PAGE_BYTES;
}

void shared_pages_detach(void *pages) {
    if (pages)
        shmdt(name_before(pages));
}

/* Linux lets a segment that is marked for removal be attached until its last user has gone. */
void *shared_pages_new(size_t bytes, bool is_shared) {
    int name = is_shared && memory_is_available((double)bytes)
                   ? shmget(IPC_PRIVATE, PAGE_BYTES + bytes, S_IRUSR | S_IWUSR)
                   : NO_PAGES_NAME;
    void *pages = NULL;
    if (name != NO_PAGES_NAME) {
        pages = shared_pages_attach(name);
        shmctl(name, IPC_RMID, NULL);
    }
    if (!pages) {
        name = NO_PAGES_NAME;
        pages = (char *)memory_pages(PAGE_BYTES + bytes) + PAGE_BYTES;
    }
    *name_before(pages) = name;
    return pages;
}

int shared_pages_name(const void *pages) {
    return *name_before(pages);
}

void shared_pages_free(void *pages) {
    if (pages && shared_pages_name(pages) == NO_PAGES_NAME)
        free(name_before(pages));
    else
        shared_pages_detach(pages);
}
