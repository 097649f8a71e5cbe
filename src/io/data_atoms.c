#include "io/data_atoms.h"

#include "base/memory.h"
#include "io/data_sections.h"
#include "measure/value_kind.h"
#include "setup/bonding.h"
#include "setup/cell.h"
#include "setup/roll.h"
#include "system/atom_style.h"

#include <inttypes.h>
#include <limits.h>

enum {
    FIRST_SLOT_BITS = 10,
    VELOCITY_COLUMNS = 4,
};
/* The |z| that still counts as 0 in two dimensions. */
static const double FLATNESS = 1e-12;

typedef struct DataAtom {
    int64_t id, molecule;
    vec3 position, velocity;
    double charge;
    ivec3 image;
    int type;
    int line, velocity_line;
} DataAtom;

/* Fibonacci hashing (Knuth, TAOCP 3, 6.4). The table uses the top bits, and ranks the middle. */
static uint64_t hash_of(int64_t id) {
    return (uint64_t)id * UINT64_C(0x9E3779B97F4A7C15);
}

static bool is_mine(const DataAtoms *read, int64_t id) {
    if (read->system->atoms.has_molecules)
        return read->comm->rank == 0;
    return (int)((uint32_t)(hash_of(id) >> 8) % (uint32_t)read->comm->size) == read->comm->rank;
}

/* The slot that holds this id, or the empty one where it belongs. */
static int *find_slot(const DataAtoms *read, int64_t id) {
    size_t mask = ((size_t)1 << read->slot_bits) - 1, slot = hash_of(id) >> (64 - read->slot_bits);
    while (read->slots[slot] && read->atoms[read->slots[slot] - 1].id != id)
        slot = (slot + 1) & mask;
    return &read->slots[slot];
}

static DataAtom *find_atom(const DataAtoms *read, int64_t id) {
    int found = read->slots ? *find_slot(read, id) : 0;
    return found ? &read->atoms[found - 1] : NULL;
}

static void make_room(DataAtoms *read) {
    if (read->slots && read->count < 1 << (read->slot_bits - 1))
        return;
    read->slot_bits = int_max(read->slot_bits + 1, FIRST_SLOT_BITS);
    size_t slot_count = (size_t)1 << read->slot_bits;
    read->atoms = memory_resize(read->atoms, slot_count / 2, sizeof(DataAtom));
    free(read->slots);
    read->slots = memory_zeroed(slot_count, sizeof(int));
    for (int i = 0; i < read->count; i++)
        *find_slot(read, read->atoms[i].id) = i + 1;
}

static bool check_columns(DataAtoms *read, int count) {
    bool charged = read->system->atoms.has_charge, molecular = read->system->atoms.has_molecules;
    int plain_count = 5 + charged + molecular;
    if (count != plain_count && count != plain_count + 3)
        return FAIL("this row has %d columns, but atom_style %s takes %d (id %stype %sx y z) or %d "
                    "with image flags; check the script's atom_style",
                    count, atom_style_name(read->system), plain_count, molecular ? "mol " : "",
                    charged ? "q " : "", plain_count + 3);
    if (read->column_count == 0)
        read->column_count = count;
    return count == read->column_count ||
           FAIL("this row has %d columns, but the first has %d; give image flags for all atoms or "
                "for none",
                count, read->column_count);
}

static bool read_vector(Words *words, const char *const names[3], vec3 *vector) {
    for (int axis = 0; axis < 3; axis++)
        TRY(words_number(words, names[axis], &vector->at[axis]));
    return true;
}

static bool read_properties(const System *system, Words *words, DataAtom *atom) {
    static const char *const coordinates[] = {"x", "y", "z"};
    if (system->atoms.has_molecules)
        TRY(words_int64(words, "the molecule id", 0, LARGEST_EXACT_INTEGER, &atom->molecule));
    TRY(words_type(words, system, ATOM_TYPES, &atom->type));
    if (system->atoms.has_charge)
        TRY(words_number(words, "the charge", &atom->charge));
    TRY(read_vector(words, coordinates, &atom->position));
    for (int axis = 0; words_left(words) > 0; axis++)
        TRY(words_int(words, "an image flag", -FARTHEST_IMAGE, FARTHEST_IMAGE,
                      &atom->image.at[axis]));
    return true;
}

/* An atom may lie beyond a periodic face, or one that will be fitted to the atoms. */
static bool place_in_box(DataAtoms *read, DataAtom *atom) {
    const Box *box = system_box(read->system, HOST);
    if (box->dimension == 2) {
        if (fabs(atom->position.z) > FLATNESS)
            return FAIL("in two dimensions z must be 0, not %g", atom->position.z);
        atom->position.z = 0;
    }
    atom->position = vec3_add(atom->position, read->offsets.position);
    vec3 s = box_to_fractional(box, atom->position);
    for (int axis = 0; axis < 3; axis++) {
        bool outside = s.at[axis] < 0 || s.at[axis] > 1;
        if ((outside && box->boundary[axis][s.at[axis] > 0] == BOUNDARY_FIXED) ||
            !(fabs(s.at[axis]) < FARTHEST_IMAGE))
            return FAIL("atom %" PRId64 " has %c = %g, outside the box (%g to %g); check the "
                        "header's bounds and the script's boundary",
                        atom->id, 'x' + axis, atom->position.at[axis], box->lo.at[axis],
                        box->hi.at[axis]);
        if (!box_is_periodic(box, axis) && atom->image.at[axis] != 0) {
            atom->image.at[axis] = 0;
            read->dropped_image_flags = true;
        }
    }
    Cell cell = cell_of(box);
    cell_wrap(&cell, &atom->position, &atom->image);
    return true;
}

