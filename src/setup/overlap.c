/* A rank judges the atoms in its slabs of the box (setup/slabs.h). */
#include "setup/overlap.h"

#include "base/memory.h"
#include "comm/keepers.h"
#include "setup/crowd.h"
#include "setup/slabs.h"

typedef struct {
    int64_t id, molecule;
    vec3 position;
    int type, pattern;
    GroupMask groups;
    int is_judged; /* by the rank that gets this copy */
} AtomCopy;

/* The copies on one rank, which are in the order of the roll. */
typedef struct {
    const Overlap *overlap;
    TopologyView topology; /* zero for atoms without one */
    AtomCopy *copies;
    int count;
    Crowd crowd;
    int64_t *doomed;
    int atom; /* the one that is being judged */
} Slab;

static void fill_slab(Slab *slab, System *system, const Comm *comm) {
    Atoms *atoms = &system->atoms;
    const Box *box = system_box(system, HOST);
    const int64_t *id = array_read(&atoms->id, HOST);
    const int64_t *molecule = array_read(&atoms->molecule, HOST);
    const vec3 *position = array_read(&atoms->position, HOST);
    const int *type = array_read(&atoms->type, HOST), *pattern = slab->topology.pattern;
    const GroupMask *groups = array_read(&atoms->groups, HOST), *wanted = slab->overlap->groups;
    Slabs slabs = slabs_cut(box, comm->size, slab->overlap->cutoff);
    Letters letters = {.item_size = sizeof(AtomCopy)};
    for (int i = 0; i < atoms->count; i++) {
        AtomCopy copy = {.id = id[i],
                         .molecule = pattern ? molecule[i] : 0,
                         .position = position[i],
                         .type = type[i],
                         .pattern = pattern ? pattern[i] : 0,
                         .groups = groups[i]};
        if (groups[i] & (wanted[0] | wanted[1]))
            slabs_address(&slabs, &letters, position[i], &copy, &copy.is_judged);
    }
    slab->copies = letters_send(&letters, comm, &slab->count);
}

static bool bonds_exclude(const TopologyView *topology, const AtomCopy *a, const AtomCopy *b) {
    Slice slice = topology->patterns ? topology->patterns[a->pattern].specials : (Slice){0};
    for (int s = slice.first; s < slice.first + slice.count; s++)
        if (a->id + topology->specials[s].offset == b->id) {
            SpecialFactors factors =
                special_factors(&topology->special_bonds, topology->specials[s]);
            return factors.lj == 0 && factors.coul == 0;
        }
    return false;
}

static bool rules_exclude(const ExclusionRules *rules, const AtomCopy *a, const AtomCopy *b) {
    RulesView view = {rules->at, rules->count, (int[]){a->type, b->type},
                      (GroupMask[]){a->groups, b->groups}, (int64_t[]){a->molecule, b->molecule}};
    return rules_cover_pair(&view, 0, 1);
}

/* An atom that is gone already crowds nobody. Across a periodic face LAMMPS does not know that, and
 * if either of the two could go, it takes the one with the lower ID. */
static bool crowds_out(const void *context, int j, bool is_image) {
    const Slab *slab = context;
    const GroupMask *wanted = slab->overlap->groups;
    const AtomCopy *atom = &slab->copies[slab->atom], *other = &slab->copies[j];
    if (!(other->groups & wanted[1]) || bonds_exclude(&slab->topology, atom, other) ||
        rules_exclude(slab->overlap->rules, atom, other))
        return false;
    if (!is_image)
        return j > slab->atom || (j < slab->atom && !slab->doomed[j]);
    return !(atom->groups & wanted[1] && other->groups & wanted[0] && atom->id > other->id);
}

/* Returns whether any verdict has changed. */
static bool judge_slab(Slab *slab) {
    bool changed = false;
    for (int i = slab->atom = 0; i < slab->count; slab->atom = ++i) {
        const AtomCopy *copy = &slab->copies[i];
        if (!copy->is_judged || !(copy->groups & slab->overlap->groups[0]))
            continue;
        bool doomed = crowd_has_near(&slab->crowd, copy->position, crowds_out, slab);
        changed |= doomed != slab->doomed[i];
        slab->doomed[i] = doomed;
    }
    return changed;
}

/* Tells the verdicts to the ranks with other copies, and to the atoms' owners, where they follow
 * those of the copies in `doomed`. */
static void publish_verdicts(Slab *slab, Atoms *atoms, const Comm *comm) {
    const int64_t *own_id = array_read(&atoms->id, HOST);
    int count = slab->count + atoms->count;
    int64_t *id = memory_resize(NULL, (size_t)count, sizeof *id);
    for (int i = 0; i < count; i++) {
        id[i] = i < slab->count ? slab->copies[i].id : own_id[i - slab->count];
        slab->doomed[i] = i < slab->count && slab->copies[i].is_judged && slab->doomed[i];
    }
    keepers_pool(comm, POOL_MAX, id, slab->doomed, count);
    free(id);
}

/* A verdict depends only on earlier ones, so judging again until none changes gives those of a
 * single pass over all atoms. */
bool overlap_doom(const Overlap *overlap, System *system, const Comm *comm, int *doomed) {
    Atoms *atoms = &system->atoms;
    Slab slab = {.overlap = overlap,
                 .topology =
                     atoms->has_molecules ? topology_view(system, HOST) : (TopologyView){0}};
    fill_slab(&slab, system, comm);
    bool ok = crowd_open(&slab.crowd, system_box(system, HOST), overlap->cutoff, slab.count);
    slab.doomed = memory_zeroed((size_t)slab.count + atoms->count, sizeof *slab.doomed);
    for (int i = 0; ok && i < slab.count; i++)
        crowd_add(&slab.crowd, slab.copies[i].position);
    for (bool goes_on = ok; goes_on;) {
        goes_on = comm_max_int64(comm, judge_slab(&slab)) && comm->size > 1;
        publish_verdicts(&slab, atoms, comm);
    }
    for (int i = 0; i < atoms->count; i++)
        doomed[i] = (int)slab.doomed[slab.count + i];
    crowd_close(&slab.crowd);
    free(slab.doomed);
    free(slab.copies);
    return ok;
}
