/* The internal coordinates of a few atoms. Each has a function that measures it, and one that turns
 * the energy's slope along it into forces. A slope that is a constant 0 costs nothing. */
#pragma once

#include "base/vec3.h"
#include "system/topology.h"

/* An angle's gradient is that of its cosine over its sine. As in LAMMPS the sine counts as at least
 * this, so the force fades within 0.06 degrees of a straight line. */
#define SMALLEST_SINE 1e-3
/* Three atoms span no plane if the square of their angle's sine is below this. */
#define COLLINEAR_SINE_SQUARED 1e-20

/* A term's atoms, as the nearest images to the one that holds it, and the forces on them. */
typedef struct {
    vec3 at[MOST_TERM_ATOMS], force[MOST_TERM_ATOMS];
} Body;

/* Adds `force` to one atom, and the reaction to another. */
PHYSICS void body_push(Body *body, int atom, int against, vec3 force) {
    body->force[atom] = vec3_add(body->force[atom], force);
    body->force[against] = vec3_sub(body->force[against], force);
}

/* The distance between two atoms. */
typedef struct {
    int from, to;
    double r, inverse; /* atoms in one place have 0 for both, and no direction */
    vec3 direction;
} Stretch;

PHYSICS Stretch stretch_of(const Body *body, int from, int to) {
    vec3 arm = vec3_sub(body->at[to], body->at[from]);
    double r = vec3_norm(arm), inverse = r > 0 ? 1 / r : 0;
    Stretch stretch = {from, to, r, inverse, vec3_scale(inverse, arm)};
    return stretch;
}

PHYSICS void stretch_push(Body *body, const Stretch *stretch, double slope) {
    if (slope != 0)
        body_push(body, stretch->to, stretch->from, vec3_scale(-slope, stretch->direction));
}

/* Turns an arm towards `pull`: the forces of an energy -direction . pull. */
PHYSICS void stretch_turn(Body *body, const Stretch *arm, vec3 pull) {
    vec3 across = vec3_add_scaled(pull, -vec3_dot(pull, arm->direction), arm->direction);
    body_push(body, arm->to, arm->from, vec3_scale(arm->inverse, across));
}

/* The angle between two arms that leave one atom. */
typedef struct {
    Stretch arm[2];
    double cosine, sine;
} Bend;

PHYSICS double clamp_to_unit(double value) {
    return value > 1 ? 1 : value < -1 ? -1 : value;
}

/* The sine for a cosine, or the reverse. */
PHYSICS double complement(double value) {
    return sqrt(1 - value * value);
}

PHYSICS double over_sine(double value, double sine) {
    return value / (sine > SMALLEST_SINE ? sine : SMALLEST_SINE);
}

PHYSICS Bend bend_of(const Body *body, int first, int apex, int last) {
    Stretch a = stretch_of(body, apex, first), b = stretch_of(body, apex, last);
    double cosine = clamp_to_unit(vec3_dot(a.direction, b.direction));
    Bend bend = {{a, b}, cosine, complement(cosine)};
    return bend;
}

/* In radians. */
PHYSICS double bend_angle(const Bend *bend) {
    return acos(bend->cosine);
}

PHYSICS void bend_push_cosine(Body *body, const Bend *bend, double slope) {
    if (slope != 0) {
        stretch_turn(body, &bend->arm[0], vec3_scale(-slope, bend->arm[1].direction));
        stretch_turn(body, &bend->arm[1], vec3_scale(-slope, bend->arm[0].direction));
    }
}

PHYSICS void bend_push_angle(Body *body, const Bend *bend, double slope) {
    if (slope != 0)
        bend_push_cosine(body, bend, -over_sine(slope, bend->sine));
}

/* An angle as a point on the unit circle, so that sums and multiples need no trigonometry. */
typedef struct {
    double cosine, sine;
} Turn;

