/* Writing checkpoints, and finding the one to go on from. docs/restart.md lists their tables. */
#include "base/home.h"
#include "base/ledger.h"
#include "base/memory.h"
#include "io/restart/restart.h"
#include "script/activity.h"
#include "script/batch/contents.h"
#include "script/batch/job.h"
#include "script/variables.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHECKPOINT_VERSION = 1 };

static const Table version_table = {"checkpoint/version", CELL_INT, 1},
                   number_table = {"checkpoint/number", CELL_INT, 1},
                   finished_table = {"checkpoint/finished", CELL_INT, 1};
const Table journal_table = {"checkpoint/journal", CELL_BYTE, 1},
            variables_table = {"checkpoint/variables", CELL_BYTE, 1},
            state_table = {"checkpoint/state", CELL_BYTE, 1},
            place_table = {"checkpoint/place", CELL_BYTE, 1},
            shares_table = {"checkpoint/shares", CELL_INT, 1},
            force_table = {"checkpoint/force", CELL_DOUBLE, 3},
            last_force_table = {"checkpoint/last_force", CELL_DOUBLE, 3};
const char potential_folder_name[] = "checkpoint/potential_folder";

Table checkpoint_column_table(const Carrier *carrier, int column, char name[static 64]) {
    snprintf(name, 64, "checkpoint/columns/%d", column);
    return (Table){name, CELL_UNSIGNED,
                   (int)(carrier->columns[column]->item_size / sizeof(unsigned))};
}

/* The ledger of what is appended after checkpoint `number`. Only rank 0 may touch it. */
static char *name_ledger(const Batch *batch, int number) {
    return memory_printf("%s.appended.%d", batch->path, number);
}

static void remove_ledger(const Batch *batch, int number) {
    char *path = name_ledger(batch, number);
    unlink(path);
    free(path);
}

static void keep_ledger(const Batch *batch) {
    char *path = name_ledger(batch, batch->number);
    ledger_keep(path);
    free(path);
}

/* There is a later ledger if the job has fallen back on the previous checkpoint. */
void checkpoint_open_ledger(Batch *batch) {
    if (batch->comm->rank > 0)
        return;
    for (int number = batch->number + (batch->number > 0); number >= batch->number; number--) {
        char *path = name_ledger(batch, number);
        ledger_take_back(path, batch->log);
        free(path);
    }
    keep_ledger(batch);
}

/* First removes what an earlier job of this name may have left. */
static bool create(Batch *batch, Archive *archive, bool is_finished) {
    int number = batch->number + 1;
    if (batch->comm->rank == 0) {
        remove_ledger(batch, number);
        remove_ledger(batch, number + 1);
        if (number == 1)
            unlink(batch->previous_path);
    }
    TRY(archive_create(archive, batch->comm, batch->path));
    archive->backup = batch->previous_path;
    Script *script = batch->script;
    return (archive_put(archive, version_table, &(int){CHECKPOINT_VERSION}, 1) &&
            archive_put(archive, number_table, &number, 1) &&
            archive_put(archive, finished_table, &(int){is_finished}, 1) &&
            inputs_put(&batch->inputs, archive) &&
            (!script->simulation.system.has_box || restart_put(archive, &script->gauge))) ||
           archive_close(archive, false);
}

/* A job never falls back on its very start. */
static bool commit(Batch *batch, Archive *archive, bool ok) {
    TRY(archive_close(archive, ok));
    batch->number++;
    if (batch->comm->rank == 0) {
        remove_ledger(batch, int_max(batch->number - 2, 0));
        keep_ledger(batch);
    }
    return true;
}

static bool put_bytes(Archive *archive, Table table, const Text *bytes) {
    return comm_agree(archive->comm, bytes->length <= INT_MAX ||
                                         FAIL("'%s' is over the limit of 2 GB", table.name)) &&
           archive_put(archive, table, bytes->chars, (int)bytes->length);
}

/* Leaves the carrier empty. */
static bool unload(Archive *archive, Table table, Carrier *carrier) {
    bool ok = carrier_check(carrier) && put_bytes(archive, table, carrier->bytes);
    carrier->bytes->length = 0;
    return ok;
}

static bool put_state(Archive *archive, Script *script, Carrier *carrier) {
    variables_carry(script->variables, carrier);
    TRY(unload(archive, variables_table, carrier));
    activities_save(script, carrier);
    TRY(unload(archive, place_table, carrier));
    contents_carry(script, carrier);
    TRY(unload(archive, state_table, carrier));
    for (int c = 0; c < carrier->column_count; c++) {
        char name[64];
        TRY(archive_put_shares(archive, checkpoint_column_table(carrier, c, name),
                               array_read(carrier->columns[c], HOST),
                               script->simulation.system.atoms.count));
    }
    return true;
}

