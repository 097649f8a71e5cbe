#include "measure/analysis/neighbors.h"

#include "accel/profile.h"
#include "base/memory.h"
#include "system/bounds.h"

/* A grid has at most this many cells for each atom, and this many along an axis before it folds. */
enum { MOST_CELLS_PER_ATOM = 4, MOST_LAYERS = 1 << 20 };
enum { CELLS_PER_CUTOFF = 2 };
enum { ATOMS_PER_TURN = 64 }; /* that a thread takes at a time */
/* The square of a position is finite, and so is its ratio to this. */
static const double SHORTEST_CELL = 1e-150;

/* Cubic cells. Where there would be too many, as around a droplet in a vacuum, the
 * grid is folded, so that distant cells share a place. */
typedef struct {
    vec3 origin;
    double per_length;
    ivec3 size;
    int *starts;     /* for each cell, and one more */
    int *order;      /* the atoms, by cell */
    vec3 *positions; /* in that order */
} Cells;

typedef struct {
    Surroundings around;
    Cells cells;
    double cutoff_squared;
    const Box *box;
    const ExclusionRules *rules;
    bool has_exclusions, drops_specials;
    TopologyView topology;
} Search;

static ivec3 cell_of(const Cells *cells, vec3 position) {
    ivec3 cell;
    for (int axis = 0; axis < 3; axis++) {
        double layer = (position.at[axis] - cells->origin.at[axis]) * cells->per_length;
        int size = cells->size.at[axis];
        cell.at[axis] = (int)(layer < size ? layer : fmod(layer, size));
    }
    return cell;
}

static int cell_index(const Cells *cells, ivec3 cell) {
    return (cell.z * cells->size.y + cell.y) * cells->size.x + cell.x;
}

static void lay_out_cells(Cells *cells, const Surroundings *around, double cutoff) {
    cells->per_length = fmin(CELLS_PER_CUTOFF / cutoff, 1 / SHORTEST_CELL);
    ivec3 *size = &cells->size;
    Bounds bounds = bounds_empty();
    for (int i = 0; i < around->count; i++)
        bounds_include(&bounds, around->atoms[i].position);
    cells->origin = bounds.lo;
    vec3 layers = vec3_scale(cells->per_length, vec3_sub(bounds.hi, bounds.lo));
    for (int axis = 0; axis < 3; axis++)
        size->at[axis] = 1 + (int)fmin(layers.at[axis], MOST_LAYERS);
    double most = fmin((double)MOST_CELLS_PER_ATOM * around->count, MOST_ATOMS_PER_RANK);
    while ((double)size->x * size->y * size->z > most) {
        int longest = size->x >= size->y && size->x >= size->z ? 0 : size->y >= size->z ? 1 : 2;
        size->at[longest] = divide_up(size->at[longest], 2);
    }
}

/* A counting sort. */
static void fill_cells(Cells *cells, const Surroundings *around) {
    int cell_count = cells->size.x * cells->size.y * cells->size.z;
    cells->starts = memory_zeroed((size_t)cell_count + 1, sizeof(int));
    cells->order = memory_zeroed((size_t)around->count, sizeof(int));
    cells->positions = memory_zeroed((size_t)around->count, sizeof(vec3));
    for (int i = 0; i < around->count; i++)
        cells->starts[cell_index(cells, cell_of(cells, around->atoms[i].position))]++;
    for (int cell = 1; cell <= cell_count; cell++)
        cells->starts[cell] += cells->starts[cell - 1];
    for (int i = around->count - 1; i >= 0; i--) {
        int place = --cells->starts[cell_index(cells, cell_of(cells, around->atoms[i].position))];
        cells->order[place] = i;
        cells->positions[place] = around->atoms[i].position;
    }
}

static bool rules_exclude(const ExclusionRules *rules, const AtomCopy *a, const AtomCopy *b) {
    RulesView pair = {rules->at, rules->count, (int[]){a->type, b->type},
                      (GroupMask[]){a->groups, b->groups}, (int64_t[]){a->molecule, b->molecule}};
    return rules_cover_pair(&pair, 0, 1);
}

/* Only the nearest image of a special partner is special. */
static bool specials_exclude(const Search *search, int i, const Neighbor *neighbor) {
    const TopologyView *topology = &search->topology;
    Slice specials = pattern_of(topology, i)->specials;
    for (int k = specials.first; k < specials.first + specials.count; k++) {
        if (topology->id[i] + topology->specials[k].offset != neighbor->atom->id)
            continue;
        SpecialFactors factors = special_factors(&topology->special_bonds, topology->specials[k]);
        vec3 shift = vec3_sub(box_nearest_image(search->box, neighbor->apart), neighbor->apart);
        return factors.lj == 0 && factors.coul == 0 && vec3_dot(shift, shift) == 0;
    }
    return false;
}

static bool is_excluded(const Search *search, const NeighborShell *shell, const Neighbor *other) {
    return rules_exclude(search->rules, shell->atom, other->atom) ||
           (search->drops_specials && specials_exclude(search, shell->index, other));
}

/* A thread's list of the atoms that are near one centre, as places in the cells' order. */
typedef struct {
    int count, room;
    int *places;
    Neighbor *neighbors;
} Found;

