#include "comm/confine.h"

#include "accel/reply.h"
#include "base/error.h"
#include "comm/confine_kernels.h"

#include <inttypes.h>
#include <string.h>

/* Crossings must fit an int. */
static const double MOST_BOX_LENGTHS = 1e9;

static void take_survey(System *system, const Comm *comm, Side side, double longest_jump,
                        double survey[SURVEY_SIZE]) {
    Atoms *atoms = &system->atoms;
    SurveyArgs arguments = {.box = *system_box(system, HOST),
                            .position = array_modify(&atoms->position, side),
                            .image = array_modify(&atoms->image, side),
                            .id = array_read(&atoms->id, side)};
    if (system->flow.wrapped) {
        arguments.streaming = members_of(atoms, system->flow.wrapped, side);
        arguments.velocity = array_modify(&atoms->velocity, side);
        arguments.box_rate = system->flow.rate;
    }
    vec3 height = box_heights(&arguments.box);
    for (int axis = 0; axis < 3; axis++)
        arguments.farthest.at[axis] =
            box_is_periodic(&arguments.box, axis)
                ? fmin(0.5 + fmax(1, longest_jump / height.at[axis]), MOST_BOX_LENGTHS)
                : INFINITY;
    arguments.core = cuboid_within(&arguments.box, vec3_of(0, 0, 0), vec3_of(1, 1, 1));
    arguments.bounds_are_fractional = box_is_shrink_wrapped(&arguments.box);
    Reply reply;
    wrap_and_survey_launch(side, atoms->count, &arguments, reply_open(&reply, side));
    reply_read(&reply, survey, SURVEY_SIZE);
    comm_max(comm, survey, SURVEY_SIZE);
}

static void shrink_wrap(Box *box, const double survey[SURVEY_SIZE]) {
    for (int axis = 0; axis < 3; axis++) {
        double *lo = &box->lo.at[axis], *hi = &box->hi.at[axis], length = *hi - *lo;
        double given_lo = box->given_lo.at[axis], given_hi = box->given_hi.at[axis];
        double clearance = SHRINK_CLEARANCE * (given_hi - given_lo);
        double below = *lo - survey[SURVEY_LOW + axis] * length - clearance;
        double above = *lo + survey[SURVEY_HIGH + axis] * length + clearance;
        const Boundary *faces = box->boundary[axis];
        if (faces[0] >= BOUNDARY_SHRINK)
            *lo = faces[0] == BOUNDARY_SHRINK ? below : fmin(below, given_lo);
        if (faces[1] >= BOUNDARY_SHRINK)
            *hi = faces[1] == BOUNDARY_SHRINK ? above : fmax(above, given_hi);
    }
}

bool confine_atoms(System *system, const Comm *comm, Side side, double longest_jump,
                   Confinement *found) {
    double survey[SURVEY_SIZE];
    take_survey(system, comm, side, longest_jump, survey);
    if (survey[SURVEY_BLOWN] > 0)
        return FAIL("atom %" PRId64 " is lost: its position is not finite, or it crossed the whole "
                    "box in one go; look for overlapping atoms or too long a timestep",
                    (int64_t)survey[SURVEY_BLOWN]);
    if (box_is_shrink_wrapped(system_box(system, HOST)) && isfinite(survey[SURVEY_HIGH])) {
        Box *box = system_modify_box(system, HOST);
        shrink_wrap(box, survey);
        if (box->triclinic) /* the tilted faces have moved too */
            take_survey(system, comm, side, INFINITY, survey);
    }
    found->escaped = survey[SURVEY_ESCAPED] > 0 ? (int64_t)survey[SURVEY_ESCAPED] : 0;
    memcpy(found->bounds, survey + SURVEY_LOW, sizeof found->bounds);
    return true;
}