/* A pattern holds the difference of two ids in an int. */
static bool read_id(const DataAtoms *read, Words *words, int64_t *id) {
    int64_t largest = read->system->atoms.has_molecules ? INT_MAX : LARGEST_EXACT_INTEGER;
    return words_int64(words, "the atom id", 1, largest - read->offsets.id, id);
}

bool data_atoms_read_atom(DataAtoms *read, DataRows *rows) {
    DataAtom atom = {.line = rows->line};
    TRY(check_columns(read, rows->words.count));
    TRY(read_id(read, &rows->words, &atom.id));
    if (!is_mine(read, atom.id))
        return true;
    TRY(read_properties(read->system, &rows->words, &atom));
    TRY(place_in_box(read, &atom));
    if (read->count == MOST_ATOMS_PER_RANK)
        return FAIL("a rank holds at most %d atoms; use more ranks", MOST_ATOMS_PER_RANK);
    make_room(read);
    int *slot = find_slot(read, atom.id);
    if (*slot)
        return FAIL("atom id %" PRId64 " is already used on line %d", atom.id,
                    read->atoms[*slot - 1].line);
    read->atoms[read->count++] = atom;
    *slot = read->count;
    return true;
}

bool data_atoms_read_velocity(DataAtoms *read, DataRows *rows) {
    static const char *const components[] = {"vx", "vy", "vz"};
    int64_t id = 0;
    if (rows->words.count != VELOCITY_COLUMNS)
        return FAIL("this row has %d columns, but a velocity takes %d (id vx vy vz)",
                    rows->words.count, VELOCITY_COLUMNS);
    TRY(read_id(read, &rows->words, &id));
    if (!is_mine(read, id))
        return true;
    DataAtom *atom = find_atom(read, id);
    if (!atom)
        return FAIL("the Atoms section has no atom %" PRId64, id);
    if (atom->velocity_line)
        return FAIL("atom %" PRId64 " already has a velocity, on line %d", id, atom->velocity_line);
    atom->velocity_line = rows->line;
    return read_vector(&rows->words, components, &atom->velocity);
}

bool data_atoms_read_term(DataAtoms *read, DataRows *rows, int kind) {
    ListedTerm term = {0};
    int id[MOST_TERM_ATOMS];
    if (read->comm->rank != 0)
        return true;
    TRY(data_term_begin(&rows->words, kind));
    TRY(words_type(&rows->words, read->system, kind, &term.type));
    TRY(data_term_read_atoms(&rows->words, kind, INT_MAX, id));
    for (int k = 0; k < term_atom_count(kind); k++) {
        const DataAtom *atom = find_atom(read, id[k]);
        if (!atom)
            return FAIL("the Atoms section has no atom %d", id[k]);
        term.atom[k] = (int)(atom - read->atoms);
    }
    term_lists_add(&read->terms, kind, term);
    return true;
}

static void append_atoms(const DataAtoms *read) {
    Atoms *atoms = &read->system->atoms;
    int first = atoms_append(atoms, read->count);
    int64_t *id = array_modify(&atoms->id, HOST);
    int *type = array_modify(&atoms->type, HOST);
    double *charge = array_modify(&atoms->charge, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    vec3 *velocity = array_modify(&atoms->velocity, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    int64_t *molecule = array_modify(&atoms->molecule, HOST);
    for (int i = first; i < atoms->count; i++) {
        const DataAtom *atom = &read->atoms[i - first];
        id[i] = atom->id + read->offsets.id;
        type[i] = atom->type;
        charge[i] = atom->charge;
        position[i] = atom->position;
        velocity[i] = atom->velocity;
        image[i] = atom->image;
        groups[i] |= read->offsets.groups;
        if (atoms->has_molecules)
            molecule[i] = atom->molecule + read->offsets.molecule;
    }
    atoms->total = comm_sum_int64(read->comm, atoms->count);
}

static bool check_unique(Atoms *atoms) {
    Keyed *by_id = keyed_by_id(atoms);
    int64_t twin = 0;
    for (int i = 1; i < atoms->count && !twin; i++)
        twin = by_id[i].key == by_id[i - 1].key ? by_id[i].key : 0;
    free(by_id);
    return !twin || FAIL("atom id %" PRId64 " is already in use; try 'add append'", twin);
}

/* Rank 0 takes all atoms if there are terms to connect, or older IDs to compare with. */
bool data_atoms_commit(const DataAtoms *read) {
    System *system = read->system;
    Atoms *atoms = &system->atoms;
    bool adds = atoms->total > 0;
    TRY(!atoms->has_molecules || bonding_collect_atoms(system, read->comm));
    int first = atoms->count;
    append_atoms(read);
    if (adds) {
        TRY(bonding_collect_atoms(system, read->comm));
        TRY(comm_agree(read->comm, check_unique(atoms)));
    }
    return !(adds || atoms->has_molecules) ||
           bonding_extend(system, read->comm, &read->terms, first);
}

void data_atoms_release(DataAtoms *read) {
    free(read->atoms);
    free(read->slots);
    term_lists_release(&read->terms);
}
