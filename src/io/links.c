#include "io/links.h"

#include "base/memory.h"
#include "comm/gather.h"

enum { FIRST_CAPACITY = 64 }; /* a power of two, as every capacity is */

static int compare_links(const void *first, const void *second) {
    const Link *a = first, *b = second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->partner != b->partner)
        return a->partner < b->partner ? -1 : 1;
    return (a->order < b->order) - (a->order > b->order);
}

void links_gather(Links *links, const Comm *comm) {
    links->at = gather_on_first(comm, links->at, sizeof(Link), &links->count);
    qsort(links->at, (size_t)links->count, sizeof(Link), compare_links);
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

Links link_sums_gather(LinkSums *sums, const Comm *comm) {
    Links links = {memory_zeroed(sums->count, sizeof(Link)), 0};
    for (size_t k = 0; k < sums->capacity; k++)
        if (sums->slots[k].id != 0)
            links.at[links.count++] = sums->slots[k];
    link_sums_clear(sums);
    links_gather(&links, comm);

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
    *sums = (LinkSums){0};
}

void link_sums_carry(LinkSums *sums, Carrier *carrier) {
    Links links = link_sums_gather(sums, carrier->comm);
    CARRY(carrier, links.count);
    links.at = memory_resize(links.at, (size_t)links.count + 1, sizeof(Link));
    carry_bytes(carrier, links.at, (size_t)links.count * sizeof(Link));
    for (int k = 0; k < links.count && carrier->comm->rank == 0; k++)
        link_sums_add(sums, links.at[k]);
    free(links.at);
}