PHYSICS Turn turn_add(Turn a, Turn b) {
    Turn sum = {a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
    return sum;
}

/* n phi - phase */
PHYSICS Turn turn_multiple(int n, Turn phi, Turn phase) {
    Turn turn = {phase.cosine, -phase.sine};
    for (int k = 0; k < n; k++)
        turn = turn_add(turn, phi);
    return turn;
}

/* The dihedral angle of four atoms, with IUPAC's sign and 180 degrees for trans. Its gradient is
 * that of Blondel and Karplus, J. Comput. Chem. 17, 1132 (1996), which is finite at every angle.
 * If three of the atoms are in line, the cosine, the sine and the gradient are all 0. */
typedef struct {
    Turn phi;
    vec3 end_gradient[2];
    double overhang[2]; /* how far each end atom lies beyond its end of the axis, in axis lengths */
} Twist;

PHYSICS Twist twist_of(const Body *body) {
    vec3 f = vec3_sub(body->at[0], body->at[1]), g = vec3_sub(body->at[1], body->at[2]),
         h = vec3_sub(body->at[3], body->at[2]), a = vec3_cross(f, g), b = vec3_cross(h, g);
    double aa = vec3_dot(a, a), bb = vec3_dot(b, b), gg = vec3_dot(g, g), axis = sqrt(gg);
    bool defined = aa > COLLINEAR_SINE_SQUARED * gg * vec3_dot(f, f) &&
                   bb > COLLINEAR_SINE_SQUARED * gg * vec3_dot(h, h);
    double over_a = defined ? 1 / sqrt(aa) : 0, over_b = defined ? 1 / sqrt(bb) : 0;
    double over_gg = defined ? 1 / gg : 0;
    Twist twist = {{vec3_dot(a, b) * over_a * over_b, axis * vec3_dot(a, h) * over_a * over_b},
                   {vec3_scale(-axis * over_a * over_a, a), vec3_scale(axis * over_b * over_b, b)},
                   {vec3_dot(f, g) * over_gg, -vec3_dot(h, g) * over_gg}};
    return twist;
}

PHYSICS void twist_push(Body *body, const Twist *twist, double slope) {
    if (slope != 0) {
        vec3 first = vec3_scale(-slope, twist->end_gradient[0]);
        vec3 last = vec3_scale(-slope, twist->end_gradient[1]);
        body_push(body, 0, 1, first);
        body_push(body, 3, 2, last);
        body_push(
            body, 2, 1,
            vec3_add_scaled(vec3_scale(twist->overhang[0], first), -twist->overhang[1], last));
    }
}

/* The mean of the three angles that each of three arms makes with the plane of the other two
 * (Wilson, Decius and Cross, Molecular Vibrations). bends[k] joins arm k to arm k + 1, in a ring.
 */
PHYSICS double umbrella_volume(const Bend *bends) {
    return vec3_dot(bends[0].arm[0].direction,
                    vec3_cross(bends[1].arm[0].direction, bends[2].arm[0].direction));
}

PHYSICS double umbrella_angle(const Bend *bends) {
    double sum = 0;
    UNROLL(3)
    for (int k = 0; k < 3; k++)
        sum += asin(clamp_to_unit(over_sine(umbrella_volume(bends), bends[k].sine)));
    return sum / 3;
}

PHYSICS void umbrella_push(Body *body, const Bend *bends, double slope) {
    if (slope == 0)
        return;
    double by_volume = 0;
    UNROLL(3)
    for (int k = 0; k < 3; k++) {
        double sine = clamp_to_unit(over_sine(umbrella_volume(bends), bends[k].sine));
        double share = over_sine(over_sine(slope / 3, complement(sine)), bends[k].sine);
        by_volume += share;
        bend_push_angle(body, &bends[k], -share * sine * bends[k].cosine);
    }
    UNROLL(3)
    for (int k = 0; k < 3; k++) {
        const Bend *facing = &bends[(k + 1) % 3];
        vec3 normal = vec3_cross(facing->arm[0].direction, facing->arm[1].direction);
        stretch_turn(body, &bends[k].arm[0], vec3_scale(-by_volume, normal));
    }
}
