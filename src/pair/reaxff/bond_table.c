#include "pair/reaxff/bond_table.h"

#include "base/memory.h"
#include "pair/reaxff/bonded/storage.h"

BondTable reax_bond_table(ForceTerm *bonded, double least_order) {
    NetworkStorage *storage = reax_bonded_storage(bonded);
    const int *first_end = array_read(&storage->first_end, HOST);
    const BondEnd *ends = array_read(&storage->ends, HOST);
    const BondOrder *orders = array_read(&storage->orders, HOST);
    const Valence *valences = array_read(&storage->valences, HOST);
    const int64_t *id = array_read(&storage->atoms->id, HOST);
    size_t atoms = (size_t)storage->atoms->count;
    BondTable table = {.atom_count = storage->atoms->count,
                       .first = memory_zeroed(atoms + 1, sizeof(int)),
                       .partners = memory_zeroed((size_t)first_end[atoms], sizeof(BondPartner)),
                       .total_order = memory_zeroed(atoms, sizeof(double)),
                       .lone_pairs = memory_zeroed(atoms, sizeof(double))};
    for (int i = 0, listed = 0; i < table.atom_count; i++) {
        for (int end = first_end[i]; end < first_end[i + 1]; end++) {
            int j = ends[end].partner;
            double order = orders[ends[end].bond].order.whole;
            if (order > least_order)
                table.partners[listed++] = (BondPartner){id[j], j, order};
        }
        table.first[i + 1] = listed;
        table.total_order[i] = valences[i].total;
        table.lone_pairs[i] = valences[i].lone_pairs.value;
    }
    return table;
}

void bond_table_release(BondTable *table) {
    free(table->first);
    free(table->partners);
    free(table->total_order);
    free(table->lone_pairs);
    *table = (BondTable){0};
}
