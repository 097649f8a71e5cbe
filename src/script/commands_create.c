/* The create_atoms command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "base/ranmar.h"
#include "setup/create_atoms.h"
#include "setup/molecule.h"
#include "setup/room.h"

#include <inttypes.h>

enum { DEFAULT_TRIES = 1000 };

typedef enum { STYLE_BOX, STYLE_REGION, STYLE_SINGLE, STYLE_RANDOM } Style;
static const char *const style_names[] = {"box", "region", "single", "random", NULL};

typedef struct {
    int *types; /* for each site of the lattice's basis */
    int count;
    const System *system;
} Basis;

typedef struct {
    int style;
    Scatter scatter; /* its type and region serve every style */
    vec3 position;
    Basis basis;
    bool remap;
    Stamp stamp; /* without a molecule for single atoms */
    const Molecule *molecules;
    LengthUnit units;
} Request;

static bool read_basis(Words *words, void *field) {
    Basis *basis = field;
    int site = 0;
    TRY(words_int(words, "the basis atom", 1, basis->count, &site));
    return words_type(words, basis->system, ATOM_TYPES, &basis->types[site - 1]);
}

static bool read_molecule(Words *words, void *context) {
    Request *request = context;
    const char *id = NULL;
    TRY(words_text(words, "molecule ID", &id));
    request->stamp.molecule = molecules_find(request->molecules, id);
    if (!request->stamp.molecule)
        return FAIL("there is no molecule '%s'; define it with 'molecule %s FILE'", id, id);
    return words_int(words, "seed", 1, LARGEST_RANMAR_SEED, &request->stamp.seed);
}

static bool read_rotation(Words *words, void *field) {
    static const Field values[] = {{"angle", FIELD_NUMBER, AT(Stamp, degrees)},
                                   {"axis", FIELD_NUMBER, AT(Stamp, axis), .repeat = 3}};
    Stamp *stamp = field;
    TRY(fields_read_values(words, values, COUNT_OF(values), stamp));
    return isnormal(vec3_norm(stamp->axis)) || FAIL("the axis of rotation needs a length above 0");
}

static const Field keywords[] = {
    {"basis", FIELD_CUSTOM, AT(Request, basis), .parse = read_basis},
    {"mol", FIELD_CUSTOM, .parse = read_molecule},
    {"rotate", FIELD_CUSTOM, AT(Request, stamp), .parse = read_rotation},
    {"remap", FIELD_FLAG, AT(Request, remap)},
    {"units", FIELD_CHOICE, AT(Request, units), .choices = length_unit_names},
    {"maxtry", FIELD_NATURAL, AT(Request, scatter.most_tries)},
};

static bool read_style_values(Script *script, Words *words, Request *request) {
    static const Field position = {"coordinate", FIELD_NUMBER, AT(Request, position), .repeat = 3};
    Scatter *scatter = &request->scatter;
    switch (request->style) {
    case STYLE_REGION:
        return script_read_region(script, words, &scatter->region);
    case STYLE_SINGLE:
        return fields_read_values(words, &position, 1, request);
    case STYLE_RANDOM:
        TRY(words_int64(words, "the number of atoms", 0, INT64_MAX, &scatter->count));
        TRY(words_int(words, "seed", 1, LARGEST_SEED, &scatter->seed));
        return words_accept(words, "NULL") || script_read_region(script, words, &scatter->region);
    default:
        return true;
    }
}

