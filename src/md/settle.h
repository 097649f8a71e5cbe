/* SETTLE (Miyamoto and Kollman, J. Comput. Chem. 13, 952, 1992): SHAKE's solution for an isosceles
 * triangle, such as water, in closed form.
 *
 * The centre is a and the satellites are b and c. Stage 0 is the present, 1 the prediction, 2 the
 * rigid triangle tilted to the predicted heights above the present plane, and 3 the same once it is
 * turned about that plane's normal. */
#pragma once

#include "md/cluster.h"

PHYSICS vec3 unit_vector(vec3 v) {
    return vec3_scale(1 / vec3_norm(v), v);
}

PHYSICS double cosine_from(double sine) {
    return sqrt(1 - sine * sine);
}

/* The satellites, in a frame whose z is normal to the present plane. */
typedef struct {
    vec3 b, c;
} Satellites;

PHYSICS Satellites satellites_in(const matrix3 *frame, vec3 b, vec3 c) {
    Satellites satellites = {matrix3_apply(frame, b), matrix3_apply(frame, c)};
    return satellites;
}

PHYSICS vec3 out_of_frame(const matrix3 *frame, vec3 v) {
    vec3 sum = vec3_add_scaled(vec3_scale(v.x, frame->row[0]), v.y, frame->row[1]);
    return vec3_add_scaled(sum, v.z, frame->row[2]);
}

/* Stage 2, about the centre of mass. `share` is a satellite's part of the whole mass. Pulls lie in
 * the plane, so the heights stay as predicted, and they decide the angles phi and psi. */
PHYSICS Satellites settle_tilt(const Cluster *cluster, double share, double a_height,
                               Satellites predicted) {
    double rc = cluster->length[2] / 2;
    double altitude = sqrt(cluster->length[0] * cluster->length[0] - rc * rc);
    double ra = 2 * share * altitude, rb = altitude - ra;
    double sin_phi = a_height / ra, cos_phi = cosine_from(sin_phi);
    double sin_psi = (predicted.b.z - predicted.c.z) / (2 * rc * cos_phi);
    double x = rc * cosine_from(sin_psi), y = -rb * cos_phi, lean = rc * sin_psi * sin_phi;
    Satellites tilted = {vec3_of(-x, y - lean, predicted.b.z), vec3_of(x, y + lean, predicted.c.z)};
    return tilted;
}

/* The moment about z of vectors `v` at the present arms. */
PHYSICS double moment_of(Satellites present, Satellites v) {
    return vec3_cross(present.b, v.b).z + vec3_cross(present.c, v.c).z;
}

/* Stage 3. Pulls along the present edges have no moment, which gives the angle theta through
 * alpha sin(theta) + beta cos(theta) = gamma. */
PHYSICS Satellites settle_turn(Satellites present, Satellites predicted, Satellites tilted) {
    vec3 b = tilted.b, c = tilted.c;
    double alpha = present.b.x * b.x + present.b.y * b.y + present.c.x * c.x + present.c.y * c.y;
    double beta = moment_of(present, tilted), gamma = moment_of(present, predicted);
    double squared = alpha * alpha + beta * beta, root = sqrt(squared - gamma * gamma);
    double sine = (alpha * gamma - beta * root) / squared;
    double cosine = (beta * gamma + alpha * root) / squared;
    Satellites turned = {vec3_of(cosine * b.x - sine * b.y, sine * b.x + cosine * b.y, b.z),
                         vec3_of(cosine * c.x - sine * c.y, sine * c.x + cosine * c.y, c.z)};
    return turned;
}

/* As cluster_shake. False if there is no solution. */
PHYSICS bool cluster_settle(const Cluster *cluster, Arms arms, Arms predicted, Arms *pulls) {
    const double *w = cluster->inverse_mass;
    double share = w[0] / (2 * w[0] + w[1]), mass = 1 / w[1];
    vec3 a = vec3_scale(-share, vec3_add(predicted.at[0], predicted.at[1]));
    vec3 z = unit_vector(vec3_cross(arms.at[0], arms.at[1])), x = unit_vector(vec3_cross(a, z));
    matrix3 frame = {{x, vec3_cross(z, x), z}};

    Satellites from =
        satellites_in(&frame, vec3_add(a, predicted.at[0]), vec3_add(a, predicted.at[1]));
    Satellites to = settle_turn(satellites_in(&frame, arms.at[0], arms.at[1]), from,
                                settle_tilt(cluster, share, vec3_dot(a, z), from));
    pulls->at[0] = out_of_frame(&frame, vec3_scale(mass, vec3_sub(to.b, from.b)));
    pulls->at[1] = out_of_frame(&frame, vec3_scale(mass, vec3_sub(to.c, from.c)));
    pulls->at[2] = vec3_of(0, 0, 0);
    return isfinite(to.b.x);
}
