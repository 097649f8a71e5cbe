/* Commands that define the units, the geometry and the box. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "script/editing.h"
#include "setup/cell.h"
#include "setup/replicate.h"
#include "system/atom_style.h"

#include <inttypes.h>
#include <limits.h>

static bool units(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    int style = 0;
    TRY(WORDS_ROW(words, "unit style", unit_styles, &style));
    simulation->system.units = &unit_styles[style];
    simulation->clock.timestep = unit_styles[style].default_timestep;
    simulation->neighbor.skin = unit_styles[style].default_skin;
    return true;
}

static bool dimension(Script *script, Words *words) {
    Box *box = system_modify_box(&script->simulation.system, HOST);
    return words_int(words, "dimension", 2, 3, &box->dimension);
}

static bool boundary(Script *script, Words *words) {
    return script_read_boundaries(words, system_modify_box(&script->simulation.system, HOST));
}

static bool atom_style(Script *script, Words *words) {
    commands_strip_suffix(words);
    return atom_style_read(&script->simulation.system, words);
}

static bool lattice(Script *script, Words *words) {
    System *system = &script->simulation.system;
    TRY(lattice_read(&script->lattice, words, system->units, system_box(system, HOST)->dimension));
    vec3 spacing = script->lattice.spacing;
    if (script->lattice.basis_count > 0)
        log_printf(script->simulation.log, "Lattice spacing in x,y,z = %.8g %.8g %.8g\n", spacing.x,
                   spacing.y, spacing.z);
    return true;
}

static bool region(Script *script, Words *words) {
    System *system = &script->simulation.system;
    const char *id = NULL;
    TRY(words_text(words, "region ID", &id));
    if (words_accept(words, "delete"))
        return region_remove(&script->regions, id);
    RegionSetting setting = {system_box(system, HOST), system->has_box, script->lattice.spacing,
                             script_variables(script)};
    return region_add(&script->regions, id, words, &setting);
}

static bool create_box(Script *script, Words *words) {
    static const Field keywords[] = {
        {"bond/types", FIELD_COUNT, .offset = BONDS * sizeof(int)},
        {"angle/types", FIELD_COUNT, .offset = ANGLES * sizeof(int)},
        {"dihedral/types", FIELD_COUNT, .offset = DIHEDRALS * sizeof(int)},
        {"improper/types", FIELD_COUNT, .offset = IMPROPERS * sizeof(int)},
        SPARE_ROOM_FIELDS};
    System *system = &script->simulation.system;
    int type_count[TYPE_KINDS] = {0};
    const Region *shape = NULL;
    if (system->has_box)
        return FAIL("there is a box already");
    TRY(words_int(words, "the number of atom types", 1, MOST_ATOM_TYPES, &type_count[ATOM_TYPES]));
    TRY(script_read_region(script, words, &shape));
    TRY(fields_read_keywords(words, "create_box keyword", keywords, COUNT_OF(keywords),
                             type_count));
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        TRY(type_count_set(system, kind, type_count[kind]));
    Box *box = system_modify_box(system, HOST);
    TRY(region_shape_box(shape, box));
    TRY(cell_check_box(box));
    script_log_box(script, "Created ");
    cell_open_box(box);
    system->has_box = true;
    return script_log_grid(script);
}

static bool replicate_system(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    ivec3 copies;
    for (int axis = 0; axis < 3; axis++)
        TRY(words_int(words, "the number of copies", 1, INT_MAX, &copies.at[axis]));
    bool ignores_images = words_accept(words, "bond/periodic");
    words_accept(words, "bbox"); /* only picks one of LAMMPS's algorithms */
    ignores_images |= words_accept(words, "bond/periodic");
    TRY(words_end(words));
    log_printf(simulation->log,
               "Replication is creating a %dx%dx%d = %.0f times larger system...\n", copies.x,
               copies.y, copies.z, (double)copies.x * copies.y * copies.z);
    for (int axis = 0; axis < 3; axis++)
        if (copies.at[axis] > 1 && !box_is_periodic(system_box(&simulation->system, HOST), axis))
            log_warn(simulation->log, "replicating along %c, which is not periodic", "xyz"[axis]);
    double started = wall_seconds();
    script_forget_atom_tallies(script);
    TRY(replicate(&simulation->system, simulation->comm, simulation->log, copies, ignores_images));
    script_log_box(script, "  ");
    TRY(script_log_grid(script));
    log_printf(simulation->log, "  %" PRId64 " atoms\n", simulation->system.atoms.total);
    script_log_terms(script);
    log_printf(simulation->log, "  replicate CPU = %.3f seconds\n", wall_seconds() - started);
    return true;
}

