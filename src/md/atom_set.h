/* The atoms of a group, or those of them that are inside a region, and how a kernel sees them. */
#pragma once

#include "comm/comm.h"
#include "system/members.h"
#include "system/region.h"
#include "system/system.h"

typedef struct {
    System *system;
    const Comm *comm;
    Side side; /* where to work: where the atoms live */
    GroupMask group;
    Region *region; /* or NULL; the caller has updated it */
} AtomSet;

typedef struct {
    Members members;
    bool has_zone; /* if not, telling who is in the set reads no position */
    Zone zone;
    const vec3 *position;
    const ivec3 *image;
    const Box *box;
    const double *mass; /* by type */
} AtomView;

C_LINKAGE AtomView atom_set_view(const AtomSet *set);

/* Where a region sees an atom, even one that has crossed a periodic face since the last rebuild. */
PHYSICS vec3 atom_wrapped(const AtomView *view, int i) {
    vec3 wrapped = view->position[i];
    ivec3 crossings = ivec3_of(0, 0, 0);
    box_wrap(view->box, &wrapped, &crossings);
    return wrapped;
}

PHYSICS bool atom_is_in_set(const AtomView *view, int i) {
    return members_include(&view->members, i) &&
           (!view->has_zone || zone_contains(&view->zone, atom_wrapped(view, i)));
}

PHYSICS vec3 atom_unwrapped(const AtomView *view, int i) {
    return box_unwrap(view->box, view->position[i], view->image[i]);
}

PHYSICS double atom_mass(const AtomView *view, int i) {
    return view->mass[members_type(&view->members, i)];
}
