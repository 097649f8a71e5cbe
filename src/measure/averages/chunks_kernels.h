/* Giving each atom a label, such as its bin or its molecule, and then the chunk of that label. */
#pragma once

#include "accel/kernel.h"
#include "md/atom_set.h"
#include "measure/atom_properties.h"
#include "measure/averages/bin_grid.h"

/* The label of an atom that is left out. Others are cut off at plus or minus the largest. */
enum { LARGEST_LABEL = 2147483647, NO_LABEL = -LARGEST_LABEL - 1 };

typedef struct {
    AtomView atoms;
    BinGrid grid;     /* if it has rulers */
    AtomReader value; /* otherwise */
    int cap;          /* if not 0, larger labels become `capped` */
    int capped;
    int *labels;
} LabelArgs;

PHYSICS int find_label(const LabelArgs *a, int i) {
    if (!atom_is_in_set(&a->atoms, i))
        return NO_LABEL;
    if (a->grid.ruler_count > 0) {
        int bin = bin_grid_locate(&a->grid, a->atoms.box, a->atoms.position[i]);
        return bin > 0 ? bin : (int)NO_LABEL;
    }
    const double largest = (int)LARGEST_LABEL;
    int label = (int)fmax(fmin(atom_read(&a->value, i), largest), -largest);
    return a->cap > 0 && label > a->cap ? a->capped : label;
}

PHYSICS void label_atom(const LabelArgs *a, int i) {
    a->labels[i] = find_label(a, i);
}
KERNEL(label_atom, LabelArgs)

typedef struct {
    const int *labels;
    int *chunks;
    double *values;
    int count; /* of chunks */
    int stray; /* the chunk of a label that has none */
    /* If chunks are compressed, their labels in rising order. Otherwise a label is its chunk. */
    bool is_compressed;
    const int *originals;
    int original_count;
} ChunkArgs;

PHYSICS void find_largest_label(const ChunkArgs *a, int i, double *largest) {
    raise_to(largest, a->labels[i]);
}
MAX_KERNEL(find_largest_label, ChunkArgs, 1)

/* From 1; 0 if the label is not among the originals. */
PHYSICS int rank_of_label(const ChunkArgs *a, int label) {
    int first = 0, end = a->original_count;
    while (first < end) {
        int middle = first + (end - first) / 2;
        if (a->originals[middle] < label)
            first = middle + 1;
        else
            end = middle;
    }
    return first < a->original_count && a->originals[first] == label ? first + 1 : 0;
}

PHYSICS void assign_chunk(const ChunkArgs *a, int i) {
    int label = a->labels[i];
    int chunk = a->is_compressed ? rank_of_label(a, label) : label;
    a->chunks[i] = label == NO_LABEL ? 0 : chunk >= 1 && chunk <= a->count ? chunk : a->stray;
}
KERNEL(assign_chunk, ChunkArgs)

PHYSICS void show_chunk(const ChunkArgs *a, int i) {
    a->values[i] = a->labels[i];
}
KERNEL(show_chunk, ChunkArgs)
