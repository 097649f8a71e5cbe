#include "pair/site_halo.h"

#include "pair/site_halo_real_kernels.h"

#include <string.h>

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
    const Atoms *atoms = &step->system->atoms;
    Cargo sums = sums_of(sites);
    run_half(halo_finish_cargo, BACK, &sums, step);
    memset((AtomForce *)sums.items + atoms->count, 0,
           sizeof(AtomForce) * (size_t)atoms->ghost_count);
}
