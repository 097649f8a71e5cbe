#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

static void *checked(void *memory, double bytes) {
    if (!memory)
        error_fatal("out of host memory while asking for %.0f MB", bytes / 1e6);
    return memory;
}

void *memory_zeroed(size_t count, size_t item_size) {
    return checked(calloc(count ? count : 1, item_size), (double)count * (double)item_size);
}

void *memory_resize(void *memory, size_t count, size_t item_size) {
    return checked(reallocarray(memory, count ? count : 1, item_size),
                   (double)count * (double)item_size);
}

void *memory_pages(size_t bytes) {
    return checked(aligned_alloc(PAGE_BYTES, (bytes / PAGE_BYTES + 1) * PAGE_BYTES), (double)bytes);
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
