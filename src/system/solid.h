/* The simple shapes that regions are made of. A shape holds its surface. */
#pragma once

#include "base/matrix3.h"
#include "base/rotation.h"

typedef enum {
    SOLID_SPACE, /* everything */
    SOLID_BLOCK,
    SOLID_PRISM,
    SOLID_SPHERE,
    SOLID_ELLIPSOID,
    SOLID_CONE, /* or cylinder */
    SOLID_HALF_SPACE,
    /* Not shapes, but what joins them in a Zone. */
    SOLID_UNION,
    SOLID_INTERSECTION
} SolidKind;

/* The faces are xlo, xhi, ylo, yhi, zlo and zhi. */
typedef struct {
    vec3 lo, hi;
    double xy, xz, yz;
    matrix3 inverse_edges;
} Prism;

enum { CONE_LOW_CAP, CONE_HIGH_CAP, CONE_MANTLE, CONE_FACES, MOST_FACES = 6 };

typedef struct {
    vec3 centre; /* 0 along the axis */
    double lo, hi, low_radius, high_radius;
    int axis;
} Cone;

typedef struct {
    vec3 centre, radii;
} Ellipsoid;

typedef struct {
    vec3 point, normal; /* of length 1, pointing in */
} HalfSpace;

typedef struct {
    SolidKind kind;
    unsigned open_faces; /* a bit for each face that is no wall */
    bool outside;        /* whether all but the shape is meant */
    bool in_intersection;
    /* The shape is turned about `pivot`, and then shifted. */
    bool turns;
    Rotation turn;
    vec3 pivot, shift;
    union {
        Prism prism;         /* or block */
        Ellipsoid ellipsoid; /* or sphere */
        Cone cone;
        HalfSpace half_space;
    };
} Solid;

/* Where a position lies with respect to the shape before it was moved. */
PHYSICS vec3 solid_at_rest(const Solid *solid, vec3 position) {
    vec3 p = vec3_sub(position, solid->shift);
    return solid->turns ? rotation_of_point(rotation_reversed(solid->turn), solid->pivot, p) : p;
}

PHYSICS bool is_between(vec3 p, vec3 lo, vec3 hi) {
    return p.x >= lo.x && p.x <= hi.x && p.y >= lo.y && p.y <= hi.y && p.z >= lo.z && p.z <= hi.z;
}

PHYSICS bool prism_encloses(const Prism *prism, vec3 p) {
    return is_between(matrix3_apply(&prism->inverse_edges, vec3_sub(p, prism->lo)),
                      vec3_of(0, 0, 0), vec3_of(1, 1, 1));
}

/* Without divisions, so that a lattice site on the surface is found to be on it. */
PHYSICS bool ellipsoid_encloses(const Ellipsoid *ellipsoid, vec3 p) {
    vec3 r = ellipsoid->radii, d = vec3_sub(p, ellipsoid->centre);
    vec3 scaled = vec3_of(r.y * r.z * d.x, r.x * r.z * d.y, r.x * r.y * d.z);
    return vec3_dot(scaled, scaled) <= r.x * r.x * r.y * r.y * r.z * r.z;
}

PHYSICS double cone_radius(const Cone *cone, double height) {
    return cone->low_radius +
           (height - cone->lo) * (cone->high_radius - cone->low_radius) / (cone->hi - cone->lo);
}

/* From the axis to a point, at a right angle. */
PHYSICS vec3 cone_radial(const Cone *cone, vec3 p) {
    vec3 radial = vec3_sub(p, cone->centre);
    radial.at[cone->axis] = 0;
    return radial;
}

PHYSICS bool cone_encloses(const Cone *cone, vec3 p) {
    double height = p.at[cone->axis];
    double radius = cone->hi > cone->lo ? cone_radius(cone, height) : cone->low_radius;
    return height >= cone->lo && height <= cone->hi && vec3_norm(cone_radial(cone, p)) <= radius;
}

PHYSICS double half_space_depth(const HalfSpace *half_space, vec3 p) {
    return vec3_dot(vec3_sub(p, half_space->point), half_space->normal);
}

/* Of the shape at rest, whatever its side. */
PHYSICS bool solid_encloses(const Solid *solid, vec3 p) {
    switch (solid->kind) {
    case SOLID_BLOCK:
        return is_between(p, solid->prism.lo, solid->prism.hi);
    case SOLID_PRISM:
        return prism_encloses(&solid->prism, p);
    case SOLID_SPHERE:
        return vec3_norm(vec3_sub(p, solid->ellipsoid.centre)) <= solid->ellipsoid.radii.x;
    case SOLID_ELLIPSOID:
        return ellipsoid_encloses(&solid->ellipsoid, p);
    case SOLID_CONE:
        return cone_encloses(&solid->cone, p);
    case SOLID_HALF_SPACE:
        return half_space_depth(&solid->half_space, p) >= 0;
    default:
        return true;
    }
}

/* As in LAMMPS, a shape with an open face holds everything. */
PHYSICS bool solid_contains(const Solid *solid, vec3 position) {
    return solid->open_faces ||
           solid_encloses(solid, solid_at_rest(solid, position)) != solid->outside;
}
