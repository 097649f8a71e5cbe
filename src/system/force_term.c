#include "system/force_term.h"

#include "system/force_term_kernels.h"

void tally_add(Array *tally, Array *values, Side side) {
    add_to_slot_launch(side, (int)values->count,
                       &(AddToSlotArgs){array_read(values, side), array_modify(tally, side)});
}

void tally_add_part(Array *tally, Array *virial, ForcePart part, Side side) {
    double *slots = array_modify(tally, side);
    add_to_part_launch(
        side, TENSOR_SIZE,
        &(AddToPartArgs){array_read(virial, side), slots + VIRIAL, slots + part_virial_slot(part)});
}
