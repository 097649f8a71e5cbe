/* Reading a restart file. */
#include "io/restart/restart.h"

#include "base/memory.h"
#include "io/restart/layout.h"
#include "setup/bonding.h"
#include "setup/cell.h"
#include "setup/room.h"
#include "system/atom_style.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Tells the kinds of file that are not HDF5 apart by their first bytes. */
static bool check_kind(const char *path) {
    static const char hdf5[] = "\211HDF", lammps[] = "LammpS RestartT";
    char start[sizeof lammps] = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL("cannot open it: %s", strerror(errno));
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    if (strcmp(start, lammps) == 0)
        return FAIL(
            "this is a binary restart file of LAMMPS, which duomd cannot read; convert it in "
            "LAMMPS with read_restart and write_data, and use read_data here");
    return strncmp(start, hdf5, strlen(hdf5)) == 0 ||
           FAIL(length == 0
                    ? "the file is empty"
                    : "this is not a restart file of duomd; for a data file, use read_data");
}

static bool check_version(Archive *archive) {
    int version = 0;
    if (!archive_get(archive, version_table, &version, 1))
        return FAIL("this HDF5 file is damaged, or not a restart file of duomd");
    return version == RESTART_VERSION ||
           FAIL(
               "the file has format version %d, and this duomd reads version %d; use a newer duomd",
               version, RESTART_VERSION);
}

static bool get_styles(Archive *archive, Simulation *simulation) {
    System *system = &simulation->system;
    char *word[2] = {0};
    Words words = {word, COUNT_OF(word), 0};
    int units = 0;
    bool ok = archive_get_text(archive, "units", &word[0]) &&
              archive_get_text(archive, "atom_style", &word[1]) &&
              WORDS_ROW(&words, "unit style", unit_styles, &units) &&
              atom_style_read(system, &words);
    if (ok && system->units != &unit_styles[units])
        simulation->neighbor.skin = unit_styles[units].default_skin;
    system->units = ok ? &unit_styles[units] : system->units;
    free(word[0]);
    free(word[1]);
    return ok;
}

static bool take_box(System *system, const StoredSettings *stored) {
    Box *box = system_modify_box(system, HOST);
    *box = (Box){.lo = stored->lo,
                 .hi = stored->hi,
                 .xy = stored->tilt.x,
                 .xz = stored->tilt.y,
                 .yz = stored->tilt.z,
                 .given_lo = stored->given_lo,
                 .given_hi = stored->given_hi,
                 .dimension = stored->dimension,
                 .triclinic = stored->triclinic};
    for (int face = 0; face < 6; face++) {
        int boundary = stored->boundary[face / 2][face % 2];
        if (boundary < BOUNDARY_PERIODIC || boundary > BOUNDARY_SHRINK_MINIMUM)
            return FAIL("%d is no kind of boundary", boundary);
        box->boundary[face / 2][face % 2] = (Boundary)boundary;
    }
    return (box->dimension == 2 || box->dimension == 3 ||
            FAIL("the box has %d dimensions", box->dimension)) &&
           cell_check_box(box);
}

static bool get_settings(Archive *archive, Simulation *simulation) {
    System *system = &simulation->system;
    SpecialBonds *special = &system->topology.special_bonds;
    StoredSettings stored = {0};
    for (const Member *member = setting_members; member->table.name; member++)
        TRY(archive_get(archive, member->table, (char *)&stored + member->offset, 1));
    simulation->clock = (Clock){.step = stored.step,
                                .timestep = stored.timestep,
                                .time_origin = stored.time_origin,
                                .origin_step = stored.origin_step};
    simulation->neighbor.ghost_cutoff = stored.ghost_cutoff;
    for (int level = 0; level < SPECIAL_LEVELS; level++) {
        special->lj[level] = stored.special_lj[level];
        special->coul[level] = stored.special_coul[level];
        special->only_spanned[level] = stored.only_spanned[level];
    }
    for (int kind = 0; kind < TYPE_KINDS; kind++) {
        int count = stored.type_count[kind];
        TRY(count >= (kind == ATOM_TYPES) ||
            FAIL("there are %d %s types", count, kind_names[kind]));
        TRY(type_count_set(system, kind, count));
    }
    double *mass = array_modify(&system->atoms.mass, HOST);
    return archive_get(archive, mass_table, mass + 1, system->atoms.type_count) &&
           take_box(system, &stored);
}

static bool get_labels(Archive *archive, System *system, int kind) {
    char *text = NULL;
    bool ok = archive_get_text(archive, label_texts[kind], &text);
    char *rest = text;
    for (int type = 1; ok && rest; type++) {
        char *word[] = {memory_printf("%d", type), strsep(&rest, "\n")};
        ok = !*word[1] || label_read(system, kind, &(Words){word, COUNT_OF(word), 0});
        free(word[0]);
    }
    free(text);
    return ok;
}

