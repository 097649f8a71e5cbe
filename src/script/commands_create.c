/* The create_atoms command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "base/ranmar.h"
#include "script/editing.h"
#include "script/variables.h"
#include "setup/create_atoms.h"
#include "setup/molecule.h"
#include "setup/refit.h"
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

/* `var` and `set`: an equal-style variable, and the internal ones that give it a position. */
typedef struct {
    Script *script;
    const char *variable, *coordinates[3];
} Condition;

typedef struct {
    int style;
    Scatter scatter; /* its type and region serve every style */
    vec3 position;
    Basis basis;
    bool remap;
    Stamp stamp; /* without a molecule for single atoms */
    const Molecule *molecules;
    LengthUnit units;
    Condition condition;
    Thinning thinning;
    const char *group; /* that the new atoms join; may be NULL */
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

static bool read_variable(Words *words, void *condition) {
    return words_text(words, "variable name", &((Condition *)condition)->variable);
}

static bool read_coordinate(Words *words, void *condition) {
    int axis = 0;
    TRY(words_choice(words, "coordinate", (const char *const[]){"x", "y", "z", NULL}, &axis));
    return words_text(words, "variable name", &((Condition *)condition)->coordinates[axis]);
}

static bool condition_admits(void *context, vec3 position, bool *admitted) {
    const Condition *condition = context;
    double value = 0;
    for (int axis = 0; axis < 3; axis++)
        if (condition->coordinates[axis])
            TRY(variables_set_internal(condition->script, condition->coordinates[axis],
                                       position.at[axis]));
    TRY(script_evaluate_variable(condition->script, condition->variable, &value));
    *admitted = value != 0;
    return true;
}

static bool read_ratio(Words *words, void *field) {
    Thinning *thinning = field;
    thinning->count = -1;
    return script_read_fraction(words, &thinning->ratio) &&
           words_int(words, "seed", 1, LARGEST_SEED, &thinning->seed);
}

static bool read_subset(Words *words, void *field) {
    Thinning *thinning = field;
    return words_int64(words, "the size of the subset", 0, INT64_MAX, &thinning->count) &&
           words_int(words, "seed", 1, LARGEST_SEED, &thinning->seed);
}

static bool read_group_name(Words *words, void *name) {
    return script_read_id(words, "group ID", name);
}

static const Field keywords[] = {
    {"group", FIELD_CUSTOM, AT(Request, group), .parse = read_group_name},
    {"basis", FIELD_CUSTOM, AT(Request, basis), .parse = read_basis},
    {"mol", FIELD_CUSTOM, .parse = read_molecule},
    {"rotate", FIELD_CUSTOM, AT(Request, stamp), .parse = read_rotation},
    {"remap", FIELD_FLAG, AT(Request, remap)},
    {"units", FIELD_CHOICE, AT(Request, units), .choices = length_unit_names},
    {"maxtry", FIELD_NATURAL, AT(Request, scatter.most_tries)},
    {"overlap", FIELD_POSITIVE, AT(Request, scatter.clearance)},
    {"var", FIELD_CUSTOM, AT(Request, condition), .parse = read_variable},
    {"set", FIELD_CUSTOM, AT(Request, condition), .parse = read_coordinate},
    {"ratio", FIELD_CUSTOM, AT(Request, thinning), .parse = read_ratio},
    {"subset", FIELD_CUSTOM, AT(Request, thinning), .parse = read_subset},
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

static bool combine_keywords(Request *request) {
    Condition *condition = &request->condition;
    const char *const *names = condition->coordinates;
    if (request->scatter.clearance > 0 && request->style != STYLE_RANDOM)
        return FAIL("'overlap' goes only with the style random");
    if (request->thinning.seed && request->style > STYLE_REGION)
        return FAIL("'ratio' and 'subset' go only with the styles box and region");
    if (!condition->variable != !(names[0] || names[1] || names[2]))
        return FAIL("'var' and 'set' need each other");
    if (condition->variable && request->style == STYLE_SINGLE)
        return FAIL("'var' does not go with the style single");
    if (condition->variable)
        request->scatter.sieve = request->thinning.sieve = (Sieve){condition_admits, condition};
    if (request->scatter.clearance > 0 && request->stamp.molecule)
        request->scatter.stamp = &request->stamp;
    return true;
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
    TRY(combine_keywords(request));
    for (int axis = 0; axis < 3 && request->units == LATTICE_UNITS; axis++)
        request->position.at[axis] *= script->lattice.spacing.at[axis];
    if (request->units == LATTICE_UNITS)
        request->scatter.clearance *= script->lattice.spacing.x;
    if (request->stamp.molecule)
        return molecule_check(&request->stamp, &script->simulation.system);
    return request->scatter.type >= 1 ||
           FAIL("atom type must be at least 1, not %d", request->scatter.type);
}

static bool create_points(Script *script, Request *request, int64_t first_id) {
    System *system = &script->simulation.system;
    const Comm *comm = script->simulation.comm;
    int first = system->atoms.count;
    switch (request->style) {
    case STYLE_SINGLE:
        return create_atom_at(system, comm, request->scatter.type, request->position,
                              request->remap);
    case STYLE_RANDOM:
        return create_atoms_at_random(system, comm, &request->scatter);
    default:
        return create_atoms_on_lattice(system, comm, &script->lattice, request->scatter.region,
                                       request->basis.types) &&
               create_atoms_thin(system, comm, &request->thinning, first, first_id);
    }
}

static bool build(Script *script, Request *request) {
    Simulation *simulation = &script->simulation;
    System *system = &simulation->system;
    const Molecule *molecule = request->stamp.molecule;
    int first = system->atoms.count;
    int64_t first_id = room_largest_id(system, simulation->comm) + 1;
    script_forget_atom_tallies(script);
    if (!molecule)
        return create_points(script, request, first_id);
    if (molecule->has_charges && !system->atoms.has_charge)
        log_warn(simulation->log,
                 "the charges of molecule %s are not used, as the atom style has none",
                 molecule->id);
    if (molecule->has_further_files)
        log_warn(simulation->log, "molecule %s has several files, and only the first is used",
                 molecule->id);
    if (molecule->has_masses)
        log_warn(simulation->log,
                 "the Masses section of molecule %s is not used, as masses go by type",
                 molecule->id);
    TRY(create_points(script, request, first_id));
    request->stamp.turns = request->scatter.turns;
    return molecule_stamp(&request->stamp, system, simulation->comm, first, first_id) &&
           refit_new_molecules(system, simulation->comm);
}

static void join_group(Atoms *atoms, int first, GroupMask group) {
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    for (int i = first; i < atoms->count; i++)
        groups[i] |= group;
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
    Atoms *atoms = &script->simulation.system.atoms;
    int site_count = script->lattice.basis_count, first = atoms->count;
    GroupMask group = 0;
    Request request = {.scatter.most_tries = DEFAULT_TRIES,
                       .basis = {.types = memory_zeroed((size_t)site_count, sizeof(int)),
                                 .count = site_count,
                                 .system = &script->simulation.system},
                       .molecules = script->molecules,
                       .condition.script = script};
    int64_t before = atoms->total;
    double started = wall_seconds();
    bool ok = read_request(script, words, &request) &&
              (!request.group || groups_define(script->groups, request.group, &group)) &&
              (script->rehearsal || build(script, &request));
    if (ok && group)
        join_group(atoms, first, group);
    if (ok)
        report(script, &request, atoms->total - before, wall_seconds() - started);
    free(request.basis.types);
    free(request.scatter.turns);
    return ok;
}

static const Command commands[] = {
    {"create_atoms", create_atoms, AFTER_BOX, NOT_JOURNALED,
     "TYPE box [KEYWORD]...\n"
     "TYPE region REGION [KEYWORD]...\n"
     "TYPE single X Y Z [KEYWORD]...\n"
     "TYPE random N SEED REGION|NULL [KEYWORD]...",
     "Adds atoms or molecules. KEYWORD is mol ID SEED, rotate DEGREES RX RY RZ, basis SITE TYPE, "
     "ratio FRACTION SEED, subset N SEED, var NAME, set x|y|z NAME, overlap DISTANCE, maxtry N, "
     "group ID, remap yes|no or units lattice|box."},
};
const CommandTable create_commands = {commands, COUNT_OF(commands)};
