#include "neigh/split.h"

#include "accel/sort.h"
#include "neigh/split_kernels.h"

void band_split_init(BandSplit *split) {
    *split = (BandSplit){.order = ARRAY_OF(int, "band order"),
                         .keys = ARRAY_OF(uint32_t, "band parts"),
                         .scratch = ARRAY_OF(uint32_t, "band scratch")};
}

void band_split_release(BandSplit *split) {
    array_release(&split->order);
    array_release(&split->keys);
    array_release(&split->scratch);
}

void band_split_find(BandSplit *split, Grid *grid, Side side) {
    int bands = divide_up(grid->system->atoms.count, BAND_ATOMS);
    array_reset(&split->keys, (size_t)bands);
    classify_band_launch(side, bands,
                         &(SplitArgs){grid_view(grid, side), array_overwrite(&split->keys, side)},
                         kernel_mailbox(side));
    sort_keys(side, &split->keys, LIST_PARTS, &split->order, &split->scratch);
    double interior_bands = 0;
    kernel_collect(side, &interior_bands, 1);
    split->interior_bands = (int)interior_bands;
}

Selection band_split_select(BandSplit *split, ListPart part, int atom_count, Side side) {
    if (part == ALL_ROWS)
        return (Selection){NULL, atom_count};
    const int *order = array_read(&split->order, side);
    int interior_atoms = split->interior_bands * BAND_ATOMS;
    if (part == INTERIOR_ROWS)
        return (Selection){order, interior_atoms};
    return (Selection){order + split->interior_bands, atom_count - interior_atoms};
}
