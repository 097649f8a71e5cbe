/* Host memory that the other processes of a node can attach, as System V segments. Unlike files in
 * /dev/shm, these take no room from MPI, and a killed job leaves none behind. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { NO_PAGES_NAME = -1 };

/* As memory_pages(). They are private unless `is_shared`, or if the system has no segment left. */
void *shared_pages_new(size_t bytes, bool is_shared);
/* Takes NULL too. Other processes keep the pages for as long as they have them attached. */
void shared_pages_free(void *pages);
/* What another process attaches them by; NO_PAGES_NAME if they are private. */
int shared_pages_name(const void *pages);

/* NULL if this process has no right to pages of that name, or if there are none. */
void *shared_pages_attach(int name);
/* Takes NULL too. */
void shared_pages_detach(void *pages);
