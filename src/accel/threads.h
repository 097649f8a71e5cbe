/* Sharing a range of items among host threads or ranks. */
#pragma once

#include "base/portable.h"

typedef struct {
    int first, end;
} Span;

PHYSICS int span_length(Span span) {
    return span.end - span.first;
}

/* Part `part` of 0..count cut into `parts` nearly equal spans. */
PHYSICS Span span_of_part(int count, int part, int parts) {
    Span span = {(int)((int64_t)count * part / parts), (int)((int64_t)count * (part + 1) / parts)};
    return span;
}
