#include "base/shared_pages.h"

#include "base/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_FILE = -1 };

/* Freed pages leave holes in the file, which take no memory. */
static struct {
    int descriptor, blocks;
    uint32_t pages;
} own_pool = {.descriptor = NO_FILE};

/* The system's pages can be larger than PAGE_BYTES. */
static size_t bytes_in(size_t pages) {
    return pages * (size_t)getpagesize();
}

/* The page before the caller's holds the name. */
static PagesName *name_before(const void *pages) {
    return (PagesName *)((const char *)pages - PAGE_BYTES);
}

static void *map_pages(int descriptor, PagesName name) {
    char *start = mmap(NULL, bytes_in(name.count), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                       (off_t)bytes_in(name.first));
    return start == MAP_FAILED ? NULL : start + PAGE_BYTES;
}

static void close_pool_if_empty(void) {
    if (own_pool.blocks > 0 || own_pool.descriptor == NO_FILE)
        return;
    close(own_pool.descriptor);
    own_pool.descriptor = NO_FILE;
    own_pool.pages = 0;
}

/* To pass `ulimit -f` would end the process. */
static bool grow_pool(size_t pages) {
    size_t all = own_pool.pages + pages;
    struct rlimit limit;
    if (all > UINT32_MAX || getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes_in(all) > limit.rlim_cur)
        return false;
    if (own_pool.descriptor == NO_FILE)
        own_pool.descriptor = memfd_create("duomd", MFD_CLOEXEC);
    if (ftruncate(own_pool.descriptor, (off_t)bytes_in(all)) != 0)
        return false;
    own_pool.pages = (uint32_t)all;
    return true;
}

static void *take_from_pool(size_t bytes) {
    size_t count = (PAGE_BYTES + bytes) / bytes_in(1) + 1;
    PagesName name = {own_pool.pages, (uint32_t)count};
    void *pages = memory_is_available((double)bytes) && grow_pool(count)
                      ? map_pages(own_pool.descriptor, name)
                      : NULL;
    if (pages) {
        *name_before(pages) = name;
        own_pool.blocks++;
    }
    close_pool_if_empty();
    return pages;
}

void *shared_pages_new(size_t bytes, bool is_shared) {
    void *pages = is_shared ? take_from_pool(bytes) : NULL;
    if (pages)
        return pages;
    pages = (char *)memory_pages(PAGE_BYTES + bytes) + PAGE_BYTES;
    *name_before(pages) = (PagesName){0};
    return pages;
}

PagesName shared_pages_name(const void *pages) {
    return *name_before(pages);
}

void shared_pages_free(void *pages) {
    if (!pages)
        return;
    PagesName name = shared_pages_name(pages);
    if (name.count == 0) {
        free(name_before(pages));
        return;
    }
    shared_pages_detach(pages, name);
    fallocate(own_pool.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)bytes_in(name.first), (off_t)bytes_in(name.count));
    own_pool.blocks--;
    close_pool_if_empty();
}

PoolAddress shared_pool_address(void) {
    struct stat file = {0};
    fstat(own_pool.descriptor, &file);
    return (PoolAddress){getpid(), own_pool.descriptor, file.st_dev, file.st_ino};
}

/* In another container, the same process id can be a stranger's. */
static int open_pool(PoolAddress pool) {
    char *path = memory_printf("/proc/%d/fd/%d", pool.process, pool.descriptor);
    struct stat file;
    bool is_it = stat(path, &file) == 0 && file.st_dev == pool.device && file.st_ino == pool.inode;
    int descriptor = is_it ? open(path, O_RDWR | O_CLOEXEC) : NO_FILE;
    free(path);
    return descriptor;
}

void *shared_pages_attach(PoolAddress pool, PagesName name) {
    int descriptor = name.count > 0 ? open_pool(pool) : NO_FILE;
    if (descriptor == NO_FILE)
        return NULL;
    void *pages = map_pages(descriptor, name);
    close(descriptor);
    return pages;
}

void shared_pages_detach(void *pages, PagesName name) {
    if (pages)
        munmap(name_before(pages), bytes_in(name.count));
}
