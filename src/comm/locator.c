#include "comm/locator.h"

#include "comm/locator_kernels.h"

void locator_init(Locator *locator, System *system, Side side) {
    *locator = (Locator){.system = system,
                         .side = side,
                         .slots = ARRAY_OF(int, "locator slots"),
                         .next_copy = ARRAY_OF(int, "locator copies")};
}

void locator_release(Locator *locator) {
    array_release(&locator->slots);
    array_release(&locator->next_copy);
}

LocatorView locator_view_on(Locator *locator, Side side) {
    return (LocatorView){.slots = array_read(&locator->slots, side),
                         .mask = (uint32_t)locator->slots.count - 1,
                         .id = array_read(&locator->system->atoms.id, side),
                         .next_copy = array_read(&locator->next_copy, side)};
}

LocatorView locator_view(Locator *locator) {
    return locator_view_on(locator, locator->side);
}

void locator_build(Locator *locator) {
    const Atoms *atoms = &locator->system->atoms;
    Side side = locator->side;
    int count = atoms->count + atoms->ghost_count;
    /* At most half full, and so never without an empty slot to end a search. */
    int64_t distinct = count < atoms->total ? count : atoms->total;
    int slots = 1;
    while (slots < 2 * distinct)
        slots *= 2;
    array_reset(&locator->slots, (size_t)slots);
    array_reset(&locator->next_copy, (size_t)count);
    FillLocatorArgs fill = {.slots = array_overwrite(&locator->slots, side),
                            .next_copy = array_overwrite(&locator->next_copy, side),
                            .owned = atoms->count};
    fill.view = locator_view(locator);
    clear_slot_launch(side, slots, &fill);
    claim_slot_launch(side, count, &fill);
    chain_ghost_launch(side, atoms->ghost_count, &fill);
}
