#include "bonded/list.h"

#include "accel/sort.h"
#include "base/memory.h"
#include "bonded/list_kernels.h"

#include <limits.h>

void term_list_init(TermList *list) {
    *list = (TermList){.terms = ARRAY_OF(ListedTerm, "bonded terms"),
                       .bond_ids = ARRAY_OF(BondIds, "bond ids"),
                       .atom_starts = ARRAY_OF(int, "bonded atom starts"),
                       .atom_slots = ARRAY_OF(int, "bonded atom slots"),
                       .term_starts = ARRAY_OF(int, "bonded term starts"),
                       .slot_atoms = ARRAY_OF(uint32_t, "bonded slot atoms"),
                       .scratch = ARRAY_OF(uint32_t, "bonded slot atoms")};
}

void term_list_release(TermList *list) {
    Array *arrays[] = {&list->terms,       &list->bond_ids,   &list->atom_starts, &list->atom_slots,
                       &list->term_starts, &list->slot_atoms, &list->scratch};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_release(arrays[k]);
}

static bool lay_out(ListLayout *layout, const double *counts) {
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        double slots = layout->first_slot[kind] + counts[kind] * term_atom_count(kind);
        if (slots >= INT_MAX)
            return FAIL("a rank has too many bonded terms; use more ranks");
        layout->first_slot[kind + 1] = (int)slots;
        layout->first_term[kind + 1] = layout->first_term[kind] + (int)counts[kind];
    }
    return true;
}

static void fill(TermList *list, Locator *locator, ListTermsArgs *arguments) {
    Side side = locator->side;
    scan_counts(side, &list->term_starts);
    array_reset(&list->terms, (size_t)list->layout.first_term[TERM_KINDS]);
    array_reset(&list->slot_atoms, (size_t)list->layout.first_slot[TERM_KINDS]);
    if (list->keeps_bond_ids) {
        array_reset(&list->bond_ids, (size_t)listed_count(&list->layout, BONDS));
        arguments->bond_ids = array_overwrite(&list->bond_ids, side);
    }
    arguments->locator = locator_view(locator);
    arguments->layout = list->layout;
    arguments->terms = array_overwrite(&list->terms, side);
    arguments->slot_atoms = array_overwrite(&list->slot_atoms, side);
    list_terms_launch(side, arguments->atom_count, arguments);
}

static void group_slots_by_atom(TermList *list, Side side, int atom_count) {
    sort_keys(side, &list->slot_atoms, (uint32_t)atom_count, &list->atom_slots, &list->scratch);
    array_reset(&list->atom_starts, (size_t)atom_count + 1);
    find_bucket_starts(side, &list->slot_atoms, 0, atom_count, 0,
                       array_overwrite(&list->atom_starts, side));
}

bool term_list_build(TermList *list, Locator *locator) {
    Side side = locator->side;
    Atoms *atoms = &locator->system->atoms;
    ListTermsArgs arguments = {.topology = topology_view(locator->system, side),
                               .ties = list->ties ? array_read(list->ties, side) : NULL,
                               .atom_count = atoms->count};
    size_t kinds = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (list->rows[kind]) {
            arguments.rows[kind] = array_read(list->rows[kind], side);
            kinds++;
        }
    array_reset(&list->term_starts, kinds * (size_t)atoms->count + 1);
    arguments.starts = array_overwrite(&list->term_starts, side);
    double counts[TERM_KINDS];
    count_terms_launch(side, atoms->count, &arguments, kernel_mailbox(side));
    kernel_collect(side, counts, TERM_KINDS);
    TRY(lay_out(&list->layout, counts));
    if (list->layout.first_term[TERM_KINDS] > 0) {
        fill(list, locator, &arguments);
        group_slots_by_atom(list, side, (int)atoms->force.count);
    }
    return true;
}
