/* The pass over the atoms behind confine_atoms. */
#pragma once

#include "accel/kernel.h"
#include "comm/confine.h"
#include "system/cuboid.h"
#include "system/members.h"

/* What a survey reports, as maxima: atom ids, then minus the least and the greatest
 * coordinate along each axis. */
enum { SURVEY_BLOWN, SURVEY_ESCAPED, SURVEY_LOW, SURVEY_HIGH = SURVEY_LOW + 3 };
enum { SURVEY_SIZE = SURVEY_HIGH + 3 };

typedef struct {
    Box box;
    vec3 farthest; /* from the middle of the box, in box lengths */
    Cuboid core;   /* of the box */
    bool bounds_are_fractional;
    vec3 *position;
    ivec3 *image;
    const int64_t *id;
    /* Those that take up the velocity of the face by which they enter; see Flow. */
    Members streaming;
    vec3 *velocity; /* NULL if there are none */
    Triangle box_rate;
} SurveyArgs;

PHYSICS void wrap_atom(const SurveyArgs *a, int i) {
    vec3 image_before = vec3_from(a->image[i]);
    box_wrap(&a->box, &a->position[i], &a->image[i]);
    if (a->velocity && members_include(&a->streaming, i)) {
        vec3 crossings = vec3_sub(vec3_from(a->image[i]), image_before);
        a->velocity[i] = vec3_sub(a->velocity[i], triangle_apply(&a->box_rate, crossings));
    }
}

PHYSICS void widen_bounds(vec3 at, double *survey) {
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        raise_to(&survey[SURVEY_LOW + axis], -at.at[axis]);
        raise_to(&survey[SURVEY_HIGH + axis], at.at[axis]);
    }
}

PHYSICS void wrap_and_survey(const SurveyArgs *a, int i, double *survey) {
    if (!a->bounds_are_fractional && cuboid_holds(&a->core, a->position[i])) {
        widen_bounds(a->position[i], survey);
        return;
    }
    vec3 s = box_to_fractional(&a->box, a->position[i]);
    bool outside = false;
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(s.at[axis] - 0.5) < a->farthest.at[axis])) {
            raise_to(&survey[SURVEY_BLOWN], (double)a->id[i]);
            return;
        }
        outside |= s.at[axis] < 0 || s.at[axis] >= 1;
    }
    if (outside) {
        wrap_atom(a, i);
        if (is_past_fixed_face(&a->box, s)) {
            raise_to(&survey[SURVEY_ESCAPED], (double)a->id[i]);
            return;
        }
    }
    widen_bounds(a->bounds_are_fractional ? s : a->position[i], survey);
}
MAX_KERNEL(wrap_and_survey, SurveyArgs, SURVEY_SIZE)