static bool get_groups(Archive *archive, Groups *groups) {
    char *text = NULL;
    bool ok = archive_get_text(archive, "groups", &text);
    char *rest = text;
    for (int bit = 0; ok && rest && bit < MOST_GROUPS; bit++) {
        const char *name = strsep(&rest, "\n");
        if (*name && !groups->names[bit])
            groups->names[bit] = memory_text(name);
    }
    free(text);
    return ok;
}

static bool check_atoms(Atoms *atoms) {
    const int64_t *id = array_read(&atoms->id, HOST);
    const int *type = array_read(&atoms->type, HOST);
    for (int i = 0; i < atoms->count; i++)
        if (id[i] < 1 || id[i] > LARGEST_EXACT_INTEGER || type[i] < 1 ||
            type[i] > atoms->type_count)
            return FAIL("an atom has the id %" PRId64 " and the type %d", id[i], type[i]);
    return true;
}

static bool get_atoms(Archive *archive, System *system) {
    const Comm *comm = archive->comm;
    Atoms *atoms = &system->atoms;
    int64_t total = 0;
    int width = 0;
    TRY(archive_measure(archive, atom_members[0].table.name, &total, &width));
    TRY(room_check(comm, (double)total));
    TRY(room_append(system, comm, (total + comm->rank) / comm->size));
    for (const Member *member = atom_members; member->table.name; member++) {
        Array *column = (Array *)((char *)atoms + member->offset);
        TRY(archive_get_shares(archive, member->table, array_modify(column, HOST), atoms->count));
    }
    TRY(!atoms->has_molecules ||
        archive_get_shares(archive, molecule_table, array_modify(&atoms->molecule, HOST),
                           atoms->count));
    return comm_agree(comm, check_atoms(atoms));
}

static bool list_term(const System *system, int kind, const int64_t *row, Bonding *bonding) {
    if (row[0] < 1 || row[0] > type_count_of(system, kind))
        return FAIL("there is no %s type %" PRId64, kind_names[kind], row[0]);
    bonding_add(bonding, kind, (int)row[0], row + 1);
    return true;
}

/* Each rank lists an equal share of the terms. */
static bool get_terms(Archive *archive, const System *system, int kind, Bonding *bonding) {
    const Comm *comm = archive->comm;
    Table table = term_tables[kind];
    int64_t total = 0;
    int width = 0;
    TRY(archive_measure(archive, table.name, &total, &width));
    if (total > (int64_t)MOST_LISTED_TERMS * comm->size)
        return FAIL("%" PRId64 " %ss exceed the limit of %d for each rank", total, kind_names[kind],
                    MOST_LISTED_TERMS);
    int count = (int)((total + comm->rank) / comm->size);
    int64_t *rows = memory_zeroed((size_t)count * table.width + 1, sizeof *rows);
    bool ok = archive_get_shares(archive, table, rows, count);
    for (int64_t t = 0; ok && t < count; t++)
        ok = list_term(system, kind, rows + t * table.width, bonding);
    free(rows);
    return comm_agree(comm, ok);
}

static bool check_guests(Roster *roster) {
    roster_find_guests(roster);
    for (int i = roster->owned; i < roster->atoms.count; i++)
        if (roster_home(roster, i) == NO_RANK)
            return FAIL("a bond or another term has lost its atom %" PRId64, roster->atoms.id[i]);
    return true;
}

static bool get_topology(Archive *archive, System *system) {
    Bonding bonding = bonding_of(&system->atoms, archive->comm);
    bool ok = true;
    for (int kind = 0; ok && kind < system->topology.kinds; kind++)
        ok = get_terms(archive, system, kind, &bonding);
    ok = ok && comm_agree(archive->comm, check_guests(&bonding.roster)) &&
         bonding_connect(&bonding, system);
    bonding_release(&bonding);
    return ok;
}

static bool get_all(Archive *archive, Simulation *simulation, Groups *groups,
                    RestartExtras *extras) {
    System *system = &simulation->system;
    TRY(check_version(archive));
    TRY(get_styles(archive, simulation));
    TRY(get_settings(archive, simulation));
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        TRY(get_labels(archive, system, kind));
    TRY(get_groups(archive, groups));
    TRY(get_atoms(archive, system));
    TRY(memories_get(&extras->memories, archive, &system->atoms));
    TRY(!system->atoms.has_molecules || get_topology(archive, system));
    return archive_get_text(archive, "force_field", &extras->force_field);
}

bool restart_read(Simulation *simulation, Groups *groups, const char *path, RestartExtras *extras) {
    const Comm *comm = simulation->comm;
    Archive archive;
    simulation->system.has_box =
        comm_agree(comm, comm->rank > 0 || check_kind(path)) &&
        archive_open(&archive, comm, path) &&
        archive_close(&archive, get_all(&archive, simulation, groups, extras));
    return simulation->system.has_box || FAIL_AT("restart file '%s'", path);
}
