#include "pair/site_halo.h"

#include "comm/halo_export.h"
#include "pair/term_real_kernels.h"

#include <string.h>

/* How many items ahead these are fetched. Another core had the mail last, and the atoms are
 * scattered. */
enum { MAIL_AHEAD = 128, ATOMS_AHEAD = 32 };

static inline int item_ahead(Span items, int k) {
    return int_min(k + ATOMS_AHEAD, items.end - 1);
}

/* Exports come in long runs of one shift, so it is worked out only when it changes. */
static inline void export_site(const TransferArgs *a, Span items) {
    const Site *sites = a->column;
    const Export *last_shifted = &(Export){0}; /* at first, one that none equals */
    vec3 shift = {0};
    for (int k = items.first; k < items.end; k++) {
        const Export *copy = &a->exports[k];
        Site *site = (Site *)parcel_item(a, k, sizeof *site);
        __builtin_prefetch(site + MAIL_AHEAD, true);
        *site = sites[copy->atom];
        if (!is_shifted(*copy))
            continue;
        if (memcmp(copy->shift, last_shifted->shift, sizeof copy->shift) != 0)
            shift = box_span(a->box, vec3_from(shift_of(*copy)));
        last_shifted = copy;
        put_site_at(site, vec3_scale(a->scale, vec3_add(a->position[copy->atom], shift)));
    }
}
HOST_KERNEL(export_site, TransferArgs)

static inline void unpack_site(const TransferArgs *a, Span items) {
    Site *sites = a->column;
    const Site *mail = (const Site *)a->mail.rest;
    for (int k = items.first; k < items.end; k++) {
        __builtin_prefetch(mail + k + MAIL_AHEAD);
        __builtin_prefetch(sites + a->ghost_of_mail[item_ahead(items, k)], true);
        sites[a->ghost_of_mail[k]] = mail[k];
    }
}
HOST_KERNEL(unpack_site, TransferArgs)

static inline void pack_sum(const TransferArgs *a, Span items) {
    AtomForce *sums = a->column, *mail = (AtomForce *)a->mail.rest;
    for (int k = items.first; k < items.end; k++) {
        AtomForce *sum = sums + a->ghost_of_mail[k];
        __builtin_prefetch(mail + k + MAIL_AHEAD, true);
        mail[k] = *sum;
        *sum = (AtomForce){0};
    }
}
HOST_KERNEL(pack_sum, TransferArgs)

/* For one thread only, since an atom can have several exports. */
static inline void collect_sum(const TransferArgs *a, Span items) {
    AtomForce *sums = a->column;
    bool ghosts_are_here = !a->mail.rest;
    for (int k = items.first; k < items.end; k++) {
        AtomForce *given = (AtomForce *)parcel_item(a, k, sizeof *given), share = *given;
        AtomForce *sum = sums + a->exports[k].atom;
        __builtin_prefetch(sums + a->exports[item_ahead(items, k)].atom, true);
        UNROLL(4)
        for (int axis = 0; axis < 4; axis++)
            sum->axis[axis] += share.axis[axis];
        if (ghosts_are_here)
            *given = (AtomForce){0};
    }
}
HOST_KERNEL(collect_sum, TransferArgs)

typedef void Half(Halo *halo, Direction direction, const Cargo *cargo);

static void run_half(Half *half, Direction direction, const Cargo *cargo, const ForceStep *step) {
    timer_enter(step->timer, PHASE_COMM);
    half(step->halo, direction, cargo);
    timer_enter(step->timer, PHASE_PAIR);
}

static void move_sites(Half *half, SiteList *sites, const ForceStep *step) {
    Cargo cargo = {.items = array_modify(&sites->sites, HOST),
                   .item_size = sizeof(Site),
                   .for_exports = export_site_launch,
                   .for_ghosts = unpack_site_launch,
                   .is_of_positions = true,
                   .scale = sites->quanta_per_length};
    run_half(half, OUTWARD, &cargo, step);
}

void WITH_PRECISION(site_halo_send)(SiteList *sites, const ForceStep *step) {
    move_sites(halo_begin_cargo, sites, step);
}

void WITH_PRECISION(site_halo_receive)(SiteList *sites, const ForceStep *step) {
    move_sites(halo_finish_cargo, sites, step);
}

static Cargo sums_of(const SiteList *sites) {
    return (Cargo){.items = WITH_PRECISION(tile_team_lone_forces)(sites->team),
                   .item_size = sizeof(AtomForce),
                   .for_exports = collect_sum_launch,
                   .for_ghosts = pack_sum_launch};
}

void WITH_PRECISION(site_halo_begin_return)(SiteList *sites, const ForceStep *step) {
    Cargo sums = sums_of(sites);
    run_half(halo_begin_cargo, BACK, &sums, step);
}

void WITH_PRECISION(site_halo_finish_return)(SiteList *sites, const ForceStep *step) {
    Cargo sums = sums_of(sites);
    run_half(halo_finish_cargo, BACK, &sums, step);
}
