#include "setup/crossings.h"

#include "base/memory.h"
#include "setup/roll.h"

#include <inttypes.h>
#include <limits.h>

/* In box lengths: a bond this long, along an edge, still counts as joining nearest images. */
#define LONGEST_BOND (0.5 + 1e-6)

typedef struct {
    TopologyView topology;
    const Box *box;
    const vec3 *position;
    ivec3 *image;
    int count;
    ivec3 copies;
    Keyed *by_id;
} Tracer;

static bool find_partner(const Tracer *tracer, int atom, int offset, int *partner) {
    int64_t id = tracer->topology.id[atom];
    *partner = keyed_find(tracer->by_id, tracer->count, id + offset);
    return *partner >= 0 ||
           FAIL("atom %" PRId64 " is bonded to atom %" PRId64 ", which has been lost", id,
                id + offset);
}

/* The boxes by which unwrapped atom j must move to lie next to unwrapped atom i. */
static ivec3 crossing(const Tracer *tracer, int i, int j) {
    vec3 apart = box_unspan(tracer->box, vec3_sub(tracer->position[j], tracer->position[i]));
    ivec3 boxes = ivec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        double length = apart.at[axis] + tracer->image[j].at[axis] - tracer->image[i].at[axis];
        if (tracer->copies.at[axis] > 1 && box_is_periodic(tracer->box, axis) &&
            fabs(length) > LONGEST_BOND)
            boxes.at[axis] = -(int)round(length);
    }
    return boxes;
}

static ivec3 sum_of(ivec3 a, ivec3 b) {
    return ivec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

/* A breadth-first search through one molecule, whose first atom is in `queue` and keeps its flags.
 */
static bool trace_molecule(const Tracer *tracer, Crossings *crossings, bool repairs, int *queue,
                           bool *seen) {
    for (int next = 0, queued = 1; next < queued; next++) {
        int i = queue[next], j = 0;
        Slice bonds = pattern_of(&tracer->topology, i)->partners;
        for (int b = bonds.first; b < bonds.first + bonds.count; b++) {
            TRY(find_partner(tracer, i, tracer->topology.partners[b].offset, &j));
            ivec3 boxes = crossing(tracer, i, j);
            bool torn = boxes.x || boxes.y || boxes.z;
            if (repairs && !seen[j]) {
                tracer->image[j] = sum_of(tracer->image[j], boxes);
                crossings->repaired += torn;
            } else {
                crossings->wraps_around |= torn;
            }
            if (!seen[j])
                queue[queued++] = j;
            seen[j] = true;
        }
    }
    return true;
}

static bool trace_molecules(const Tracer *tracer, Crossings *crossings, bool repairs) {
    int *queue = memory_resize(NULL, (size_t)tracer->count, sizeof(int));
    bool *seen = memory_zeroed((size_t)tracer->count, sizeof(bool)), ok = true;
    for (int e = 0; ok && e < tracer->count; e++) {
        queue[0] = tracer->by_id[e].index;
        if (seen[queue[0]])
            continue;
        seen[queue[0]] = true;
        ok = trace_molecule(tracer, crossings, repairs, queue, seen);
    }
    free(queue);
    free(seen);
    return ok;
}

/* The index of an atom's copy, which may be named by any of its periodic equals. */
static int index_in_copy(const Tracer *tracer, int atom, ivec3 at) {
    int copy = 0;
    for (int axis = 0; axis < 3; axis++) {
        int period = tracer->copies.at[axis];
        copy = copy * period + (at.at[axis] % period + period) % period;
    }
    return copy * tracer->count + atom;
}

static bool list_copies(const Tracer *tracer, int holder, int kind, Term term, TermLists *lists) {
    int atom[MOST_TERM_ATOMS] = {0}, width = term_atom_count(kind);
    ivec3 boxes[MOST_TERM_ATOMS] = {0};
    for (int k = 0; k < width; k++) {
        TRY(find_partner(tracer, holder, term.offset[k], &atom[k]));
        boxes[k] = kind == DIHEDRALS && k == 3
                       ? sum_of(boxes[2], crossing(tracer, atom[2], atom[3]))
                       : crossing(tracer, holder, atom[k]);
    }
    ivec3 at;
    for (at.x = 0; at.x < tracer->copies.x; at.x++)
        for (at.y = 0; at.y < tracer->copies.y; at.y++)
            for (at.z = 0; at.z < tracer->copies.z; at.z++) {
                ListedTerm listed = {.type = term.type};
                for (int k = 0; k < width; k++)
                    listed.atom[k] = index_in_copy(tracer, atom[k], sum_of(at, boxes[k]));
                term_lists_add(lists, kind, listed);
            }
    return true;
}

static bool list_terms(const Tracer *tracer, const Topology *topology, TermLists *lists) {
    double factor = (double)tracer->copies.x * tracer->copies.y * tracer->copies.z;
    bool fits = factor * (double)tracer->by_id[tracer->count - 1].key <= INT_MAX;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        fits &= factor * (double)topology->total[kind] <= MOST_LISTED_TERMS;
    if (!fits)
        return FAIL("a system whose bonds wrap around the box can have ids up to %d, and %d terms "
                    "of a kind",
                    INT_MAX, MOST_LISTED_TERMS);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int i = 0; i < tracer->count; i++) {
            Slice held = pattern_of(&tracer->topology, i)->terms[kind];
            for (int t = held.first; t < held.first + held.count; t++)
                TRY(list_copies(tracer, i, kind, tracer->topology.terms[t], lists));
        }
    return true;
}

bool crossings_trace(Crossings *crossings, System *system, ivec3 copies, bool repairs_images) {
    Atoms *atoms = &system->atoms;
    Tracer tracer = {.topology = topology_view(system, HOST),
                     .box = system_box(system, HOST),
                     .position = array_read(&atoms->position, HOST),
                     .image = array_modify(&atoms->image, HOST),
                     .count = atoms->count,
                     .copies = copies,
                     .by_id = keyed_by_id(atoms)};
    *crossings = (Crossings){0};
    bool ok =
        trace_molecules(&tracer, crossings, repairs_images) &&
        (!crossings->wraps_around || list_terms(&tracer, &system->topology, &crossings->terms));
    free(tracer.by_id);
    return ok;
}
