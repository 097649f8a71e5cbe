#include "system/slope.h"

bool slope_read(Slope *slope, Words *words, bool of_velocity) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    static const char *const velocities[] = {"vx", "vy", "vz", NULL};
    TRY(words_choice(words, "ramp direction", of_velocity ? velocities : axes, &slope->direction));
    TRY(words_number(words, "the ramp's first value", &slope->value[0]));
    TRY(words_number(words, "the ramp's last value", &slope->value[1]));
    TRY(words_choice(words, "ramp axis", axes, &slope->axis));
    TRY(words_number(words, "the ramp's first coordinate", &slope->coordinate[0]));
    TRY(words_number(words, "the ramp's last coordinate", &slope->coordinate[1]));
    return slope->coordinate[0] != slope->coordinate[1] ||
           FAIL("the ramp begins and ends at the same coordinate, %g", slope->coordinate[0]);
}

void slope_scale(Slope *slope, vec3 spacing) {
    for (int end = 0; end < 2; end++) {
        slope->value[end] *= spacing.at[slope->direction];
        slope->coordinate[end] *= spacing.at[slope->axis];
    }
}
