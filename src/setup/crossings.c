#include "setup/crossings.h"

#include "base/memory.h"
#include "comm/keepers.h"
#include "setup/fragments.h"

/* In box lengths: a bond this long, along an edge, still counts as joining nearest images. */
#define LONGEST_BOND (0.5 + 1e-6)

typedef struct Whereabouts {
    vec3 position;
    ivec3 image;
    int pattern;
} Whereabouts;

static void find_atoms(Crossings *crossings, Atoms *atoms) {
    const vec3 *position = array_read(&atoms->position, HOST);
    const ivec3 *image = array_read(&atoms->image, HOST);
    const int *pattern = array_read(&atoms->pattern, HOST);
    Whereabouts *own = memory_resize(crossings->atoms, (size_t)atoms->count, sizeof *own);
    for (int i = 0; i < atoms->count; i++)
        own[i] = (Whereabouts){position[i], image[i], pattern[i]};
    crossings->atoms = roster_fetch(&crossings->bonding.roster, own, sizeof *own);
    free(own);
}

bool crossings_open(Crossings *crossings, System *system, const Comm *comm, ivec3 copies) {
    *crossings = (Crossings){.copies = copies, .box = *system_box(system, HOST)};
    TRY(bonding_list_whole(&crossings->bonding, system, comm));
    find_atoms(crossings, &system->atoms);
    return true;
}

void crossings_release(Crossings *crossings) {
    bonding_release(&crossings->bonding);
    free(crossings->atoms);
    crossings->atoms = NULL;
}

/* The boxes by which unwrapped atom b must move to lie next to unwrapped atom a. */
static ivec3 crossing(const Crossings *crossings, const Whereabouts *a, const Whereabouts *b) {
    vec3 apart = box_unspan(&crossings->box, vec3_sub(b->position, a->position));
    ivec3 boxes = ivec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        double length = apart.at[axis] + b->image.at[axis] - a->image.at[axis];
        if (crossings->copies.at[axis] > 1 && box_is_periodic(&crossings->box, axis) &&
            fabs(length) > LONGEST_BOND)
            boxes.at[axis] = -(int)round(length);
    }
    return boxes;
}

