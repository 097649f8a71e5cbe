/* For each kind of term: the Shape that its potentials read, the Slopes that they return, and the
 * forces that follow. A slope is the energy's derivative along one coordinate, with the others
 * fixed; angles are in radians. What a potential does not use is never computed. */
#pragma once

#include "bonded/geometry.h"

typedef Stretch BondShape;

typedef enum { BOND_SOUND, BOND_STRAINED, BOND_BROKEN, BOND_STATES } BondState;

typedef struct {
    double energy, r;
    BondState state;
} BondSlopes;

PHYSICS BondShape bond_shape(const Body *body) {
    return stretch_of(body, 0, 1);
}

PHYSICS void bond_push(Body *body, const BondShape *shape, const BondSlopes *slopes) {
    stretch_push(body, shape, slopes->r);
}

typedef struct {
    Bend bend;
    Stretch span; /* between the two ends */
} AngleShape;

typedef struct {
    double energy, theta, cosine, arm[2], span;
} AngleSlopes;

PHYSICS AngleShape angle_shape(const Body *body) {
    AngleShape shape = {bend_of(body, 0, 1, 2), stretch_of(body, 0, 2)};
    return shape;
}

PHYSICS void angle_push(Body *body, const AngleShape *shape, const AngleSlopes *slopes) {
    bend_push_angle(body, &shape->bend, slopes->theta);
    bend_push_cosine(body, &shape->bend, slopes->cosine);
    stretch_push(body, &shape->bend.arm[0], slopes->arm[0]);
    stretch_push(body, &shape->bend.arm[1], slopes->arm[1]);
    stretch_push(body, &shape->span, slopes->span);
}

/* Of the chain i-j-k-l. */
typedef struct {
    Twist twist;
    Stretch bond[3]; /* ij, jk, kl */
    Bend bend[2];    /* ijk, jkl */
} DihedralShape;

typedef struct {
    double energy, phi, bond[3], theta[2];
} DihedralSlopes;

PHYSICS DihedralShape dihedral_shape(const Body *body) {
    DihedralShape shape = {twist_of(body),
                           {stretch_of(body, 1, 0), stretch_of(body, 1, 2), stretch_of(body, 2, 3)},
                           {bend_of(body, 0, 1, 2), bend_of(body, 1, 2, 3)}};
    return shape;
}

PHYSICS void dihedral_push(Body *body, const DihedralShape *shape, const DihedralSlopes *slopes) {
    twist_push(body, &shape->twist, slopes->phi);
    stretch_push(body, &shape->bond[0], slopes->bond[0]);
    stretch_push(body, &shape->bond[1], slopes->bond[1]);
    stretch_push(body, &shape->bond[2], slopes->bond[2]);
    bend_push_angle(body, &shape->bend[0], slopes->theta[0]);
    bend_push_angle(body, &shape->bend[1], slopes->theta[1]);
}

typedef struct {
    Twist twist;  /* between the planes ijk and jkl */
    Bend bend[3]; /* ijk, kjl, lji: the ribs of an umbrella whose top is j */
} ImproperShape;

typedef struct {
    double energy, phi, umbrella, theta[3];
} ImproperSlopes;

PHYSICS ImproperShape improper_shape(const Body *body) {
    ImproperShape shape = {
        twist_of(body), {bend_of(body, 0, 1, 2), bend_of(body, 2, 1, 3), bend_of(body, 3, 1, 0)}};
    return shape;
}

PHYSICS void improper_push(Body *body, const ImproperShape *shape, const ImproperSlopes *slopes) {
    twist_push(body, &shape->twist, slopes->phi);
    umbrella_push(body, shape->bend, slopes->umbrella);
    bend_push_angle(body, &shape->bend[0], slopes->theta[0]);
    bend_push_angle(body, &shape->bend[1], slopes->theta[1]);
    bend_push_angle(body, &shape->bend[2], slopes->theta[2]);
}
