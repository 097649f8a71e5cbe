#include "md/minimize/line_search.h"

/* A step must gain this share of what the first slope promises, or it is halved: Armijo's rule, as
 * in Nocedal and Wright, Numerical Optimization, procedure 3.1. The constants of this file are
 * those with which the iterations are LAMMPS's. */
static const double SUFFICIENT_DECREASE = 0.4, BACKTRACKING = 0.5;
/* Differences of energy, and forces along the line, below these are taken for rounding. */
static const double ENERGY_RESOLUTION = 1e-8, FORCE_RESOLUTION = 1e-28;
/* How far a parabola may miss the energy, as a share of it. */
static const double PARABOLA_TOLERANCE = 0.1;
/* `forcezero` is content once the force along the line has fallen to this share. */
static const double FORCE_REDUCTION = 0.1;
enum { MOST_SECANT_STEPS = 8 };

static bool visit(const Line *line, double alpha, LinePoint *point) {
    point->alpha = alpha;
    return line->visit(line->context, point);
}

static bool give_up(const Line *line, Stop reason, Stop *stop) {
    LinePoint start;
    *stop = reason;
    return visit(line, 0, &start);
}

static double change_at(const Line *line, LinePoint point) {
    return point.energy - line->start.energy;
}

/* Where the force vanishes if it is linear through two points. */
static double secant_root(LinePoint a, LinePoint b) {
    return b.alpha - (b.alpha - a.alpha) * b.force / (b.force - a.force);
}

/* The trapezoid rule for the work between two points is exact for a parabola. */
static bool fits_parabola(LinePoint a, LinePoint b) {
    double work = (b.alpha - a.alpha) * (a.force + b.force) / 2;
    return fabs(a.energy - b.energy - work) <= PARABOLA_TOLERANCE * fabs(a.energy);
}

static bool is_flat(const Line *line, LinePoint a, LinePoint b) {
    return fmin(fabs(b.force), fabs(b.force - a.force)) < FORCE_RESOLUTION &&
           change_at(line, b) > -ENERGY_RESOLUTION;
}

/* With `projects`, it tries the bottom of a parabola that fits. That rests on forces, and so goes
 * on working where differences of energy are lost in rounding. */
static bool backtrack(const Line *line, bool projects, Stop *stop) {
    LinePoint before = line->start, point;
    for (double alpha = line->longest;; alpha *= BACKTRACKING, before = point) {
        TRY(visit(line, alpha, &point));
        if (projects && is_flat(line, before, point))
            return give_up(line, STOP_FLAT, stop);
        double wanted = SUFFICIENT_DECREASE * alpha * line->start.force;
        double bottom = secant_root(before, point);
        if (projects && fits_parabola(before, point) && bottom > 0 && bottom < line->longest) {
            LinePoint projected;
            TRY(visit(line, bottom, &projected));
            if (change_at(line, projected) < ENERGY_RESOLUTION)
                return true;
            point.energy = projected.energy; /* the next parabola is held against this miss */
        } else if (change_at(line, point) <= -wanted) {
            return true;
        }
        if (!(wanted > ENERGY_RESOLUTION))
            return give_up(line, STOP_NO_STEP, stop);
    }
}

/* Regula falsi on the force. A point that is uphill of the start closes the bracket as one with a
 * negative force does, and the bracket is then halved. */
static bool seek_zero_force(const Line *line, Stop *stop) {
    LinePoint low = line->start, high = {0}, point;
    double alpha = line->longest;
    for (int tries = 1;; tries++) {
        TRY(visit(line, alpha, &point));
        bool is_lower = change_at(line, point) < ENERGY_RESOLUTION;
        if (is_lower && (fabs(point.force) <= FORCE_REDUCTION * line->start.force ||
                         (tries == 1 && point.force > 0) || tries >= MOST_SECANT_STEPS))
            return true;
        if (tries >= MOST_SECANT_STEPS && !(alpha * line->start.force > ENERGY_RESOLUTION))
            return give_up(line, STOP_NO_STEP, stop);
        *(is_lower && point.force > 0 ? &low : &high) = point;
        if (tries >= MOST_SECANT_STEPS)
            low = line->start;
        bool has_root = high.force < 0 && tries < MOST_SECANT_STEPS && fits_parabola(low, high);
        alpha = has_root ? secant_root(low, high) : (low.alpha + high.alpha) / 2;
    }
}

bool line_search(const Line *line, LineMethod method, Stop *stop) {
    return method == LINE_FORCE_ZERO ? seek_zero_force(line, stop)
                                     : backtrack(line, method == LINE_QUADRATIC, stop);
}
