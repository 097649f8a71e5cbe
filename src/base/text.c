#include "base/text.h"

#include "base/memory.h"

#include <string.h>

void text_append(Text *text, const char *chars, size_t count) {
    if (text->length + count >= text->capacity) {
        text->capacity = 2 * text->length + count + 1;
        text->chars = memory_resize(text->chars, text->capacity, 1);
    }
    memcpy(text->chars + text->length, chars, count);
    text->length += count;
    text->chars[text->length] = '\0';
}

void text_append_all(Text *text, const char *chars) {
    text_append(text, chars, strlen(chars));
}
