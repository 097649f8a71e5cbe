#include "io/restart/memories.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_REMEMBERED_NUMBERS = 1000000 };

static const char index_name[] = "memories/index";

typedef struct Memory {
    char *owner; /* as in "fix ID STYLE" */
    double *state;
    int count;
    Array column; /* attached to the atoms if it has an item size */
    struct Memory *next;
} Memory;

/* The tables of the memory on a line of the index, from 0. */
typedef struct {
    char state[64], column[64];
} Names;

static Names names_of(int line) {
    Names names;
    snprintf(names.state, sizeof names.state, "memories/%d/state", line);
    snprintf(names.column, sizeof names.column, "memories/%d/atoms", line);
    return names;
}

static char *name_fix(const Fix *fix) {
    return memory_printf("fix %s %s", fix->id, fix->style);
}

static char *name_compute(const Compute *compute) {
    return memory_printf("compute %s %s", compute->id, compute->style);
}

typedef struct {
    Archive *archive;
    int atom_count;
    Text index;
    int lines;
} Writer;

/* Frees `owner` and `state`. */
static bool put_memory(Writer *writer, char *owner, double *state, int count, Array *column) {
    Names names = names_of(writer->lines++);
    text_append_all(&writer->index, owner);
    text_append_all(&writer->index, "\n");
    Table per_atom = {names.column, CELL_DOUBLE,
                      column ? (int)(column->item_size / sizeof(double)) : 1};
    bool ok =
        archive_put(writer->archive, (Table){names.state, CELL_DOUBLE, 1}, state, count) &&
        archive_put_shares(writer->archive, per_atom, column ? array_read(column, HOST) : NULL,
                           column ? writer->atom_count : 0);
    free(state);
    free(owner);
    return ok;
}

static bool put_fix(Writer *writer, Fix *fix, const FixStep *step) {
    int count = fix->methods->save ? fix->methods->save(fix, step, NULL) : 0;
    if (count == 0 && !fix->kept)
        return true;
    double *state = memory_zeroed((size_t)count + 1, sizeof *state);
    if (count > 0)
        fix->methods->save(fix, step, state);
    return put_memory(writer, name_fix(fix), state, count, fix->kept);
}

bool memories_put(Archive *archive, Gauge *gauge) {
    Simulation *simulation = gauge->simulation;
    FixStep step = simulation_fix_step(simulation);
    Writer writer = {archive, simulation->system.atoms.count, .lines = 0};
    bool ok = true;
    text_append_all(&writer.index, "");
    for (Fix *fix = simulation->fixes; fix && ok; fix = fix->next)
        ok = put_fix(&writer, fix, &step);
    for (Compute *compute = gauge->computes; compute && ok; compute = compute->next)
        ok = !compute->kept || put_memory(&writer, name_compute(compute), NULL, 0, compute->kept);
    ok = ok && archive_put_text(archive, index_name, writer.index.chars);
    free(writer.index.chars);
    return ok;
}

static bool get_memory(Memory *memory, Archive *archive, Names names, Atoms *atoms) {
    int64_t count = 0;
    int width = 0;
    TRY(archive_measure(archive, names.state, &count, &width));
    if (count > MOST_REMEMBERED_NUMBERS || atoms->column_count == MOST_ATOM_COLUMNS)
        return FAIL("there is too much state for %s", memory->owner);
    memory->count = (int)count;
    memory->state = memory_zeroed((size_t)count + 1, sizeof(double));
    TRY(archive_get(archive, (Table){names.state, CELL_DOUBLE, 1}, memory->state, memory->count));
    TRY(archive_measure(archive, names.column, &count, &width));
    if (count == 0)
        return true;
    memory->column = (Array){.name = "remembered values", .item_size = width * sizeof(double)};
    atoms_attach(atoms, &memory->column);
    return archive_get_shares(archive, (Table){names.column, CELL_DOUBLE, width},
                              array_zero(&memory->column, HOST), atoms->count);
}

bool memories_get(Memories *memories, Archive *archive, Atoms *atoms) {
    char *index = NULL;
    bool ok = archive_get_text(archive, index_name, &index);
    char *rest = index;
    memories->atoms = atoms;
    for (int line = 0; ok && rest && *rest; line++) {
        Memory *memory = NEW(Memory);
        *memory = (Memory){.owner = memory_text(strsep(&rest, "\n")), .next = memories->first};
        memories->first = memory;
        ok = get_memory(memory, archive, names_of(line), atoms);
    }
    free(index);
    return ok;
}

static void forget(Memories *memories, Memory **link) {
    Memory *memory = *link;
    *link = memory->next;
    if (memory->column.item_size > 0)
        atoms_detach(memories->atoms, &memory->column);
    array_release(&memory->column);
    free(memory->state);
    free(memory->owner);
    free(memory);
}

/* Frees `owner`. The link is NULL at the end of the list if there is no such memory. */
static Memory **find(Memories *memories, char *owner) {
    Memory **link = &memories->first;
    while (*link && strcmp((*link)->owner, owner) != 0)
        link = &(*link)->next;
    free(owner);
    return link;
}

static bool hand_over(Memories *memories, Memory **link, Array *kept, Log *log) {
    Memory *memory = *link;
    if (kept && memory->column.item_size > 0) {
        if (kept->item_size != memory->column.item_size)
            return FAIL("the restart file's values for %s do not suit it", memory->owner);
        array_swap(kept, &memory->column);
    }
    log_printf(log, "Resetting %s from the restart file\n", memory->owner);
    forget(memories, link);
    return true;
}

bool memories_remind_fix(Memories *memories, Fix *fix, const FixStep *step) {
    Memory **link = find(memories, name_fix(fix)), *memory = *link;
    if (!memory)
        return true;
    if (memory->count > 0 && fix->methods->restore &&
        !fix->methods->restore(fix, step, memory->state, memory->count))
        return FAIL_AT("the restart file's state of %s", memory->owner);
    return hand_over(memories, link, fix->kept, step->log);
}

bool memories_remind_compute(Memories *memories, Compute *compute, Log *log) {
    Memory **link = find(memories, name_compute(compute));
    return !*link || hand_over(memories, link, compute->kept, log);
}

void memories_discard(Memories *memories, Log *log) {
    while (memories->first) {
        if (log)
            log_printf(log, "The restart file's state of %s is unused\n", memories->first->owner);
        forget(memories, &memories->first);
    }
}
