/* Going on from a checkpoint.
 *
 * The run that the job was in is set up like any other, since that makes the lists and tables that
 * its steps need. But a set-up also moves atoms, computes forces, resets sums and writes output. So
 * all output is discarded until it is over, and then the atoms and the state are put back. */
#include "base/home.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "io/dump/dump.h"
#include "io/restart/restart.h"
#include "script/activity.h"
#include "script/batch/contents.h"
#include "script/batch/job.h"
#include "script/restarts.h"
#include "script/variables.h"
#include "setup/bonding.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

struct Resumption {
    Text journal, variables, state, place;
    RestartExtras extras;
    Log aside; /* has the screen while the job's own log is silent */
    bool is_in_run;
    /* The atoms as they were read: their columns, and then their forces. */
    Array copies[MOST_ATOM_COLUMNS + 1];
    int atom_count;
};

static bool get_bytes(Archive *archive, Table table, Text *bytes) {
    int64_t count = 0;
    int width = 0;
    TRY(archive_measure(archive, table.name, &count, &width));
    TRY(count <= INT_MAX || FAIL("'%s' is over the limit of 2 GB", table.name));
    *bytes = (Text){memory_zeroed((size_t)count + 1, 1), (size_t)count, (size_t)count + 1};
    return archive_get(archive, table, bytes->chars, (int)count);
}

static Carrier loader(Batch *batch, Text *bytes, bool is_last) {
    return (Carrier){.comm = batch->comm,
                     .bytes = bytes,
                     .loads = true,
                     .takes_files = is_last,
                     .log = batch->log};
}

/* On as many ranks as before, each gets the atoms that it had, so that sums keep their order. */
static bool share_atoms(Archive *archive, System *system) {
    const Comm *comm = archive->comm;
    int64_t ranks = 0, total = 0;
    int width = 0;
    TRY(archive_measure(archive, shares_table.name, &ranks, &width));
    if (ranks != comm->size || ranks == 1)
        return true;
    int *counts = memory_zeroed((size_t)ranks, sizeof *counts);
    bool ok = archive_get(archive, shares_table, counts, comm->size);
    for (int rank = 0; rank < comm->size; rank++)
        total += counts[rank];
    if (ok && total == system->atoms.total)
        bonding_share_atoms(system, comm, counts);
    free(counts);
    return ok;
}

static bool restore_force_field(Batch *batch, Archive *archive) {
    char **folder = &batch->journal.potential_folder;
    TRY(archive_get_text(archive, potential_folder_name, folder));
    home_enter(*folder);
    return restarts_restore_force_field(batch->script, batch->resumption->extras.force_field);
}

static bool remind(Script *script, Memories *memories) {
    Simulation *simulation = &script->simulation;
    FixStep step = simulation_fix_step(simulation);
    for (Fix *fix = simulation->fixes; fix; fix = fix->next)
        TRY(memories_remind_fix(memories, fix, &step));
    for (Compute *compute = script->gauge.computes; compute; compute = compute->next)
        TRY(memories_remind_compute(memories, compute, simulation->log));
    memories_discard(memories, NULL);
    return true;
}

static bool define_all(Batch *batch, Archive *archive) {
    Script *script = batch->script;
    Resumption *self = batch->resumption;
    TRY(restart_read(&script->simulation, script->groups, batch->path, &self->extras));
    TRY(share_atoms(archive, &script->simulation.system));
    TRY(restore_force_field(batch, archive));
    Carrier variables = loader(batch, &self->variables, false);
    variables_carry(script->variables, &variables);
    return carrier_check(&variables) &&
           journal_repeat(&batch->journal, script, &self->journal, &self->aside) &&
           remind(script, &self->extras.memories);
}

static bool load_first(Batch *batch, Archive *archive) {
    Atoms *atoms = &batch->script->simulation.system.atoms;
    Carrier carrier = loader(batch, &batch->resumption->state, false);
    contents_carry(batch->script, &carrier);
    TRY(carrier_check(&carrier));
    for (int c = 0; c < carrier.column_count; c++) {
        char name[64];
        TRY(archive_get_shares(archive, checkpoint_column_table(&carrier, c, name),
                               array_zero(carrier.columns[c], HOST), atoms->count));
    }
    bool is_in_run = batch->resumption->is_in_run = archive_has(archive, force_table.name);
    bool has_last = archive_has(archive, last_force_table.name);
    batch->script->simulation.is_as_run_ended = has_last;
    return !(is_in_run || has_last) ||
           archive_get_shares(archive, is_in_run ? force_table : last_force_table,
                              array_zero(&atoms->force, HOST), atoms->count);
}

