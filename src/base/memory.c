#include "base/memory.h"

#include "base/memory_room.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* From this size on, touching the memory costs far more than finding out whether it is there. */
enum { BYTES_WORTH_A_LOOK = 16 << 20 };

static void *checked(void *memory, double bytes) {
    if (!memory)
        error_fatal("out of host memory while asking for %.0f MB; use more nodes or fewer atoms",
                    bytes / 1e6);
    return memory;
}

bool memory_is_available(double bytes) {
    return bytes < BYTES_WORTH_A_LOOK || bytes <= memory_room("").available;
}

void *memory_zeroed(size_t count, size_t item_size) {
    double bytes = (double)count * (double)item_size;
    return checked(memory_is_available(bytes) ? calloc(count ? count : 1, item_size) : NULL, bytes);
}

void *memory_resize(void *memory, size_t count, size_t item_size) {
    double bytes = (double)count * (double)item_size;
    bool fits = memory_is_available(bytes - (double)malloc_usable_size(memory));
    return checked(fits ? reallocarray(memory, count ? count : 1, item_size) : NULL, bytes);
}

void *memory_pages(size_t bytes) {
    size_t whole_pages = (bytes / PAGE_BYTES + 1) * PAGE_BYTES;
    return checked(memory_is_available((double)bytes) ? aligned_alloc(PAGE_BYTES, whole_pages)
                                                      : NULL,
                   (double)bytes);
}

char *memory_text(const char *text) {
    return checked(strdup(text), (double)strlen(text));
}

char *memory_printf(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text, 0);
}
