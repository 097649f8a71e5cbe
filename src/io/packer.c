#include "io/packer.h"

#include "accel/sort.h"
#include "io/packer_kernels.h"

/* Rows leave a device in slabs of this many values, so a frame takes little of its memory. */
enum { SLAB_VALUES = 1 << 22 };
/* A device sorts by id at next to no cost. The host leaves that to whoever writes the rows. */
static const uint32_t left_out_keys[SIDE_COUNT] = {[HOST] = 1, [DEVICE] = 1U << 30};

Packer packer_empty(void) {
    return (Packer){.keys = ARRAY_OF(uint32_t, "output keys"),
                    .order = ARRAY_OF(int, "output order"),
                    .scratch = ARRAY_OF(uint32_t, "output scratch"),
                    .slab = ARRAY_OF(double, "output rows"),
                    .position = ARRAY_OF(vec3, "output positions"),
                    .image = ARRAY_OF(ivec3, "output images")};
}

void packer_release(Packer *packer) {
    array_release(&packer->keys);
    array_release(&packer->order);
    array_release(&packer->scratch);
    array_release(&packer->slab);
    array_release(&packer->position);
    array_release(&packer->image);
}

static void wrap_atoms(Packer *packer, Side side) {
    System *system = &packer->simulation->system;
    Atoms *atoms = &system->atoms;
    array_reset(&packer->position, (size_t)atoms->count);
    array_reset(&packer->image, (size_t)atoms->count);
    WrapForOutputArgs arguments = {system_box(system, side), array_read(&atoms->position, side),
                                   array_read(&atoms->image, side),
                                   array_overwrite(&packer->position, side),
                                   array_overwrite(&packer->image, side)};
    wrap_for_output_launch(side, atoms->count, &arguments);
}

static AtomReader reader_of(Packer *packer, const AtomProperty *property, Side side) {
    Simulation *simulation = packer->simulation;
    AtomReader reader =
        atom_property_reader(property, &simulation->system, simulation->comm->rank, side);
    if (packer->wraps && reader.quantity >= ATOM_POSITION && reader.quantity <= ATOM_IMAGE) {
        reader.vector = array_read(&packer->position, side);
        reader.image = array_read(&packer->image, side);
    }
    return reader;
}

static void set_keys(Packer *packer, const AtomFilter *filter, Side side) {
    Atoms *atoms = &packer->simulation->system.atoms;
    array_reset(&packer->keys, (size_t)atoms->count);
    ChooseForOutputArgs choice = {.members = members_of(atoms, filter->group, side),
                                  .zone = region_zone(filter->region, side),
                                  .position =
                                      filter->region ? array_read(&packer->position, side) : NULL,
                                  .id = array_read(&atoms->id, side),
                                  .left_out = left_out_keys[side],
                                  .keys = array_overwrite(&packer->keys, side)};
    choose_for_output_launch(side, atoms->count, &choice);
    for (int t = 0; t < filter->threshold_count; t++) {
        const Threshold *threshold = &filter->thresholds[t];
        ApplyThresholdArgs arguments = {reader_of(packer, &threshold->property, side),
                                        threshold->test, threshold->value, left_out_keys[side],
                                        array_modify(&packer->keys, side)};
        apply_output_threshold_launch(side, atoms->count, &arguments);
    }
}

void packer_choose(Packer *packer, Simulation *simulation, const AtomFilter *filter) {
    Side side = simulation->placement.atoms;
    packer->simulation = simulation;
    packer->wraps = filter->wraps;
    packer->count = 0;
    if (simulation->system.atoms.count == 0)
        return;
    if (filter->wraps || filter->region)
        wrap_atoms(packer, side);
    set_keys(packer, filter, side);

    double count = 0;
    CountForOutputArgs arguments = {array_read(&packer->keys, side), left_out_keys[side]};
    count_for_output_launch(side, simulation->system.atoms.count, &arguments, kernel_mailbox(side));
    kernel_collect(side, &count, 1);
    packer->count = (int)count;
    sort_keys(side, &packer->keys, left_out_keys[side] + 1, &packer->order, &packer->scratch);
}

void packer_pack(Packer *packer, const AtomProperty *columns, int column_count, double *rows) {
    Side side = packer->simulation->placement.atoms;
    int slab_rows = int_max(SLAB_VALUES / column_count, 1);
    for (int first = 0; first < packer->count; first += slab_rows) {
        int count = int_min(slab_rows, packer->count - first);
        size_t value_count = (size_t)count * column_count;
        double *target = rows + (size_t)first * column_count, *slab = target;
        if (side == DEVICE) {
            array_reset(&packer->slab, value_count);
            slab = array_overwrite(&packer->slab, side);
        }
        for (int c = 0; c < column_count; c++) {
            const int *order = array_read(&packer->order, side);
            PackOutputColumnArgs arguments = {reader_of(packer, &columns[c], side), order + first,
                                              slab + c, (size_t)column_count};
            pack_output_column_launch(side, count, &arguments);
        }
        if (side == DEVICE)
            array_peek(&packer->slab, 0, value_count, target);
    }
}
