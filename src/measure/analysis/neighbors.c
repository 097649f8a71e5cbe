#include "measure/analysis/neighbors.h"

#include "accel/profile.h"
#include "base/memory.h"

/* A grid has at most this many cells for each atom, and this many along an axis before it folds. */
enum { MOST_CELLS_PER_ATOM = 4, MOST_LAYERS = 1 << 20 };
enum { ATOMS_PER_TURN = 64 }; /* that a thread takes at a time */

/* Cubic cells of one cutoff. Where there would be too many, as around a droplet in a vacuum, the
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
    cells->per_length = 1 / cutoff;
    ivec3 *size = &cells->size;
    for (int axis = 0; axis < 3; axis++) {
        double low = around->atoms[0].position.at[axis], high = low;
        for (int i = 1; i < around->count; i++) {
            low = fmin(low, around->atoms[i].position.at[axis]);
            high = fmax(high, around->atoms[i].position.at[axis]);
        }
        cells->origin.at[axis] = low;
        size->at[axis] = 1 + (int)fmin((high - low) * cells->per_length, MOST_LAYERS);
    }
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

/* `room` is that of the shell's neighbours, which it grows. Each atom of the cell is written out,
 * and the next overwrites it if it is too far, which spares a branch. */
static void search_cell(const Search *search, int cell, NeighborShell *shell, int *room) {
    const Cells *cells = &search->cells;
    int first = cells->starts[cell], end = cells->starts[cell + 1], count = shell->count;
    if (count + end - first > *room) {
        *room = 2 * (count + end - first);
        shell->neighbors = memory_resize(shell->neighbors, (size_t)*room, sizeof(Neighbor));
    }
    vec3 centre = shell->atom->position;
    for (int k = first; k < end; k++) {
        vec3 apart = vec3_sub(cells->positions[k], centre);
        double squared = vec3_dot(apart, apart);
        shell->neighbors[count] =
            (Neighbor){apart, squared, search->around.atoms + cells->order[k]};
        count += (squared < search->cutoff_squared) & (cells->order[k] != shell->index);
    }
    shell->count = count;
}

static void find_shell(const Search *search, NeighborShell *shell, int *room) {
    ivec3 size = search->cells.size, home = cell_of(&search->cells, shell->atom->position);
    shell->count = 0;
    for (int z = 0; z < int_min(size.z, 3); z++)
        for (int y = 0; y < int_min(size.y, 3); y++)
            for (int x = 0; x < int_min(size.x, 3); x++) {
                ivec3 cell =
                    ivec3_of((home.x + size.x + x - 1) % size.x, (home.y + size.y + y - 1) % size.y,
                             (home.z + size.z + z - 1) % size.z);
                search_cell(search, cell_index(&search->cells, cell), shell, room);
            }
    for (int n = shell->count - 1; search->has_exclusions && n >= 0; n--)
        if (is_excluded(search, shell, &shell->neighbors[n]))
            shell->neighbors[n] = shell->neighbors[--shell->count];
}

static void visit_shells(const Search *search, int owned, GroupMask group, ShellVisitor *visitor,
                         const void *context) {
#pragma omp parallel if (owned > ATOMS_PER_TURN)
    {
        NeighborShell shell = {0};
        int room = 0;
#pragma omp for schedule(dynamic, ATOMS_PER_TURN)
        for (int i = 0; i < owned; i++) {
            shell.index = i;
            shell.atom = &search->around.atoms[i];
            if (!(shell.atom->groups & group))
                continue;
            find_shell(search, &shell, &room);
            visitor(context, shell);
        }
        free(shell.neighbors);
    }
}

bool neighbors_visit(Simulation *simulation, GroupMask group, double cutoff, ShellVisitor *visitor,
                     const void *context) {
    System *system = &simulation->system;
    bool is_damped = simulation->kspace || pair_find(simulation->pair, "coul/dsf");
    Search search = {.cutoff_squared = cutoff * cutoff,
                     .box = system_box(system, HOST),
                     .rules = &simulation->neighbor.exclusions,
                     .drops_specials = topology_has_terms(&system->topology) && !is_damped};
    search.has_exclusions = search.drops_specials || search.rules->count > 0;
    if (search.drops_specials)
        search.topology = topology_view(system, HOST);
    TRY(surroundings_gather(system, simulation->comm, cutoff, &search.around));
    if (system->atoms.count > 0) {
        lay_out_cells(&search.cells, &search.around, cutoff);
        fill_cells(&search.cells, &search.around);
        PROFILE_KERNEL(HOST, "visit_neighbors",
                       visit_shells(&search, system->atoms.count, group, visitor, context));
    }
    free(search.cells.starts);
    free(search.cells.order);
    free(search.cells.positions);
    free(search.around.atoms);
    return true;
}

bool neighbors_measure(Compute *compute, Gauge *gauge, double cutoff, ShellVisitor *visitor) {
    ShellValues context = {compute, array_zero(&compute->atom_values, HOST)};
    return neighbors_visit(gauge->simulation, compute->group, cutoff, visitor, &context);
}

bool neighbors_pair_cutoff(const Compute *compute, const Gauge *gauge, double *cutoff) {
    *cutoff = gauge->simulation->pair_cutoff;
    return *cutoff > 0 || FAIL("compute '%s' looks as far as the pair style does; %s", compute->id,
                               gauge->simulation->pair ? "put 'run 0' before this"
                                                       : "define one, if only 'pair_style zero'");
}
