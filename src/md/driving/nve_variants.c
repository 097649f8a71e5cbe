/* fix nve/limit and nve/noforce. */
#include "base/memory.h"
#include "md/driving/nve_variants_kernels.h"
#include "md/driving/styles.h"
#include "md/integrator.h"

typedef struct {
    Integrator integrator;
    double longest_move;
    /* How many kicks broke the limit on this rank: in the latest half step, and in the run. */
    Array limited, all_limited;
} Limiter;

static bool setup_limiter(Fix *fix, const FixStep *step) {
    Limiter *limiter = (Limiter *)fix;
    integrator_setup(&limiter->integrator, step);
    if (!step->goes_on)
        array_zero(&limiter->all_limited, HOST);
    return true;
}

static bool take_half_step(Limiter *limiter, const FixStep *step, vec3 *position) {
    kick_within_limit_launch(
        step->side, step->system->atoms.count,
        &(LimitedMotionArgs){.motion = integrator_motion(&limiter->integrator, step),
                             .position = position,
                             .speed_limit = limiter->longest_move / step->clock->timestep},
        array_overwrite(&limiter->limited, step->side));
    tally_add(&limiter->all_limited, &limiter->limited, step->side);
    return true;
}

static bool begin_limited_step(Fix *fix, const FixStep *step) {
    return take_half_step((Limiter *)fix, step,
                          array_modify(&step->system->atoms.position, step->side));
}

static bool end_limited_step(Fix *fix, const FixStep *step) {
    return take_half_step((Limiter *)fix, step, NULL);
}

static double count_limited(Fix *fix, const FixStep *step) {
    double count = *(const double *)array_read(&((Limiter *)fix)->all_limited, HOST);
    comm_sum(step->comm, &count, 1);
    return count;
}

static void carry_limiter(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    carry_sums(carrier, &((Limiter *)fix)->all_limited);
}

static void destroy_limiter(Fix *fix) {
    Limiter *limiter = (Limiter *)fix;
    array_release(&limiter->limited);
    array_release(&limiter->all_limited);
    integrator_destroy(fix);
}

bool fix_nve_limit_new(Words *words, const FixStep *step, Fix **fix) {
    static const FixMethods methods = {
        .setup = setup_limiter,
        .stage = {[FIX_BEGIN_STEP] = begin_limited_step, [FIX_END_STEP] = end_limited_step},
        .scalar = count_limited,
        .carry = carry_limiter,
        .destroy = destroy_limiter};
    (void)step;
    Limiter *limiter = NEW(Limiter);
    integrator_init(&limiter->integrator, &methods);
    *fix = &limiter->integrator.fix;
    (*fix)->scalar_is_extensive = true;
    limiter->limited = limiter->all_limited = ARRAY_OF(double, "limited kicks");
    array_reset(&limiter->limited, 1);
    array_reset(&limiter->all_limited, 1);
    array_zero(&limiter->all_limited, HOST);
    return words_positive(words, "xmax", &limiter->longest_move);
}

static bool drift(Fix *fix, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    coast_launch(step->side, atoms->count,
                 &(CoastArgs){.motion = integrator_motion((Integrator *)fix, step),
                              .position = array_modify(&atoms->position, step->side)});
    return true;
}

bool fix_nve_noforce_new(Words *words, const FixStep *step, Fix **fix) {
    static const FixMethods methods = {.setup = integrator_plain_setup,
                                       .stage = {[FIX_BEGIN_STEP] = drift},
                                       .destroy = integrator_destroy};
    (void)words;
    (void)step;
    *fix = integrator_new(&methods);
    return true;
}