static ivec3 sum_of(ivec3 a, ivec3 b) {
    return ivec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

static bool is_zero(ivec3 boxes) {
    return !boxes.x && !boxes.y && !boxes.z;
}

static bool is_torn(const Crossings *crossings, int bond) {
    const int *ends = crossings->bonding.terms.at[BONDS][bond].atom;
    return !is_zero(crossing(crossings, &crossings->atoms[ends[0]], &crossings->atoms[ends[1]]));
}

bool crossings_tear_bonds(const Crossings *crossings) {
    bool tears = false;
    for (int t = 0; !tears && t < crossings->bonding.terms.count[BONDS]; t++)
        tears = is_torn(crossings, t);
    return comm_max_int64(crossings->bonding.roster.comm, tears);
}

/* The torn molecules that one rank mends. */
typedef struct {
    const Crossings *crossings;
    TopologyView topology;
    IdTable table;
    Whereabouts *atoms;
    int *queue;
    bool *seen;
    int repaired;
} Workshop;

/* A breadth-first search through one molecule, whose leader keeps its flags. */
static void mend_molecule(Workshop *shop, int leader) {
    shop->queue[0] = leader;
    shop->seen[leader] = true;
    for (int next = 0, queued = 1; next < queued; next++) {
        int i = shop->queue[next];
        Slice bonds = shop->topology.patterns[shop->atoms[i].pattern].partners;
        for (int b = bonds.first; b < bonds.first + bonds.count; b++) {
            int j =
                id_table_find(&shop->table, shop->table.id[i] + shop->topology.partners[b].offset);
            if (j == NO_ATOM || shop->seen[j])
                continue;
            ivec3 boxes = crossing(shop->crossings, &shop->atoms[i], &shop->atoms[j]);
            shop->atoms[j].image = sum_of(shop->atoms[j].image, boxes);
            shop->repaired += !is_zero(boxes);
            shop->seen[j] = true;
            shop->queue[queued++] = j;
        }
    }
}

/* The atoms of a torn molecule go to the keeper of its leader. */
static Post plan_repairs(const Crossings *crossings, const int64_t *leaders) {
    const Bonding *bonding = &crossings->bonding;
    const Comm *comm = bonding->roster.comm;
    int count = bonding->roster.owned;
    int64_t *torn = memory_zeroed((size_t)count, sizeof *torn);
    for (int t = 0; t < bonding->terms.count[BONDS]; t++)
        torn[bonding->terms.at[BONDS][t].atom[term_holder(BONDS)]] |= is_torn(crossings, t);
    keepers_pool(comm, POOL_MAX, leaders, torn, count);
    int *ranks = memory_resize(NULL, (size_t)count, sizeof *ranks);
    for (int i = 0; i < count; i++)
        ranks[i] = torn[i] ? keeper_of(comm, leaders[i]) : NO_RANK;
    Post post = post_plan(comm, ranks, count);
    free(ranks);
    free(torn);
    return post;
}

/* Returns the number of atoms whose flags this rank has changed. */
static int mend_molecules(Crossings *crossings, System *system, const int64_t *own_leaders) {
    Post post = plan_repairs(crossings, own_leaders);
    int64_t *id = post_send(&post, crossings->bonding.roster.atoms.id, sizeof *id);
    int64_t *leaders = post_send(&post, own_leaders, sizeof *leaders);
    Workshop shop = {.crossings = crossings,
                     .topology = topology_view(system, HOST),
                     .table = id_table_of(id, post.arriving),
                     .atoms = post_send(&post, crossings->atoms, sizeof(Whereabouts)),
                     .queue = memory_resize(NULL, (size_t)post.arriving, sizeof(int)),
                     .seen = memory_zeroed((size_t)post.arriving, sizeof(bool))};
    for (int i = 0; i < post.arriving; i++)
        if (id[i] == leaders[i])
            mend_molecule(&shop, i);
    post_answer(&post, shop.atoms, sizeof(Whereabouts), crossings->atoms);
    id_table_release(&shop.table);
    free(shop.atoms);
    free(shop.queue);
    free(shop.seen);
    free(leaders);
    free(id);
    post_release(&post);
    return shop.repaired;
}

int64_t crossings_repair_images(Crossings *crossings, System *system) {
    Atoms *atoms = &system->atoms;
    if (!crossings_tear_bonds(crossings))
        return 0;
    int64_t *leaders = fragments_find_leaders(&crossings->bonding, atoms, GROUP_ALL);
    int repaired = mend_molecules(crossings, system, leaders);
    free(leaders);
    ivec3 *image = array_modify(&atoms->image, HOST);
    for (int i = 0; i < atoms->count; i++)
        image[i] = crossings->atoms[i].image;
    find_atoms(crossings, atoms);
    return comm_sum_int64(crossings->bonding.roster.comm, repaired);
}

/* A copy may be named by any of its periodic equals. */
static int64_t number_of_copy(ivec3 copies, ivec3 at) {
    int64_t number = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int64_t period = copies.at[axis];
        number = number * period + (at.at[axis] % period + period) % period;
    }
    return number;
}

static void copy_term(const Crossings *crossings, int kind, const ListedTerm *term, ivec3 at,
                      int64_t id_stride, Bonding *bonding) {
    const Whereabouts *atoms = crossings->atoms;
    int64_t id[MOST_TERM_ATOMS] = {0};
    ivec3 copy = at;
    for (int k = 0; k < term_atom_count(kind); k++) {
        bool follows_third = kind == DIHEDRALS && k == 3;
        int from = term->atom[follows_third ? 2 : term_holder(kind)], atom = term->atom[k];
        copy = sum_of(follows_third ? copy : at, crossing(crossings, &atoms[from], &atoms[atom]));
        id[k] = crossings->bonding.roster.atoms.id[atom] +
                id_stride * number_of_copy(crossings->copies, copy);
    }
    bonding_add(bonding, kind, term->type, id);
}

void crossings_copy_terms(const Crossings *crossings, ivec3 at, int64_t id_stride,
                          Bonding *bonding) {
    const TermLists *terms = &crossings->bonding.terms;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int t = 0; t < terms->count[kind]; t++)
            copy_term(crossings, kind, &terms->at[kind][t], at, id_stride, bonding);
}
