/* Host memory that the other processes of a node can attach. It is cut from a pool, a file that is
 * only in memory and has no path. Unlike files in /dev/shm, that takes no room from MPI, and a
 * killed job leaves none behind. Unlike a System V segment, Linux maps it many pages to a fault. */
#pragma once

#include "base/portable.h"

/* Pages of a pool, which never gives the same ones out twice. */
typedef struct ALIGNED(8) {
    uint32_t first, count; /* the count is 0 if they are private */
} PagesName;

/* As memory_pages(), but shared ones hold zeros. They are private unless `is_shared`, or if the
 * pool cannot grow. */
void *shared_pages_new(size_t bytes, bool is_shared);
/* Takes NULL too. A process that still has them attached sees zeros. */
void shared_pages_free(void *pages);
PagesName shared_pages_name(const void *pages);

typedef struct {
    int process, descriptor;
    uint64_t device, inode;
} PoolAddress;

/* Of this process's pool, which lasts for as long as any of its shared pages. */
PoolAddress shared_pool_address(void);
/* NULL if they are private, or if their process is out of this one's sight. */
void *shared_pages_attach(PoolAddress pool, PagesName name);
/* Takes NULL too. */
void shared_pages_detach(void *pages, PagesName name);
