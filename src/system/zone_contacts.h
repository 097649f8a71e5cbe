/* Where the surface of a region is near a point. From within a shape each face makes a contact of
 * its own; from outside, only the nearest point of the whole shape does.
 *
 *     for (int part = 0; part < zone_parts(zone); part++) {
 *         Contact contacts[MOST_FACES];
 *         int count = zone_contacts(zone, part, position, cutoff, contacts);
 *         ...
 *     }
 */
#pragma once

#include "system/zone.h"

typedef struct {
    vec3 apart;      /* from the surface to the point */
    double distance; /* 0 on the surface */
} Contact;

PHYSICS Contact contact_of(vec3 apart) {
    Contact contact = {apart, vec3_norm(apart)};
    return contact;
}

PHYSICS Contact contact_along(vec3 direction, double signed_distance) {
    Contact contact = {vec3_scale(signed_distance, direction), fabs(signed_distance)};
    return contact;
}

PHYSICS Contact contact_none(void) {
    Contact contact = {vec3_of(0, 0, 0), INFINITY};
    return contact;
}

PHYSICS Contact contact_nearer(Contact a, Contact b) {
    return b.distance < a.distance ? b : a;
}

PHYSICS double clamped(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

PHYSICS Contact block_contact(const Prism *block, int face, vec3 p) {
    vec3 nearest;
    for (int axis = 0; axis < 3; axis++)
        nearest.at[axis] = axis != face / 2
                               ? clamped(p.at[axis], block->lo.at[axis], block->hi.at[axis])
                           : face % 2 ? block->hi.at[axis]
                                      : block->lo.at[axis];
    return contact_of(vec3_sub(p, nearest));
}

PHYSICS vec3 prism_edge(const Prism *prism, int axis) {
    vec3 length = vec3_sub(prism->hi, prism->lo);
    return axis == 0   ? vec3_of(length.x, 0, 0)
           : axis == 1 ? vec3_of(prism->xy, length.y, 0)
                       : vec3_of(prism->xz, prism->yz, length.z);
}

/* `p` is relative to the start of the edge. */
PHYSICS Contact edge_contact(vec3 edge, vec3 p) {
    double share = clamped(vec3_dot(p, edge) / vec3_dot(edge, edge), 0, 1);
    return contact_of(vec3_add_scaled(p, -share, edge));
}

/* From within, the face counts as its whole plane. */
PHYSICS Contact prism_contact(const Prism *prism, int face, vec3 position, bool within) {
    int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    const vec3 *row = prism->inverse_edges.row;
    vec3 p = vec3_sub(position, vec3_add_scaled(prism->lo, face % 2, prism_edge(prism, axis)));
    vec3 normal = vec3_scale(1 / vec3_norm(row[axis]), row[axis]);
    Contact plane = contact_along(normal, vec3_dot(p, normal));
    vec3 foot = vec3_sub(p, plane.apart);
    double s = vec3_dot(row[u], foot), t = vec3_dot(row[v], foot);
    if (within || (s >= 0 && s <= 1 && t >= 0 && t <= 1))
        return plane;
    vec3 a = prism_edge(prism, u), b = prism_edge(prism, v);
    return contact_nearer(contact_nearer(edge_contact(a, p), edge_contact(a, vec3_sub(p, b))),
                          contact_nearer(edge_contact(b, p), edge_contact(b, vec3_sub(p, a))));
}

/* On the axis, the mantle is equally near all around and makes no contact. */
PHYSICS Contact cone_contact(const Cone *cone, int face, vec3 p, bool within) {
    vec3 radial = cone_radial(cone, p);
    double r = vec3_norm(radial), z = p.at[cone->axis];
    double height = face == CONE_LOW_CAP ? cone->lo : cone->hi;
    double radius = face == CONE_LOW_CAP ? cone->low_radius : cone->high_radius;
    if (face != CONE_MANTLE)
        radius = within ? r : fmin(r, radius);
    else if (r == 0 || cone->hi == cone->lo)
        return contact_none();
    else {
        double slope = (cone->high_radius - cone->low_radius) / (cone->hi - cone->lo);
        height = clamped(z + slope * (r - cone_radius(cone, z)) / (1 + slope * slope), cone->lo,
                         cone->hi);
        radius = cone_radius(cone, height);
    }
    vec3 apart = vec3_scale(r > 0 ? 1 - radius / r : 0, radial);
    apart.at[cone->axis] = z - height;
    return contact_of(apart);
}

PHYSICS Contact sphere_contact(const Ellipsoid *sphere, vec3 p) {
    vec3 radial = vec3_sub(p, sphere->centre);
    double r = vec3_norm(radial);
    return r > 0 ? contact_along(vec3_scale(1 / r, radial), r - sphere->radii.x) : contact_none();
}

/* The nearest point is x_i = r_i^2 p_i / (r_i^2 - r_least^2 + t), for the one t > 0 that puts it on
 * the surface (Eberly, "Distance from a point to an ellipse, an ellipsoid, or a hyperellipsoid").
 * A point on a plane of symmetry is moved off it, since it may have no such t. */
PHYSICS Contact ellipsoid_contact(const Ellipsoid *ellipsoid, vec3 position) {
    const int bisections = 64;
    const double nudge = 1e-14;
    vec3 r = ellipsoid->radii, p = vec3_sub(position, ellipsoid->centre), nearest = p;
    double least = fmin(r.x, fmin(r.y, r.z)), low = nudge * least * least, high = 0;
    for (int i = 0; i < 3; i++) {
        p.at[i] = copysign(fmax(fabs(p.at[i]), nudge * least), p.at[i]);
        high += r.at[i] * fabs(p.at[i]);
    }
    for (int step = 0; step < bisections; step++) {
        double t = sqrt(low * high), sum = 0;
        for (int i = 0; i < 3; i++) {
            double share = r.at[i] * p.at[i] / ((r.at[i] - least) * (r.at[i] + least) + t);
            nearest.at[i] = r.at[i] * share;
            sum += share * share;
        }
        low = sum > 1 ? t : low;
        high = sum > 1 ? high : t;
    }
    return contact_of(vec3_sub(p, nearest));
}

PHYSICS int solid_face_count(const Solid *solid) {
    if (solid->kind == SOLID_SPACE || solid_is_join(solid))
        return 0;
    if (solid->kind == SOLID_CONE)
        return CONE_FACES;
    return solid->kind == SOLID_BLOCK || solid->kind == SOLID_PRISM ? (int)MOST_FACES : 1;
}

/* With one face of the shape at rest. */
PHYSICS Contact face_contact(const Solid *solid, int face, vec3 p, bool within) {
    switch (solid->kind) {
    case SOLID_BLOCK:
        return block_contact(&solid->prism, face, p);
    case SOLID_PRISM:
        return prism_contact(&solid->prism, face, p, within);
    case SOLID_SPHERE:
        return sphere_contact(&solid->ellipsoid, p);
    case SOLID_ELLIPSOID:
        return ellipsoid_contact(&solid->ellipsoid, p);
    case SOLID_CONE:
        return cone_contact(&solid->cone, face, p, within);
    default:
        return contact_along(solid->half_space.normal, half_space_depth(&solid->half_space, p));
    }
}

/* A closed shape is felt only from the side that it means; an open one from both. */
PHYSICS int solid_contacts(const Solid *solid, vec3 position, double cutoff, Contact *contacts) {
    vec3 p = solid_at_rest(solid, position);
    bool within = solid_encloses(solid, p);
    int count = 0,
        faces = solid->open_faces || within != solid->outside ? solid_face_count(solid) : 0;
    for (int face = 0; face < faces; face++) {
        if (solid->open_faces >> face & 1)
            continue;
        Contact contact = face_contact(solid, face, p, within);
        if (contact.distance >= cutoff)
            continue;
        if (solid->turns)
            contact.apart = rotation_apply(solid->turn, contact.apart);
        if (within || count == 0)
            contacts[count++] = contact;
        else
            contacts[0] = contact_nearer(contacts[0], contact);
    }
    return count;
}

/* Whether a point on the surface of one part is on the surface of the whole: whether it matters to
 * which side of the part the point is counted. An open part hides nothing of the others. */
PHYSICS bool zone_exposes(const Zone *zone, int surface, vec3 point) {
    uint64_t with = 0, without = 0;
    for (int p = 0; p < zone->part_count; p++) {
        const Solid *part = &zone->parts[p];
        if (solid_is_join(part)) {
            with = zone_join(with, part->kind);
            without = zone_join(without, part->kind);
            continue;
        }
        bool holds = p != surface &&
                     (part->open_faces ? part->in_intersection : solid_contains(part, point));
        with = with << 1 | (uint64_t)(holds || p == surface);
        without = without << 1 | (uint64_t)holds;
    }
    return (with ^ without) & 1;
}

PHYSICS int zone_parts(const Zone *zone) {
    return zone->parts ? zone->part_count : 1;
}

/* Stores the contacts with one part that are nearer than `cutoff`, and returns their number, which
 * is at most MOST_FACES. The edges where the surfaces of two parts cross make none. */
PHYSICS int zone_contacts(const Zone *zone, int part, vec3 position, double cutoff,
                          Contact *contacts) {
    const Solid *solid = zone->parts ? &zone->parts[part] : &zone->only;
    int count = solid_contacts(solid, position, cutoff, contacts), kept = 0;
    for (int c = 0; c < count; c++)
        if (!zone->parts || zone_exposes(zone, part, vec3_sub(position, contacts[c].apart)))
            contacts[kept++] = contacts[c];
    return kept;
}
