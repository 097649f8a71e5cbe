/* Text that grows. */
#pragma once

#include <stddef.h>

typedef struct {
    char *chars; /* NULL until something, even "", is appended; the owner frees it */
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t count);
void text_append_all(Text *text, const char *chars);
