#include "script/dumps.h"

#include "base/memory.h"
#include "io/dump.h"
#include "script/commands.h"

#include <string.h>

struct Dumps {
    Dump **at;
    int count;
};

Dumps *dumps_new(void) {
    return NEW(Dumps);
}

void dumps_free(Dumps *dumps) {
    for (int d = 0; d < dumps->count; d++)
        dump_free(dumps->at[d]);
    free(dumps->at);
    free(dumps);
}

int dumps_count(const Dumps *dumps) {
    return dumps->count;
}

Observer *dumps_observer(Dumps *dumps, int index) {
    return dump_observer(dumps->at[index]);
}

/* -1 if there is none. */
static int find_dump(const Dumps *dumps, const char *id) {
    for (int d = 0; d < dumps->count; d++)
        if (strcmp(dump_id(dumps->at[d]), id) == 0)
            return d;
    return -1;
}

bool dumps_has(const Dumps *dumps, const char *id) {
    return find_dump(dumps, id) >= 0;
}

const char *dumps_using_group(const Dumps *dumps, GroupMask group) {
    for (int d = 0; d < dumps->count; d++)
        if (dump_group(dumps->at[d]) == group)
            return dump_id(dumps->at[d]);
    return NULL;
}

static bool read_dump(const Dumps *dumps, Words *words, int *index) {
    const char *id = NULL;
    TRY(words_text(words, "dump ID", &id));
    *index = find_dump(dumps, id);
    return *index >= 0 || FAIL("there is no dump with the ID '%s'", id);
}

static bool run_dump(Script *script, Words *words) {
    Dumps *dumps = script->dumps;
    const char *id = NULL;
    GroupMask group = 0;
    Dump *dump = NULL;
    TRY(words_text(words, "dump ID", &id));
    if (find_dump(dumps, id) >= 0)
        return FAIL("there is already a dump with the ID '%s'; undump it first", id);
    TRY(script_read_group(script, words, &group));
    TRY(dump_new(id, group, words, &script->gauge, &dump));
    dumps->at = memory_resize(dumps->at, (size_t)dumps->count + 1, sizeof(Dump *));
    dumps->at[dumps->count++] = dump;
    return true;
}

static bool run_dump_modify(Script *script, Words *words) {
    int index = 0;
    TRY(read_dump(script->dumps, words, &index));
    return dump_modify(script->dumps->at[index], words);
}

static bool run_undump(Script *script, Words *words) {
    Dumps *dumps = script->dumps;
    int index = 0;
    TRY(read_dump(dumps, words, &index));
    dump_free(dumps->at[index]);
    dumps->count--;
    for (int d = index; d < dumps->count; d++)
        dumps->at[d] = dumps->at[d + 1];
    return true;
}

static const Command commands[] = {
    {"dump", run_dump, AFTER_BOX, "ID GROUP STYLE EVERY FILE [COLUMN...]",
     "Writes atoms to a file as runs go on."},
    {"dump_modify", run_dump_modify, AFTER_BOX, "ID (KEYWORD VALUE...)...",
     "Changes how a dump is written."},
    {"undump", run_undump, AFTER_BOX, "ID", "Closes a dump."},
};
const CommandTable dump_commands = {commands, COUNT_OF(commands)};
