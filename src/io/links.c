#include "io/links.h"

#include "base/memory.h"
#include "comm/roster.h"

enum { FIRST_CAPACITY = 64 }; /* a power of two, as every capacity is */

static int compare_links(const void *first, const void *second) {
    const Link *a = first, *b = second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->partner != b->partner)
        return a->partner < b->partner ? -1 : 1;
    return (a->order < b->order) - (a->order > b->order);
}

static bool join_same_atoms(const Link *a, const Link *b) {
    return a->id == b->id && a->partner == b->partner;
}

/* Multiplicative hashing (Knuth), with linear probing. */
static Link *slot_for(const LinkSums *sums, const Link *link) {
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t place = ((uint64_t)link->id * golden + (uint64_t)link->partner) * golden >> 32;
    for (;; place++) {
        Link *slot = &sums->slots[place & (sums->capacity - 1)];
        if (slot->id == 0 || join_same_atoms(slot, link))
            return slot;
    }
}

static void grow(LinkSums *sums) {
    LinkSums old = *sums;
    sums->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    sums->slots = memory_zeroed(sums->capacity, sizeof(Link));
    for (size_t k = 0; k < old.capacity; k++)
        if (old.slots[k].id != 0)
            *slot_for(sums, &old.slots[k]) = old.slots[k];
    free(old.slots);
}

void link_sums_add(LinkSums *sums, Link link) {
    if (2 * sums->count >= sums->capacity)
        grow(sums);
    Link *slot = slot_for(sums, &link);
    sums->count += slot->id == 0;
    link.order += slot->order;
    *slot = link;
}

/* Links of atoms that have been lost go nowhere. */
static Links send_to_owners(const LinkSums *sums, Atoms *atoms, const Comm *comm) {
    const Link *slots = sums->slots;
    Roster roster = roster_of(comm, array_read(&atoms->id, HOST), atoms->count);
    for (size_t k = 0; k < sums->capacity; k++)
        if (slots[k].id != 0)
            id_table_enter(&roster.atoms, slots[k].id);
    roster_find_guests(&roster);
    Letters letters = {.item_size = sizeof(Link)};
    for (size_t k = 0; k < sums->capacity; k++)
        if (slots[k].id != 0)
            letters_add(&letters, roster_home(&roster, id_table_find(&roster.atoms, slots[k].id)),
                        &slots[k]);
    roster_release(&roster);
    Links links = {0};
    links.at = letters_send(&letters, comm, &links.count);
    return links;
}

Links link_sums_collect(LinkSums *sums, Atoms *atoms, const Comm *comm) {
    Links links = send_to_owners(sums, atoms, comm);
    link_sums_clear(sums);
    qsort(links.at, (size_t)links.count, sizeof(Link), compare_links);

    /* An atom that changed rank has left a part of its sums on each. */
    int kept = 0;
    for (int k = 0; k < links.count; k++)
        if (kept > 0 && join_same_atoms(&links.at[kept - 1], &links.at[k]))
            links.at[kept - 1].order += links.at[k].order;
        else
            links.at[kept++] = links.at[k];
    links.count = kept;
    return links;
}

void link_sums_clear(LinkSums *sums) {
    free(sums->slots);
    *sums = (LinkSums){.stowed = sums->stowed};
}

void link_sums_release(LinkSums *sums) {
    link_sums_clear(sums);
    array_release(&sums->stowed);
}

static void add_all(LinkSums *sums, const Link *links, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (links[k].id != 0)
            link_sums_add(sums, links[k]);
}

static void make_room(LinkSums *sums, const Atoms *atoms, int links_per_atom) {
    array_release(&sums->stowed);
    sums->stowed = (Array){.name = "bond sums", .item_size = (size_t)links_per_atom * sizeof(Link)};
    array_reset(&sums->stowed, links_per_atom > 0 ? (size_t)atoms->count : 0);
}

/* Spreads this rank's links over the rows of its atoms. Returns how many a row takes. The sums are
 * left as a load would make them. */
static int stow(LinkSums *sums, Atoms *atoms, const Comm *comm) {
    Links links = link_sums_collect(sums, atoms, comm);
    int per_atom =
        (int)comm_max_int64(comm, links.count ? (links.count - 1) / atoms->count + 1 : 0);
    make_room(sums, atoms, per_atom);
    Link *stowed = array_zero(&sums->stowed, HOST);
    for (int k = 0; k < links.count; k++)
        stowed[k] = links.at[k];
    add_all(sums, links.at, (size_t)links.count);
    free(links.at);
    return per_atom;
}

static void carry_list(LinkSums *sums, int count, Carrier *carrier) {
    Link *links = memory_zeroed((size_t)count + 1, sizeof *links);
    carry_bytes(carrier, links, (size_t)count * sizeof *links);
    add_all(sums, links, carrier->comm->rank == 0 ? (size_t)count : 0);
    free(links);
}

/* A count comes first. If it is negative, a column has that many links with each atom; it is filled
 * after the first load. Otherwise a list of so many follows, as in older checkpoints. */
void link_sums_carry(LinkSums *sums, Atoms *atoms, Carrier *carrier) {
    int count = carrier->loads ? 0 : -stow(sums, atoms, carrier->comm);
    CARRY(carrier, count);
    if (carrier->loads)
        link_sums_clear(sums);
    if (count >= 0) {
        carry_list(sums, count, carrier);
        return;
    }
    if (carrier->takes_files)
        add_all(sums, array_read(&sums->stowed, HOST), sums->stowed.count * (size_t)-count);
    else if (carrier->loads)
        make_room(sums, atoms, -count);
    carry_column(carrier, &sums->stowed);
}