/* How ranks are numbered within the grid changes no result, so `grid` and `map` are hints. */
static bool skip_processors_keyword(Words *words) {
    enum { GRID, MAP, NUMA_NODES };
    static const char *const keywords[] = {"grid", "map", "numa_nodes", NULL};
    static const char *const grids[] = {"onelevel", "numa", "twolevel", NULL};
    enum { TWO_LEVEL = 2, TWO_LEVEL_VALUES = 4 };
    int keyword = 0, grid = 0;
    const char *value = NULL;
    TRY(words_choice(words, "processors keyword", keywords, &keyword));
    if (keyword != GRID)
        return words_text(words, keywords[keyword], &value);
    TRY(words_choice(words, "processors grid", grids, &grid));
    for (int i = 0; grid == TWO_LEVEL && i < TWO_LEVEL_VALUES; i++)
        TRY(words_text(words, "value of grid twolevel", &value));
    return true;
}

static bool processors(Script *script, Words *words) {
    ivec3 *grid = &script->simulation.processors;
    *grid = ivec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        if (!words_accept(words, "*"))
            TRY(words_int(words, "the number of ranks along an axis", 1, INT_MAX, &grid->at[axis]));
    while (words_left(words) > 0)
        TRY(skip_processors_keyword(words));
    return true;
}

static const Command commands[] = {
    {"units", units, BEFORE_BOX, NOT_JOURNALED, "lj|real|metal|si|cgs|electron|micro|nano",
     "Chooses the system of units."},
    {"dimension", dimension, BEFORE_BOX, NOT_JOURNALED, "2|3", "Chooses two or three dimensions."},
    {"boundary", boundary, BEFORE_BOX, NOT_JOURNALED, "X Y Z, each one or two of p, f, s and m",
     "Makes each face periodic, fixed or shrink-wrapped."},
    {"atom_style", atom_style, BEFORE_BOX, NOT_JOURNALED, "atomic|charge|bond|angle|molecular|full",
     "Chooses what each atom carries."},
    {"lattice", lattice, ANY_TIME, JOURNALED,
     "none|sc|bcc|fcc|hcp|diamond|sq|sq2|hex|custom SCALE [origin|spacing|a1|a2|a3|basis X Y Z]... "
     "[orient x|y|z I J K]...",
     "Defines the lattice on which atoms are created and lengths are measured."},
    {"region", region, ANY_TIME, JOURNALED,
     "ID block XLO XHI YLO YHI ZLO ZHI [KEYWORD]...\n"
     "ID prism XLO XHI YLO YHI ZLO ZHI XY XZ YZ [KEYWORD]...\n"
     "ID sphere X Y Z RADIUS [KEYWORD]...\n"
     "ID ellipsoid X Y Z A B C [KEYWORD]...\n"
     "ID cylinder x|y|z C1 C2 RADIUS LO HI [KEYWORD]...\n"
     "ID cone x|y|z C1 C2 RADLO RADHI LO HI [KEYWORD]...\n"
     "ID plane PX PY PZ NX NY NZ [KEYWORD]...\n"
     "ID union|intersect N REGION... [side in|out]\n"
     "ID delete",
     "Names a part of space. A number may be v_NAME, and a face INF or EDGE. KEYWORD is side "
     "in|out, "
     "units lattice|box, move v_X|NULL v_Y|NULL v_Z|NULL, rotate v_ANGLE PX PY PZ RX RY RZ, or "
     "open FACE."},
    {"create_box", create_box, ANY_TIME, NOT_JOURNALED,
     "TYPES REGION [KIND/types N]... [extra/KIND/per/atom N]...", "Makes an empty box."},
    {"replicate", replicate_system, AFTER_BOX, NOT_JOURNALED, "NX NY NZ [bbox] [bond/periodic]",
     "Repeats the system along each axis."},
    {"processors", processors, BEFORE_BOX, NOT_JOURNALED, "PX|* PY|* PZ|*",
     "Sets the grid of ranks."},
};
const CommandTable box_commands = {commands, COUNT_OF(commands)};
