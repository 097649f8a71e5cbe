#include "pair/hybrid/watch.h"

#include "base/memory.h"
#include "pair/hybrid/watch_kernels.h"

typedef struct {
    ForceTerm base;
    ForceTerm *inner;
    int slot;
} Watch;

static ForceTerm *inner_of(ForceTerm *term) {
    return ((Watch *)term)->inner;
}

static bool refresh(ForceTerm *term, const ForceStep *step) {
    return inner_of(term)->refresh(inner_of(term), step);
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    inner_of(term)->prepare(inner_of(term), step);
}

static bool start(ForceTerm *term, const ForceStep *step) {
    return inner_of(term)->start(inner_of(term), step);
}

static void note(const Watch *watch, const ForceStep *step, double sign) {
    if (step->level == TALLY_ENERGY)
        note_pair_energy_launch(
            step->atom_side, 2,
            &(NotePairEnergyArgs){array_modify(step->tally, step->atom_side), watch->slot, sign});
}

static void finish(ForceTerm *term, const ForceStep *step) {
    note((Watch *)term, step, -1);
    inner_of(term)->finish(inner_of(term), step);
    note((Watch *)term, step, 1);
}

static void destroy(ForceTerm *term) {
    inner_of(term)->destroy(inner_of(term));
    free(term);
}

ForceTerm *watch_term(ForceTerm *term, int slot) {
    Watch *watch = NEW(Watch);
    *watch = (Watch){{.side = term->side,
                      .phase = term->phase,
                      .refresh = refresh,
                      .prepare = prepare,
                      .start = start,
                      .finish = finish,
                      .destroy = destroy},
                     term,
                     slot};
    return &watch->base;
}
