#include "system/force_term.h"

#include "system/force_term_kernels.h"

void tally_add(Array *tally, Array *values, Side side) {
    add_to_slot_launch(side, (int)values->count,
                       &(AddToSlotArgs){array_read(values, side), array_modify(tally, side)});
}