static bool read_all(Batch *batch, Archive *archive) {
    Resumption *self = batch->resumption;
    return get_bytes(archive, journal_table, &self->journal) &&
           get_bytes(archive, variables_table, &self->variables) &&
           get_bytes(archive, state_table, &self->state) &&
           get_bytes(archive, place_table, &self->place) && define_all(batch, archive) &&
           load_first(batch, archive);
}

static Array *column_or_force(Atoms *atoms, int c) {
    return c < atoms->column_count ? atoms->columns[c] : &atoms->force;
}

static void copy_atoms(Resumption *self, Atoms *atoms) {
    self->atom_count = atoms->count;
    for (int c = 0; c <= atoms->column_count; c++) {
        Array *column = column_or_force(atoms, c), *copy = &self->copies[c];
        *copy = (Array){.name = column->name, .item_size = column->item_size};
        array_reset(copy, (size_t)atoms->count);
        if (atoms->count > 0)
            memcpy(array_overwrite(copy, HOST), array_read(column, HOST),
                   copy->count * copy->item_size);
    }
}

static void put_back_atoms(Resumption *self, System *system, const Comm *comm) {
    Atoms *atoms = &system->atoms;
    for (int c = 0; c <= atoms->column_count; c++) {
        array_swap(column_or_force(atoms, c), &self->copies[c]);
        array_release(&self->copies[c]);
    }
    atoms_resize(atoms, self->atom_count);
    atoms->total = comm_sum_int64(comm, atoms->count);
}

static void end_silence(Batch *batch) {
    if (!batch->resumption)
        return;
    output_files_discard(false);
    batch->log->screen = batch->resumption->aside.screen;
    batch->resumption = NULL;
}

bool resume_complete(Batch *batch) {
    Script *script = batch->script;
    Simulation *simulation = &script->simulation;
    Resumption *self = batch->resumption;
    dumps_wait(script->dumps);
    end_silence(batch);
    log_printf(&self->aside, "Going on from step %" PRId64 " of '%s'\n", simulation->clock.step,
               batch->request.checkpoint);
    if (self->is_in_run)
        put_back_atoms(self, &simulation->system, batch->comm);
    Carrier state = loader(batch, &self->state, true),
            variables = loader(batch, &self->variables, true);
    contents_carry(script, &state);
    variables_carry(script->variables, &variables);
    simulation->starts_afresh = self->is_in_run;
    simulation->statistics.earlier_steps = simulation->clock.step - simulation->clock.first_step;
    batch->has_just_resumed = !self->is_in_run;
    return carrier_check(&state) && carrier_check(&variables);
}

static void release(Resumption *self) {
    Text *texts[] = {&self->journal, &self->variables, &self->state, &self->place};
    for (int k = 0; k < COUNT_OF(texts); k++)
        free(texts[k]->chars);
    for (int c = 0; c < COUNT_OF(self->copies); c++)
        array_release(&self->copies[c]);
    free(self->extras.force_field);
    memories_discard(&self->extras.memories, NULL);
}

bool resume_job(Batch *batch) {
    Resumption self = {.aside = {.screen = batch->log->screen}};
    batch->resumption = &self;
    batch->log->screen = NULL;
    output_files_discard(true);
    Archive archive;
    bool ok = (archive_open(&archive, batch->comm, batch->path) &&
               archive_close(&archive, read_all(batch, &archive)) &&
               (self.is_in_run || resume_complete(batch))) ||
              FAIL_AT("checkpoint '%s'", batch->request.checkpoint);
    if (ok && self.is_in_run)
        copy_atoms(&self, &batch->script->simulation.system.atoms);
    Carrier place = loader(batch, &self.place, false);
    ok = ok && activity_resume(batch->script, &place);
    end_silence(batch);
    release(&self);
    return ok;
}