/* Each atom of the cells is written out, and the next overwrites it if it is too far, which spares
 * a branch. */
static void search_cells(const Search *search, int first_cell, int end_cell, vec3 centre,
                         Found *found) {
    int first = search->cells.starts[first_cell], end = search->cells.starts[end_cell];
    int count = found->count;
    if (!found->places || count + end - first > found->room) {
        found->room = 2 * (count + end - first) + 1;
        found->places = memory_resize(found->places, (size_t)found->room, sizeof(int));
        found->neighbors = memory_resize(found->neighbors, (size_t)found->room, sizeof(Neighbor));
    }
    for (int place = first; place < end; place++) {
        vec3 apart = vec3_sub(search->cells.positions[place], centre);
        found->places[count] = place;
        count += vec3_dot(apart, apart) < search->cutoff_squared;
    }
    found->count = count;
}

/* The layers of cells within reach of one. They may run past `size`, and then wrap around. */
static Span layers_around(int layer, int size) {
    int count = 2 * CELLS_PER_CUTOFF + 1, first = layer - CELLS_PER_CUTOFF;
    if (size <= count)
        return (Span){0, size};
    first += first < 0 ? size : 0;
    return (Span){first, first + count};
}

static void search_around(const Search *search, vec3 centre, Found *found) {
    ivec3 size = search->cells.size, home = cell_of(&search->cells, centre);
    Span xs = layers_around(home.x, size.x), ys = layers_around(home.y, size.y);
    Span zs = layers_around(home.z, size.z);
    found->count = 0;
    for (int z = zs.first; z < zs.end; z++)
        for (int y = ys.first; y < ys.end; y++) {
            ivec3 start = ivec3_of(0, y < size.y ? y : y - size.y, z < size.z ? z : z - size.z);
            int line = cell_index(&search->cells, start);
            search_cells(search, line + xs.first, line + int_min(xs.end, size.x), centre, found);
            if (xs.end > size.x)
                search_cells(search, line, line + xs.end - size.x, centre, found);
        }
}

static NeighborShell find_shell(const Search *search, int index, Found *found) {
    const AtomCopy *atoms = search->around.atoms;
    vec3 centre = atoms[index].position;
    search_around(search, centre, found);
    NeighborShell shell = {index, &atoms[index], found->neighbors, 0};
    for (int n = 0; n < found->count; n++) {
        int place = found->places[n];
        vec3 apart = vec3_sub(search->cells.positions[place], centre);
        Neighbor *next = &shell.neighbors[shell.count];
        *next = (Neighbor){apart, vec3_dot(apart, apart), &atoms[search->cells.order[place]]};
        shell.count += next->atom != shell.atom &&
                       !(search->has_exclusions && is_excluded(search, &shell, next));
    }
    return shell;
}

static void visit_shells(const Search *search, int owned, GroupMask group, ShellVisitor *visitor,
                         const void *context) {
#pragma omp parallel if (owned > ATOMS_PER_TURN)
    {
        Found found = {0};
#pragma omp for schedule(dynamic, ATOMS_PER_TURN)
        for (int i = 0; i < owned; i++)
            if (search->around.atoms[i].groups & group)
                visitor(context, find_shell(search, i, &found));
        free(found.places);
        free(found.neighbors);
    }
}

bool neighbors_visit(Simulation *simulation, NeighborQuery query, ShellVisitor *visitor,
                     const void *context) {
    System *system = &simulation->system;
    Search search = {.cutoff_squared = query.cutoff * query.cutoff,
                     .box = system_box(system, HOST),
                     .rules = &simulation->neighbor.exclusions,
                     .drops_specials =
                         topology_has_terms(&system->topology) && !query.keeps_specials};
    search.has_exclusions = search.drops_specials || search.rules->count > 0;
    if (search.drops_specials)
        search.topology = topology_view(system, HOST);
    TRY(surroundings_gather(system, simulation->comm, query.cutoff, &search.around));
    if (system->atoms.count > 0) {
        lay_out_cells(&search.cells, &search.around, query.cutoff);
        fill_cells(&search.cells, &search.around);
        PROFILE_KERNEL(HOST, "visit_neighbors",
                       visit_shells(&search, system->atoms.count, query.group, visitor, context));
    }
    free(search.cells.starts);
    free(search.cells.order);
    free(search.cells.positions);
    free(search.around.atoms);
    return true;
}

bool neighbors_measure(Compute *compute, Gauge *gauge, double cutoff, ShellVisitor *visitor) {
    ShellValues context = {compute, array_zero(&compute->atom_values, HOST)};
    Simulation *simulation = gauge->simulation;
    bool is_damped = simulation->kspace || pair_find(simulation->pair, "coul/dsf");
    return neighbors_visit(simulation, (NeighborQuery){compute->group, cutoff, is_damped}, visitor,
                           &context);
}

bool neighbors_pair_cutoff(const Compute *compute, const Gauge *gauge, double *cutoff) {
    *cutoff = gauge->simulation->pair_cutoff;
    return *cutoff > 0 || FAIL("compute '%s' looks as far as the pair style does; %s", compute->id,
                               gauge->simulation->pair ? "put 'run 0' before this"
                                                       : "define one, if only 'pair_style zero'");
}