static bool read_request(Script *script, Words *words, Request *request) {
    Basis *basis = &request->basis;
    /* With a molecule the number is added to its types, so it may be 0 or below. */
    int64_t number = 0;
    if (text_to_int64(words_peek(words), &number))
        TRY(words_int(words, "atom type", -MOST_TERM_TYPES, basis->system->atoms.type_count,
                      &request->scatter.type));
    else
        TRY(words_type(words, basis->system, ATOM_TYPES, &request->scatter.type));
    request->stamp.type_offset = request->scatter.type;
    for (int site = 0; site < basis->count; site++)
        basis->types[site] = request->scatter.type;
    TRY(words_choice(words, "create_atoms style", style_names, &request->style));
    if (request->style <= STYLE_REGION && basis->count == 0)
        return FAIL("create_atoms %s needs a lattice, such as 'lattice fcc 0.8'",
                    style_names[request->style]);
    TRY(read_style_values(script, words, request));
    TRY(fields_read_keywords(words, "create_atoms keyword", keywords, COUNT_OF(keywords), request));
    for (int axis = 0; axis < 3 && request->units == LATTICE_UNITS; axis++)
        request->position.at[axis] *= script->lattice.spacing.at[axis];
    if (request->stamp.molecule)
        return molecule_check(&request->stamp, &script->simulation.system);
    return request->scatter.type >= 1 ||
           FAIL("atom type must be at least 1, not %d", request->scatter.type);
}

static bool create_points(Script *script, const Request *request) {
    System *system = &script->simulation.system;
    const Comm *comm = script->simulation.comm;
    switch (request->style) {
    case STYLE_SINGLE:
        return create_atom_at(system, comm, request->scatter.type, request->position,
                              request->remap);
    case STYLE_RANDOM:
        return create_atoms_at_random(system, comm, &request->scatter);
    default:
        return create_atoms_on_lattice(system, comm, &script->lattice, request->scatter.region,
                                       request->basis.types);
    }
}

static bool build(Script *script, const Request *request) {
    Simulation *simulation = &script->simulation;
    System *system = &simulation->system;
    const Molecule *molecule = request->stamp.molecule;
    if (!molecule)
        return create_points(script, request);
    if (molecule->has_charges && !system->atoms.has_charge)
        log_warn(simulation->log,
                 "the charges of molecule %s are not used, as the atom style has none",
                 molecule->id);
    if (molecule->has_masses)
        log_warn(simulation->log,
                 "the Masses section of molecule %s is not used, as masses go by type",
                 molecule->id);
    int first = system->atoms.count;
    int64_t first_id = room_largest_id(system, simulation->comm) + 1;
    return create_points(script, request) &&
           molecule_stamp(&request->stamp, system, simulation->comm, first, first_id);
}

static void report(Script *script, const Request *request, int64_t created, double seconds) {
    Log *log = script->simulation.log;
    if (request->style == STYLE_SINGLE && created == 0)
        log_warn(log, "no atom was created, since the position is outside the box");
    const Molecule *molecule = request->stamp.molecule;
    int64_t placed = molecule ? created / molecule->atom_count : created;
    if (placed < request->scatter.count)
        log_warn(log, "only %" PRId64 " of %" PRId64 " %s found a place; a larger maxtry may help",
                 placed, request->scatter.count, molecule ? "molecules" : "atoms");
    log_printf(log, "Created %" PRId64 " atoms\n  using %s units", created,
               length_unit_names[request->units]);
    script_log_box(script, " in ");
    log_printf(log, "  create_atoms CPU = %.3f seconds\n", seconds);
}

static bool create_atoms(Script *script, Words *words) {
    const Atoms *atoms = &script->simulation.system.atoms;
    int site_count = script->lattice.basis_count;
    Request request = {.scatter.most_tries = DEFAULT_TRIES,
                       .basis = {.types = memory_zeroed((size_t)site_count, sizeof(int)),
                                 .count = site_count,
                                 .system = &script->simulation.system},
                       .molecules = script->molecules};
    int64_t before = atoms->total;
    double started = wall_seconds();
    bool ok = read_request(script, words, &request) && build(script, &request);
    if (ok)
        report(script, &request, atoms->total - before, wall_seconds() - started);
    free(request.basis.types);
    return ok;
}

static const Command commands[] = {
    {"create_atoms", create_atoms, AFTER_BOX,
     "TYPE box | region ID | single X Y Z | random N SEED ID|NULL [KEYWORD VALUES]...",
     "Adds atoms or molecules."},
};
const CommandTable create_commands = {commands, COUNT_OF(commands)};
