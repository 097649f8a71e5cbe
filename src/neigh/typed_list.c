#include "neigh/typed_list.h"

#include "accel/sort.h"
#include "base/memory.h"
#include "neigh/typed_list_kernels.h"

#include <limits.h>

/* A user of the list can count its entries twice over in an int. */
enum { MOST_ENTRIES = INT_MAX / 2 };

void typed_list_init(TypedList *list, Side side, TypedListDepth depth, int type_count,
                     const double *reach) {
    *list = (TypedList){.side = side,
                        .depth = depth,
                        .type_count = type_count,
                        .shortest = INFINITY,
                        .reach = ARRAY_OF(float, "reach by type"),
                        .first = ARRAY_OF(int, "typed row starts"),
                        .neighbors = ARRAY_OF(int, "typed list"),
                        .owned_neighbors = ARRAY_OF(int, "owned neighbour counts")};
    array_reset(&list->reach, (size_t)type_count * (type_count + 1));
    float *row = array_zero(&list->reach, HOST);
    for (int i = 0; i < type_count; i++, row += type_count + 1)
        for (int j = 0; j < type_count; j++) {
            row[j] = (float)*reach++;
            row[type_count] = fmaxf(row[type_count], row[j]);
            list->longest = fmax(list->longest, row[j]);
            if (row[j] > 0)
                list->shortest = fmin(list->shortest, row[j]);
        }
}

void typed_list_release(TypedList *list) {
    Array *arrays[] = {&list->reach, &list->first, &list->neighbors, &list->owned_neighbors};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
}

TypedRows typed_list_rows(TypedList *list, Side side) {
    return (TypedRows){array_read(&list->first, side), array_read(&list->neighbors, side)};
}

size_t typed_list_entry_count(const TypedList *list) {
    return list->neighbors.count;
}

static TypedListArgs describe_build(TypedList *list, Grid *grid) {
    double unit = grid->shape.unit;
    double margin = grid_rounding_margin(system_box(grid->system, HOST), unit);
    double per_unit = (1 + margin / list->shortest) / unit;
    return (TypedListArgs){.grid = grid_view(grid, list->side),
                           .type = array_read(&grid->system->atoms.type, list->side),
                           .type_count = list->type_count,
                           .reach = array_read(&list->reach, list->side),
                           .per_unit = (float)per_unit,
                           .margin = (float)(margin / unit),
                           .depth = (float)(list->longest * per_unit + margin / unit)};
}

/* Finds the ghosts that get whole rows, and lets the build reach their neighbours. */
static void deepen(TypedList *list, TypedListArgs *a) {
    array_reset(&list->owned_neighbors, (size_t)a->grid.all);
    a->lengths = array_overwrite(&list->owned_neighbors, list->side);
    a->first_atom = a->grid.owned;
    count_typed_row_launch(list->side, a->grid.all - a->grid.owned, a, kernel_mailbox(list->side));
    a->owned_neighbors = a->lengths;
    a->depth *= 2;
}

/* On the host, atoms and ghosts are launched apart, so that threads get equal shares of the longer
 * rows. */
bool typed_list_build(TypedList *list, Grid *grid) {
    Side side = list->side;
    TypedListArgs a = describe_build(list, grid);
    int rows = list->depth == ROWS_OF_OWNED ? a.grid.owned : a.grid.all;
    int launches = side == HOST ? ATOM_KINDS : 1;
    const int first[ATOM_KINDS + 1] = {0, side == HOST ? a.grid.owned : rows, rows};
    if (list->depth == PAIRS_OF_NEIGHBORS)
        deepen(list, &a);

    array_reset(&list->first, (size_t)rows + 1);
    a.lengths = array_overwrite(&list->first, side);
    for (int k = 0; k < launches; k++) {
        a.first_atom = first[k];
        count_typed_row_launch(side, first[k + 1] - first[k], &a, kernel_mailbox(side) + k);
    }
    double entries[ATOM_KINDS] = {0};
    kernel_collect(side, entries, launches);
    if (entries[OWNED] + entries[GHOSTS] > MOST_ENTRIES)
        return FAIL("a rank would list more than %d neighbours; use more ranks", MOST_ENTRIES);

    scan_counts(side, &list->first);
    array_reset(&list->neighbors, (size_t)(entries[OWNED] + entries[GHOSTS]));
    a.first = array_read(&list->first, side);
    a.neighbors = array_overwrite(&list->neighbors, side);
    for (int k = 0; k < launches; k++) {
        a.first_atom = first[k];
        fill_typed_row_launch(side, first[k + 1] - first[k], &a);
    }
    return true;
}
