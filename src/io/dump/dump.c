/* The list of dumps, and the steps on which each writes. */
#include "base/memory.h"
#include "io/dump/style.h"

#include <string.h>

static bool write_unless_skipped(Dump *dump) {
    int64_t step = dump->gauge->simulation->clock.step;
    double skips = 0;
    if (step < dump->delay || step == dump->latest_step)
        return true;
    TRY(!dump->skip || reference_scalar(dump->gauge, dump->skip, &skips));
    return skips != 0 || dump_take_frame(dump);
}

/* The run waits for a frame of its last step, so that the loop's time includes all of its output.
 */
static bool visit(Dump *dump, bool writes) {
    const Simulation *simulation = dump->gauge->simulation;
    if ((writes && !write_unless_skipped(dump)) || !schedule_advance(&dump->schedule, dump->gauge))
        return FAIL_AT("dump %s", dump->id);
    if (simulation->clock.step == simulation->clock.last_step)
        writer_wait(dump->dumps->writer);
    return comm_agree(simulation->comm, writer_check(dump->dumps->writer));
}

static bool begin(Observer *observer, Simulation *simulation) {
    Dump *dump = (Dump *)observer;
    int64_t every = dump->schedule.every;
    if (!dump_prepare(dump))
        return FAIL_AT("dump %s", dump->id);
    return visit(dump, (every > 0 && simulation->clock.step % every == 0) ||
                           (dump->first && dump->latest_step < 0));
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    return simulation->clock.step == ((Dump *)observer)->schedule.next;
}

static bool observe(Observer *observer, Simulation *simulation) {
    (void)simulation;
    return visit((Dump *)observer, true);
}

Dumps *dumps_new(void) {
    Dumps *dumps = NEW(Dumps);
    *dumps = (Dumps){.writer = writer_new(), .packer = packer_empty()};
    return dumps;
}

static void unlink_dump(Dump **link) {
    Dump *dump = *link;
    *link = dump->next;
    dump_free(dump);
}

void dumps_free(Dumps *dumps) {
    while (dumps->first)
        unlink_dump(&dumps->first);
    writer_free(dumps->writer);
    packer_release(&dumps->packer);
    free(dumps);
}

/* The link to the dump with this ID, or else the end of the list. */
static Dump **find_link(Dumps *dumps, const char *id) {
    Dump **link = &dumps->first;
    while (*link && strcmp((*link)->id, id) != 0)
        link = &(*link)->next;
    return link;
}

bool dump_read_id(Dumps *dumps, Words *words, Dump **dump) {
    const char *id = NULL;
    TRY(words_text(words, "dump ID", &id));
    *dump = *find_link(dumps, id);
    return *dump || FAIL("there is no dump with the ID '%s'", id);
}

bool dumps_add(Dumps *dumps, const char *id, DumpSubject subject, Words *words) {
    Dump **end = find_link(dumps, id), *dump = NULL;
    if (*end)
        return FAIL("there is already a dump with the ID '%s'; undump it first", id);
    if (!dump_new(dumps, id, subject, words, &dump)) {
        dump_free(dump);
        return false;
    }
    dump->observer = (Observer){.begin = begin, .is_due = is_due, .observe = observe};
    *end = dump;
    return true;
}

bool dumps_modify(Dumps *dumps, Words *words) {
    Dump *dump = NULL;
    writer_wait(dumps->writer);
    return dump_read_id(dumps, words, &dump) && dump_modify(dump, words);
}

static bool close_file(Dump *dump) {
    return comm_agree(dump->gauge->simulation->comm,
                      dump_complete_file(dump) && text_file_close(&dump->file));
}

bool dumps_remove(Dumps *dumps, Words *words) {
    Dump *dump = NULL;
    TRY(dump_read_id(dumps, words, &dump));
    bool closed = close_file(dump);
    unlink_dump(find_link(dumps, dump->id));
    return closed;
}

bool dumps_write_once(Dumps *dumps, DumpSubject subject, Words *words) {
    Words arguments = *words;
    while (words_left(words) > 0 && strcmp(words_peek(words), "modify") != 0)
        words->next++;
    arguments.count = words->next;
    Dump *dump = NULL;
    bool written = dump_new(dumps, NULL, subject, &arguments, &dump) &&
                   (!words_accept(words, "modify") || dump_modify(dump, words)) &&
                   dump_prepare(dump) && write_unless_skipped(dump) && close_file(dump);
    dump_free(dump);
    packer_release(&dumps->packer);
    return written;
}

bool dumps_has(const Dumps *dumps, const char *id) {
    return *find_link((Dumps *)dumps, id);
}

const char *dumps_using_group(const Dumps *dumps, GroupMask group) {
    for (const Dump *dump = dumps->first; dump; dump = dump->next)
        if (dump->selection.group == group)
            return dump->id;
    return NULL;
}

int dumps_count(const Dumps *dumps) {
    int count = 0;
    for (const Dump *dump = dumps->first; dump; dump = dump->next)
        count++;
    return count;
}

Observer *dumps_observer(Dumps *dumps, int index) {
    Dump *dump = dumps->first;
    while (index-- > 0)
        dump = dump->next;
    return &dump->observer;
}

bool dumps_finish_run(Dumps *dumps, bool ok) {
    char *cause = ok ? NULL : memory_text(error_message());
    for (Dump *dump = dumps->first; dump; dump = dump->next)
        if (!comm_agree(dump->gauge->simulation->comm, dump_complete_file(dump)) && !cause)
            cause = memory_text(error_message());
    packer_release(&dumps->packer);
    ok = !cause || FAIL("%s", cause);
    free(cause);
    return ok;
}

void dumps_wait(Dumps *dumps) {
    writer_wait(dumps->writer);
}

void dumps_carry(Dumps *dumps, Carrier *carrier) {
    for (Dump *dump = dumps->first; dump; dump = dump->next) {
        carrier_note(carrier, dump_complete_file(dump));
        carry_owner(carrier, "dump %s %s", dump->id, dump->style->name);
        CARRY(carrier, dump->schedule.next);
        CARRY(carrier, dump->frame_count);
        CARRY(carrier, dump->latest_step);
        carry_texts(carrier, &dump->kept_files, &dump->kept_count);
        text_file_carry(&dump->file, carrier);
        if (dump->style->carry)
            dump->style->carry(dump, carrier);
    }
}
