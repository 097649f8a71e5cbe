/* What a measured value stands for. All travel as doubles, which hold whole numbers up to 2^53. */
#pragma once

#include <stdint.h>

typedef enum {
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_ELEMENT, /* an atom type, shown by the name of its element */
} ValueKind;

#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)
