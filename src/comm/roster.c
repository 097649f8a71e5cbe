#include "comm/roster.h"

#include "base/memory.h"
#include "comm/keepers.h"

#include <string.h>

Roster roster_of(const Comm *comm, const int64_t *id, int count) {
    return (Roster){.comm = comm, .atoms = id_table_of(id, count), .owned = count};
}

static void forget_homes(Roster *roster) {
    free(roster->home);
    free(roster->asked);
    post_release(&roster->asking);
}

void roster_release(Roster *roster) {
    forget_homes(roster);
    id_table_release(&roster->atoms);
    *roster = (Roster){0};
}

static int *find_homes(const Roster *roster, int guest_count) {
    const Comm *comm = roster->comm;
    int *home = memory_resize(NULL, (size_t)guest_count, sizeof *home);
    if (comm_max_int64(comm, guest_count) == 0)
        return home;
    int64_t *owner = memory_resize(NULL, (size_t)roster->atoms.count, sizeof *owner);
    for (int i = 0; i < roster->atoms.count; i++)
        owner[i] = i < roster->owned ? comm->rank : NO_RANK;
    keepers_pool(comm, POOL_MAX, roster->atoms.id, owner, roster->atoms.count);
    for (int guest = 0; guest < guest_count; guest++)
        home[guest] = (int)owner[roster->owned + guest];
    free(owner);
    return home;
}

void roster_find_guests(Roster *roster) {
    int guest_count = roster->atoms.count - roster->owned;
    forget_homes(roster);
    roster->home = find_homes(roster, guest_count);
    roster->asking = post_plan(roster->comm, roster->home, guest_count);
    int64_t *id = post_send(&roster->asking, roster->atoms.id + roster->owned, sizeof *id);
    roster->asked = memory_resize(NULL, (size_t)roster->asking.arriving, sizeof(int));
    for (int k = 0; k < roster->asking.arriving; k++)
        roster->asked[k] = id_table_find(&roster->atoms, id[k]);
    free(id);
}

int roster_home(const Roster *roster, int atom) {
    return atom < roster->owned ? roster->comm->rank : roster->home[atom - roster->owned];
}

void *roster_fetch(const Roster *roster, const void *items, size_t item_size) {
    char *all = memory_zeroed((size_t)roster->atoms.count, item_size);
    char *answers = memory_resize(NULL, (size_t)roster->asking.arriving, item_size);
    if (roster->owned > 0)
        memcpy(all, items, roster->owned * item_size);
    for (int k = 0; k < roster->asking.arriving; k++)
        memcpy(answers + k * item_size, all + roster->asked[k] * item_size, item_size);
    post_answer(&roster->asking, answers, item_size, all + roster->owned * item_size);
    free(answers);
    return all;
}
