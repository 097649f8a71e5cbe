/* Host memory. These never return NULL: exhaustion is fatal (base/error.h). Release with free(). */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(items) ((int)(sizeof(items) / sizeof((items)[0])))

enum { PAGE_BYTES = 4096 };

/* Whether the node, and the job's limit, have room for so much more. */
bool memory_is_available(double bytes);

void *memory_zeroed(size_t count, size_t item_size);
void *memory_resize(void *memory, size_t count, size_t item_size);
/* Page-aligned and not initialised, so it suits vector loads and can be pinned. */
void *memory_pages(size_t bytes);
char *memory_text(const char *text);
char *memory_printf(const char *format, ...) PRINTF_LIKE(1);

#define NEW(Type) ((Type *)memory_zeroed(1, sizeof(Type)))
