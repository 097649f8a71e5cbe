/* The periodic cell at one step: what turns the system into the reduced problem, and back. */
#pragma once

#include "system/box.h"

/* What a run keeps fixed. */
typedef struct {
    double g_ewald;
    double coulomb; /* the constant, in the dielectric */
    double charge_unit;
    double stretch; /* of the box's third edge, for a slab */
    vec3 shift;     /* added to fractional coordinates */
} Reducer;

typedef struct {
    vec3 origin;
    vec3 gradient[3]; /* of each fractional coordinate; the first `axis` components are 0 */
    vec3 wave[3];     /* the reduced wave vector of one cycle along each edge */
    double volume, height;
    double energy_unit;
} Frame;

PHYSICS Frame frame_of(const Box *box, const Reducer *reducer) {
    Frame frame;
    double g = reducer->g_ewald, q = reducer->charge_unit;
    vec3 x = box_unspan(box, vec3_of(1, 0, 0)), y = box_unspan(box, vec3_of(0, 1, 0)),
         z = box_unspan(box, vec3_of(0, 0, 1));
    for (int axis = 0; axis < 3; axis++) {
        frame.gradient[axis] = vec3_scale(axis == 2 ? 1 / reducer->stretch : 1,
                                          vec3_of(x.at[axis], y.at[axis], z.at[axis]));
        frame.wave[axis] = vec3_scale(M_PI / g, frame.gradient[axis]);
    }
    frame.origin = box->lo;
    frame.volume = box_volume(box) * reducer->stretch;
    frame.height = box_lengths(box).z * reducer->stretch;
    frame.energy_unit = M_PI * reducer->coulomb * q * q / (frame.volume * g * g);
    return frame;
}
