#include "script/post_mortem.h"

#include "base/blow_up.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "io/culprit.h"
#include "io/dump/dump.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_SIZE = 64 };

/* That of the first rank that has one, as the message is. */
static BlowUp take_record(const Comm *comm) {
    BlowUp *records = memory_zeroed((size_t)comm->size, sizeof(BlowUp)), first = {0};
    comm_gather_all(comm, blow_up(), sizeof(BlowUp), records);
    for (int rank = 0; rank < comm->size && first.stage == NO_BLOW_UP; rank++)
        first = records[rank];
    free(records);
    *blow_up() = (BlowUp){0};
    return first;
}

/* Makes an empty file under a name that nothing has yet. */
static bool reserve_name(int64_t step, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "blow-up.%" PRId64 ".dump", step);
    for (int copy = 2;; copy++) {
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE);
        if (file >= 0)
            return close(file) == 0 || FAIL("cannot write '%s': %s", name, strerror(errno));
        if (errno != EEXIST)
            return FAIL("cannot write '%s': %s", name, strerror(errno));
        snprintf(name, NAME_SIZE, "blow-up.%" PRId64 "-%d.dump", step, copy);
    }
}

static bool write_state(Script *script, char *name, bool has_forces) {
    const Atoms *atoms = &script->simulation.system.atoms;
    char *line = memory_printf("custom %s id%s type%s x y z vx vy vz%s modify format float %%.15g",
                               name, atoms->has_molecules ? " mol" : "",
                               atoms->has_charge ? " q" : "", has_forces ? " fx fy fz" : "");
    char *word[32], *rest = line;
    Words words = {.word = word};
    while (rest)
        word[words.count++] = strsep(&rest, " ");
    DumpSubject subject = {.gauge = &script->gauge, .group = GROUP_ALL};
    bool written = dumps_write_once(script->dumps, subject, &words);
    free(line);
    return written;
}

/* Returns a sentence on how that went, which the caller frees. */
static char *save_state(Script *script, bool has_forces) {
    const Comm *comm = script->simulation.comm;
    char name[NAME_SIZE] = "";
    if (comm_agree(comm, comm->rank > 0 || reserve_name(script->simulation.clock.step, name))) {
        comm_broadcast(comm, name, sizeof name);
        if (write_state(script, name, has_forces))
            return memory_printf(" That state is in '%s'", name);
        if (comm->rank == 0)
            unlink(name);
    }
    return memory_printf(" That state is not saved: %s", error_message());
}

static char *describe(Culprit culprit, int64_t step) {
    if (culprit.atom == 0)
        return memory_printf("No atom had a finite position at step %" PRId64 ".", step);
    if (culprit.neighbor == 0)
        return memory_printf("At step %" PRId64 ", atom %" PRId64 " had no neighbour.", step,
                             culprit.atom);
    return memory_printf("At step %" PRId64 ", atom %" PRId64 " (type %d) was %.3g from its "
                         "nearest neighbour, atom %" PRId64 " (type %d).",
                         step, culprit.atom, culprit.type, culprit.distance, culprit.neighbor,
                         culprit.neighbor_type);
}

bool post_mortem(Script *script) {
    Simulation *simulation = &script->simulation;
    BlowUp record = take_record(simulation->comm);
    if (record.stage == NO_BLOW_UP)
        return false;
    char *cause = memory_text(error_message());
    bool has_forces = record.stage == AFTER_FORCES;
    simulation->clock.step -= record.steps_back;
    char *finding =
        describe(culprit_find(simulation, record.atom, has_forces), simulation->clock.step);
    char *saving = output_files_discarded()
                       ? memory_text("")
                       : save_state(script, has_forces && record.steps_back == 0);
    simulation->clock.step += record.steps_back;
    error_set("%s. %s%s", cause, finding, saving);
    free(saving);
    free(finding);
    free(cause);
    return false;
}
