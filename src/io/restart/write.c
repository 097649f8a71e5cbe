/* Writing a restart file. It changes nothing, so a run goes on as if it had not been written. */
#include "io/restart/restart.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/restart/layout.h"
#include "system/atom_style.h"

static StoredSettings settings_of(Simulation *simulation) {
    System *system = &simulation->system;
    const Clock *clock = &simulation->clock;
    const Box *box = system_box(system, HOST);
    const SpecialBonds *special = &system->topology.special_bonds;
    /* Its steps do not count towards the time of the dynamics that follow. */
    bool has_minimized = simulation->statistics.minimization;
    StoredSettings stored = {.step = clock->step,
                             .origin_step = has_minimized ? clock->step : clock->origin_step,
                             .timestep = clock->timestep,
                             .time_origin = clock->time_origin,
                             .dimension = box->dimension,
                             .triclinic = box->triclinic,
                             .lo = box->lo,
                             .hi = box->hi,
                             .tilt = vec3_of(box->xy, box->xz, box->yz),
                             .given_lo = box->given_lo,
                             .given_hi = box->given_hi,
                             .ghost_cutoff = simulation->neighbor.ghost_cutoff};
    for (int face = 0; face < 6; face++)
        stored.boundary[face / 2][face % 2] = (int)box->boundary[face / 2][face % 2];
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        stored.type_count[kind] = type_count_of(system, kind);
    for (int level = 0; level < SPECIAL_LEVELS; level++) {
        stored.special_lj[level] = special->lj[level];
        stored.special_coul[level] = special->coul[level];
        stored.only_spanned[level] = special->only_spanned[level];
    }
    return stored;
}

static bool put_settings(Archive *archive, Simulation *simulation) {
    System *system = &simulation->system;
    StoredSettings settings = settings_of(simulation);
    const double *mass = array_read(&system->atoms.mass, HOST);
    TRY(archive_put(archive, version_table, &(int){RESTART_VERSION}, 1));
    TRY(archive_put_text(archive, "creator", "duomd " DUOMD_VERSION));
    TRY(archive_put_text(archive, "units", system->units->name));
    TRY(archive_put_text(archive, "atom_style", atom_style_name(system)));
    for (const Member *member = setting_members; member->table.name; member++)
        TRY(archive_put(archive, member->table, (char *)&settings + member->offset, 1));
    return archive_put(archive, mass_table, mass + 1, system->atoms.type_count);
}

/* Frees the text. */
static bool put_whole_text(Archive *archive, const char *name, Text text) {
    bool ok = archive_put_text(archive, name, text.chars ? text.chars : "");
    free(text.chars);
    return ok;
}

static bool put_lines(Archive *archive, const char *name, char *const *lines, int first, int end) {
    Text text = {0};
    for (int k = first; k < end; k++) {
        text_append_all(&text, lines[k] ? lines[k] : "");
        text_append_all(&text, "\n");
    }
    return put_whole_text(archive, name, text);
}

static bool put_names(Archive *archive, const Simulation *simulation) {
    for (int kind = 0; kind < TYPE_KINDS; kind++) {
        const Labels *labels = &simulation->system.topology.labels[kind];
        TRY(put_lines(archive, label_texts[kind], labels->of_type, 1, labels->count + 1));
    }
    return put_lines(archive, "groups", simulation->scope.groups->names, 0, MOST_GROUPS);
}

static bool put_force_field(Archive *archive, const Simulation *simulation) {
    Text commands = {0};
    pair_recite(simulation->pair, &commands);
    bonded_recite(simulation->bonded, &commands);
    return put_whole_text(archive, "force_field", commands);
}

static bool put_terms(Archive *archive, System *system, int kind) {
    TopologyView view = topology_view(system, HOST);
    int count = 0;
    for (int i = 0; i < system->atoms.count; i++)
        count += pattern_of(&view, i)->terms[kind].count;
    int64_t *rows = memory_zeroed((size_t)count * term_tables[kind].width + 1, sizeof *rows),
            *cell = rows;
    for (int i = 0; i < system->atoms.count; i++) {
        Slice held = pattern_of(&view, i)->terms[kind];
        for (const Term *term = view.terms + held.first; held.count-- > 0; term++) {
            *cell++ = term->type;
            for (int k = 0; k < term_atom_count(kind); k++)
                *cell++ = view.id[i] + term->offset[k];
        }
    }
    bool ok = archive_put_shares(archive, term_tables[kind], rows, count);
    free(rows);
    return ok;
}

static bool put_atoms(Archive *archive, System *system) {
    Atoms *atoms = &system->atoms;
    for (const Member *member = atom_members; member->table.name; member++) {
        Array *column = (Array *)((char *)atoms + member->offset);
        TRY(archive_put_shares(archive, member->table, array_read(column, HOST), atoms->count));
    }
    TRY(!atoms->has_molecules ||
        archive_put_shares(archive, molecule_table, array_read(&atoms->molecule, HOST),
                           atoms->count));
    for (int kind = 0; kind < system->topology.kinds; kind++)
        TRY(put_terms(archive, system, kind));
    return true;
}

bool restart_put(Archive *archive, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    return put_settings(archive, simulation) && put_names(archive, simulation) &&
           put_force_field(archive, simulation) && put_atoms(archive, &simulation->system) &&
           memories_put(archive, gauge);
}

bool restart_write(Gauge *gauge, const char *path) {
    Archive archive;
    TRY(archive_create(&archive, gauge->simulation->comm, path));
    return archive_close(&archive, restart_put(&archive, gauge));
}