static bool put_forces(Archive *archive, Simulation *simulation, bool is_in_run) {
    Atoms *atoms = &simulation->system.atoms;
    return !(is_in_run || simulation->is_as_run_ended) ||
           archive_put_shares(archive, is_in_run ? force_table : last_force_table,
                              array_read(&atoms->force, HOST), atoms->count);
}

bool checkpoint_write(Batch *batch, bool is_in_run) {
    Atoms *atoms = &batch->script->simulation.system.atoms;
    const char *folder = batch->journal.potential_folder;
    Text bytes = {0};
    Carrier carrier = {.comm = batch->comm, .bytes = &bytes, .log = batch->log};
    Archive archive;
    log_flush(batch->log);
    TRY(create(batch, &archive, false));
    bool ok = put_bytes(&archive, journal_table, &batch->journal.entries) &&
              archive_put_text(&archive, potential_folder_name, folder ? folder : ".") &&
              archive_put_shares(&archive, shares_table, &atoms->count, 1) &&
              put_forces(&archive, &batch->script->simulation, is_in_run) &&
              put_state(&archive, batch->script, &carrier);
    free(bytes.chars);
    return commit(batch, &archive, ok);
}

bool checkpoint_begin_last(Batch *batch) {
    batch->is_ending = create(batch, &batch->last, true);
    return batch->is_ending;
}

bool checkpoint_end_last(Batch *batch, bool ok) {
    return commit(batch, &batch->last, ok);
}

static bool is_whole(const Comm *comm, const char *path) {
    Archive archive;
    TRY(archive_open(&archive, comm, path));
    return archive_close(&archive,
                         archive_verify(&archive) && (archive_has(&archive, version_table.name) ||
                                                      FAIL("this HDF5 file is not a checkpoint")));
}

static bool exists(const Comm *comm, const char *path) {
    bool found = comm->rank == 0 && access(path, F_OK) == 0;
    comm_broadcast(comm, &found, sizeof found);
    return found;
}

/* The damaged file is kept for a look, if the file system has links. */
static bool promote_previous(const Batch *batch) {
    char *damaged = memory_printf("%s.damaged", batch->path);
    unlink(damaged);
    if (link(batch->path, damaged) != 0)
        errno = 0;
    free(damaged);
    return rename(batch->previous_path, batch->path) == 0 ||
           FAIL("cannot rename '%s': %s", batch->previous_path, strerror(errno));
}

static bool fall_back(Batch *batch) {
    const char *name = batch->request.checkpoint;
    char *cause = memory_text(error_message());
    bool ok =
        is_whole(batch->comm, batch->previous_path) ||
        FAIL("%s, and there is no whole '%s.previous'; remove it to start afresh", cause, name);
    if (ok)
        log_warn(batch->log, "checkpoint '%s': %s; the previous one takes its place", name, cause);
    free(cause);
    return ok && comm_agree(batch->comm, batch->comm->rank > 0 || promote_previous(batch));
}

static bool get_standing(Batch *batch, Archive *archive) {
    int version = 0, is_finished = 0;
    TRY(archive_get(archive, version_table, &version, 1));
    if (version != CHECKPOINT_VERSION)
        return FAIL("it has format version %d, and this duomd reads version %d; use a newer duomd",
                    version, CHECKPOINT_VERSION);
    TRY(archive_get(archive, number_table, &batch->number, 1));
    TRY(archive_get(archive, finished_table, &is_finished, 1));
    batch->standing = is_finished ? BATCH_FINISHED : BATCH_UNFINISHED;
    return inputs_get(&batch->inputs, archive) ||
           FAIL("%s; undo the change, or remove the checkpoint to start afresh", error_message());
}

static bool check_place(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL("this is a folder or a device; give the name of a file");
    char *copy = memory_text(path);
    bool ok =
        access(dirname(copy), W_OK) == 0 || FAIL("cannot write to its folder: %s", strerror(errno));
    free(copy);
    return ok;
}

/* On a file system without links, a job can be killed between two renamings. */
static bool was_being_replaced(const Batch *batch) {
    char *part = memory_printf("%s.part", batch->path);
    bool found = exists(batch->comm, part) && exists(batch->comm, batch->previous_path);
    free(part);
    return found;
}

static bool find(Batch *batch) {
    const Comm *comm = batch->comm;
    Archive archive;
    TRY(comm_agree(comm, comm->rank > 0 || check_place(batch->path)));
    if (!exists(comm, batch->path) && !was_being_replaced(batch))
        return true;
    TRY(is_whole(comm, batch->path) || fall_back(batch));
    TRY(archive_open(&archive, comm, batch->path));
    return archive_close(&archive, get_standing(batch, &archive));
}

bool checkpoint_find(Batch *batch) {
    batch->path = home_path_of(batch->request.checkpoint);
    batch->previous_path = memory_printf("%s.previous", batch->path);
    return inputs_init(&batch->inputs, batch->input, batch->comm) &&
           (find(batch) || FAIL_AT("checkpoint '%s'", batch->request.checkpoint));
}
