/* fix spring: ties a group's centre of mass to a point, or to that of another group. */
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/spring_kernels.h"
#include "md/driving/styles.h"

#include <string.h>

/* A tether's head is the fix's group. A couple runs from the fix's group to the partner. */
typedef struct {
    Forcing forcing;
    Spring spring;
    char *partner;    /* NULL for a tether */
    Array tail, head; /* their sums; empty before the first run */
} GroupSpring;

static void pull(GroupSpring *spring, const AtomSet *end, bool is_tail) {
    Atoms *atoms = &end->system->atoms;
    pull_group_launch(
        end->side, atoms->count,
        &(PullGroupArgs){.atoms = atom_set_view(end),
                         .spring = spring->spring,
                         .tail = spring->partner ? array_read(&spring->tail, end->side) : NULL,
                         .head = array_read(&spring->head, end->side),
                         .is_tail = is_tail,
                         .force = array_modify(&atoms->force, end->side)});
}

static bool act(Fix *fix, const FixStep *step) {
    GroupSpring *spring = (GroupSpring *)fix;
    AtomSet tail = fix_atoms(fix, step), head = tail;
    if (spring->partner) {
        TRY(groups_require(step->scope->groups, spring->partner, &head.group));
        if (head.group == tail.group)
            return FAIL("a spring cannot couple the group '%s' to itself", spring->partner);
        group_sum(&tail, MEASURE_CENTRE, &spring->tail);
    }
    group_sum(&head, MEASURE_CENTRE, &spring->head);
    pull(spring, &head, false);
    if (spring->partner)
        pull(spring, &tail, true);
    return true;
}

static SpringState latest_state(GroupSpring *spring) {
    if (spring->head.count == 0)
        return (SpringState){0};
    return spring_between(&spring->spring, spring->partner ? array_read(&spring->tail, HOST) : NULL,
                          array_read(&spring->head, HOST));
}

static double energy(Fix *fix, const FixStep *step) {
    (void)step;
    return latest_state((GroupSpring *)fix).energy;
}

/* The force on the fix's group, and its size, which is negative if the spring is compressed. */
static void forces(Fix *fix, const FixStep *step, double *values) {
    (void)step;
    GroupSpring *spring = (GroupSpring *)fix;
    SpringState state = latest_state(spring);
    vec3 force = vec3_scale(spring->partner ? -1 : 1, state.force);
    memcpy(values, force.at, sizeof force);
    values[3] = copysign(vec3_norm(force), state.tension);
}

static void destroy(Fix *fix) {
    GroupSpring *spring = (GroupSpring *)fix;
    array_release(&spring->tail);
    array_release(&spring->head);
    free(spring->partner);
    forcing_destroy(fix);
}

static const FixMethods methods = {FORCING_METHODS(act), .scalar = energy, .vector = forces,
                                   .destroy = destroy};

bool fix_spring_new(Words *words, const FixStep *step, Fix **fix) {
    enum { TETHER, COUPLE };
    static const char *const styles[] = {"tether", "couple", NULL};
    GroupSpring *made = forcing_new(
        sizeof *made, (Fix){.methods = &methods, .vector_size = 4, .has_energy = true}, fix);
    made->tail = made->head = ARRAY_OF(double, "group sums");
    int style = TETHER;
    TRY(words_choice(words, "spring style", styles, &style));
    if (style == COUPLE) {
        GroupMask partner = 0;
        TRY(words_copy(words, "the second group", &made->partner));
        TRY(groups_require(step->scope->groups, made->partner, &partner));
    }
    Spring *spring = &made->spring;
    TRY(words_number(words, "K", &spring->stiffness));
    for (int axis = 0; axis < 3; axis++)
        TRY(read_optional(words, "a coordinate", &spring->offset.at[axis], &spring->axes.at[axis]));
    return words_non_negative(words, "R0", &spring->length);
}
