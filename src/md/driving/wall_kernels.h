/* Atoms against walls. An atom that is far from them costs only a look at its position. */
#pragma once

#include "accel/atomic.h"
#include "accel/kernel.h"
#include "md/driving/exertion.h"
#include "md/driving/wall_potential.h"
#include "system/zone_contacts.h"

/* The faces are xlo, xhi, ylo, yhi, zlo and zhi. */
enum { WALL_FACES = 6, REGION_SURFACE = WALL_FACES };

/* The first atom that was found on or behind a wall. */
typedef struct {
    int is_recorded, face;
    int64_t id, step;
} Breach;

/* What the kernels of both kinds of wall need. */
typedef struct {
    AtomView atoms; /* its zone is the wall, and does not select atoms */
    const int64_t *id;
    Exertion exertion;
    Breach *breach;
    int64_t step;
} WallScene;

PHYSICS void record_breach(const WallScene *scene, int i, int face) {
    if (atomic_swap(&scene->breach->is_recorded, 1))
        return;
    scene->breach->face = face;
    scene->breach->id = scene->id[i];
    scene->breach->step = scene->step;
}

typedef struct {
    bool is_present[WALL_FACES];
    double position[WALL_FACES];
} FacePositions;

/* The direction, along its axis, from a wall to the atoms. */
PHYSICS double face_inward(int face) {
    return face % 2 ? -1 : 1;
}

/* Negative behind the wall. */
PHYSICS double face_distance(const FacePositions *faces, int face, const vec3 *position) {
    return face_inward(face) * (position->at[face / 2] - faces->position[face]);
}

typedef struct {
    WallScene scene;
    FacePositions faces;
    WallPotential potential[WALL_FACES];
} FlatWallArgs;

/* Nothing is indexed by the face but the arguments, so a GPU keeps the sums in registers. */
PHYSICS void repel_from_face(const FlatWallArgs *a, int i, int face, double *sums) {
    int axis = face / 2;
    vec3 normal = vec3_scale(face_inward(face), vec3_of(axis == 0, axis == 1, axis == 2));
    double r = face_distance(&a->faces, face, &a->scene.atoms.position[i]);
    if (r <= 0) {
        record_breach(&a->scene, i, face);
        return;
    }
    WallTerm term = wall_term(&a->potential[face], r);
    exert(&a->scene.exertion, i, vec3_scale(term.repulsion, normal), vec3_scale(r, normal),
          term.energy, sums);
    for (int k = 0; k < WALL_FACES; k++)
        sums[SUM_VECTOR + k] -= k == face ? face_inward(face) * term.repulsion : 0;
}

/* The vector of the sums is the force on each face. */
PHYSICS void repel_from_faces(const FlatWallArgs *a, int i, double *sums) {
    if (!members_include(&a->scene.atoms.members, i))
        return;
    vec3 position = a->scene.atoms.position[i];
    unsigned near = 0;
    UNROLL(6)
    for (int face = 0; face < WALL_FACES; face++)
        if (a->faces.is_present[face] &&
            face_distance(&a->faces, face, &position) < a->potential[face].cutoff)
            near |= 1U << face;
    for (int face = 0; near != 0; face++, near >>= 1)
        if (near & 1)
            repel_from_face(a, i, face, sums);
}
SUM_KERNEL(repel_from_faces, FlatWallArgs, SUM_COUNT)

typedef struct {
    WallScene scene;
    WallPotential potential;
} RegionWallArgs;

PHYSICS void repel_from_contact(const RegionWallArgs *a, int i, Contact contact, double *sums) {
    if (contact.distance <= 0) {
        record_breach(&a->scene, i, REGION_SURFACE);
        return;
    }
    WallTerm term = wall_term(&a->potential, contact.distance);
    vec3 force = vec3_scale(term.repulsion / contact.distance, contact.apart);
    exert(&a->scene.exertion, i, force, contact.apart, term.energy, sums);
    sums_add_vector(sums, SUM_VECTOR, vec3_scale(-1, force));
}

/* The vector of the sums is the force on the wall. */
PHYSICS void repel_from_region(const RegionWallArgs *a, int i, double *sums) {
    if (!members_include(&a->scene.atoms.members, i))
        return;
    const Zone *zone = &a->scene.atoms.zone;
    vec3 position = atom_wrapped(&a->scene.atoms, i);
    if (!zone_contains(zone, position)) {
        record_breach(&a->scene, i, REGION_SURFACE);
        return;
    }
    for (int part = 0; part < zone_parts(zone); part++) {
        Contact contacts[MOST_FACES];
        int count = zone_contacts(zone, part, position, a->potential.cutoff, contacts);
        for (int c = 0; c < count; c++)
            repel_from_contact(a, i, contacts[c], sums);
    }
}
SUM_KERNEL(repel_from_region, RegionWallArgs, SUM_VECTOR + 3)

typedef struct {
    Members members;
    FacePositions faces;
    vec3 *position, *velocity;
} ReflectArgs;

PHYSICS void reflect_at_faces(const ReflectArgs *a, int i) {
    if (!members_include(&a->members, i))
        return;
    vec3 position = a->position[i];
    UNROLL(6)
    for (int face = 0; face < WALL_FACES; face++) {
        if (!a->faces.is_present[face] || !(face_distance(&a->faces, face, &position) < 0))
            continue;
        int axis = face / 2;
        position.at[axis] = 2 * a->faces.position[face] - position.at[axis];
        a->position[i].at[axis] = position.at[axis];
        a->velocity[i].at[axis] *= -1;
    }
}
KERNEL(reflect_at_faces, ReflectArgs)
