#include "io/data_atoms.h"

#include "base/memory.h"
#include "comm/keepers.h"
#include "io/data_sections.h"
#include "measure/value_kind.h"
#include "setup/cell.h"
#include "system/atom_style.h"

#include <inttypes.h>

enum { VELOCITY_COLUMNS = 4 };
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

/* These two take an id as the file has it. */
static bool is_mine(const DataAtoms *read, int64_t id) {
    return keeper_of(read->comm, id) == read->comm->rank;
}

static DataAtom *find_atom(const DataAtoms *read, int64_t id) {
    int found = id_table_find(&read->bonding.roster.atoms, id + read->offsets.id);
    return found == NO_ATOM ? NULL : &read->atoms[found];
}

/* All atoms come before the first term, so the roster has no guests yet. */
static bool keep_atom(DataAtoms *read, const DataAtom *atom) {
    Roster *roster = &read->bonding.roster;
    int count = roster->owned;
    if (count + read->system->atoms.count == MOST_ATOMS_PER_RANK)
        return FAIL("a rank holds at most %d atoms; use more ranks", MOST_ATOMS_PER_RANK);
    int index = id_table_enter(&roster->atoms, atom->id + read->offsets.id);
    if (index < count)
        return FAIL("atom id %" PRId64 " is already used on line %d", atom->id,
                    read->atoms[index].line);
    if ((count & (count - 1)) == 0) /* the room doubles at each power of 2 */
        read->atoms = memory_resize(read->atoms, 2 * (size_t)count + 1, sizeof *atom);
    read->atoms[roster->owned++] = *atom;
    return true;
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
    if (read->is_turned)
        atom->position =
            vec3_add(box->lo, matrix3_apply(&read->turn, vec3_sub(atom->position, box->lo)));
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

static int64_t largest_id(const DataAtoms *read) {
    return LARGEST_EXACT_INTEGER - read->offsets.id;
}

static bool read_id(const DataAtoms *read, Words *words, int64_t *id) {
    return words_int64(words, "the atom id", 1, largest_id(read), id);
}

bool data_atoms_read_atom(DataAtoms *read, DataRows *rows) {
    DataAtom atom = {.line = rows->line};
    TRY(check_columns(read, rows->words.count));
    TRY(read_id(read, &rows->words, &atom.id));
    if (!is_mine(read, atom.id))
        return true;
    TRY(read_properties(read->system, &rows->words, &atom));
    TRY(place_in_box(read, &atom));
    return keep_atom(read, &atom);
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
    TRY(read_vector(&rows->words, components, &atom->velocity));
    if (read->is_turned)
        atom->velocity = matrix3_apply(&read->turn, atom->velocity);
    return true;
}

bool data_atoms_read_term(DataAtoms *read, DataRows *rows, int kind) {
    int type = 0;
    int64_t id[MOST_TERM_ATOMS];
    TRY(data_term_begin(&rows->words, kind));
    TRY(words_type(&rows->words, read->system, kind, &type));
    TRY(data_term_read_atoms(&rows->words, kind, largest_id(read), id));
    bool is_held_here = is_mine(read, id[term_holder(kind)]);
    for (int k = 0; k < term_atom_count(kind); k++) {
        if (is_mine(read, id[k]) && !find_atom(read, id[k]))
            return FAIL("the Atoms section has no atom %" PRId64, id[k]);
        id[k] += read->offsets.id;
    }
    if (is_held_here)
        bonding_add(&read->bonding, kind, type, id);
    return true;
}

static void append_atoms(const DataAtoms *read) {
    Atoms *atoms = &read->system->atoms;
    int first = atoms_append(atoms, read->bonding.roster.owned);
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

static bool check_unique(Atoms *atoms, const Comm *comm) {
    const int64_t *id = array_read(&atoms->id, HOST);
    int64_t *uses = memory_resize(NULL, (size_t)atoms->count, sizeof *uses), twin = INT64_MAX;
    for (int i = 0; i < atoms->count; i++)
        uses[i] = 1;
    keepers_pool(comm, POOL_SUM, id, uses, atoms->count);
    for (int i = 0; i < atoms->count; i++)
        twin = uses[i] > 1 && id[i] < twin ? id[i] : twin;
    free(uses);
    twin = -comm_max_int64(comm, -twin);
    return twin == INT64_MAX ||
           FAIL("atom id %" PRId64 " is already in use; try 'add append'", twin);
}

bool data_atoms_commit(DataAtoms *read) {
    Atoms *atoms = &read->system->atoms;
    bool adds = atoms->total > 0;
    append_atoms(read);
    free(read->atoms);
    read->atoms = NULL;
    read->bonding.roster.comm = read->comm;
    TRY(!adds || check_unique(atoms, read->comm));
    return bonding_extend(&read->bonding, read->system);
}

void data_atoms_release(DataAtoms *read) {
    free(read->atoms);
    bonding_release(&read->bonding);
}
