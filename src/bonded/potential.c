#define BONDED_SETUP
#include "bonded/potential.h"

enum { HIGHEST_MULTIPLICITY = 1000 };

bool read_degrees(Words *words, void *radians) {
    double degrees = 0;
    TRY(words_number(words, "angle in degrees", &degrees));
    *(double *)radians = degrees * M_PI / 180;
    return true;
}

bool read_phase(Words *words, void *turn) {
    double radians = 0;
    TRY(read_degrees(words, &radians));
    *(Turn *)turn = (Turn){cos(radians), sin(radians)};
    return true;
}

bool read_multiplicity(Words *words, void *multiple) {
    return words_int(words, "n", 0, HIGHEST_MULTIPLICITY, multiple);
}
