/* A frame is drawn part by part, so each row must bring along the far end of its bond. */
#include "io/dump/image.h"

#include "base/memory.h"
#include "comm/roster.h"

#include <string.h>

/* What a bond needs of its far end. */
typedef struct {
    vec3 position;
    double diameter;
    bool is_in_frame;
} BondEnd;

static Slice bonds_of(const double *atom, Topology *topology) {
    const Pattern *patterns = array_read(&topology->patterns, HOST);
    return patterns[(int)atom[IMAGE_PATTERN]].partners;
}

/* The share's atoms, and as guests their other partners. *most_rows is enough for all bonds. */
static Roster enrol(const Snapshot *own, Topology *topology, const Comm *comm, size_t *most_rows) {
    const Partner *partners = array_read(&topology->partners, HOST);
    int64_t *id = memory_resize(NULL, (size_t)own->atom_count, sizeof *id);
    for (int i = 0; i < own->atom_count; i++)
        id[i] = (int64_t)snapshot_atom(own, i)[IMAGE_ID];
    Roster roster = roster_of(comm, id, own->atom_count);
    for (int i = 0; i < own->atom_count; i++) {
        Slice bonds = bonds_of(snapshot_atom(own, i), topology);
        *most_rows += (size_t)int_max(bonds.count, 1);
        for (int k = bonds.first; k < bonds.first + bonds.count; k++)
            id_table_enter(&roster.atoms, id[i] + partners[k].offset);
    }
    free(id);
    roster_find_guests(&roster);
    return roster;
}

static BondEnd *fetch_ends(const Snapshot *own, const Roster *roster) {
    BondEnd *mine = memory_zeroed((size_t)own->atom_count, sizeof *mine);
    for (int i = 0; i < own->atom_count; i++) {
        const double *atom = snapshot_atom(own, i);
        mine[i] = (BondEnd){image_point(atom + IMAGE_X), atom[IMAGE_DIAMETER], true};
    }
    BondEnd *ends = roster_fetch(roster, mine, sizeof *mine);
    free(mine);
    return ends;
}

static void fill_row(double *row, const double *atom, int bond_type, const BondEnd *end) {
    memcpy(row, atom, IMAGE_BOND_TYPE * sizeof *row);
    row[IMAGE_BOND_TYPE] = bond_type;
    memcpy(row + IMAGE_PARTNER_X, &end->position, sizeof end->position);
    row[IMAGE_PARTNER_DIAMETER] = end->diameter;
}

void image_list_bonds(Snapshot *own, Topology *topology, const Comm *comm) {
    const Partner *partners = array_read(&topology->partners, HOST);
    size_t most_rows = 0, count = 0;
    Roster roster = enrol(own, topology, comm, &most_rows);
    BondEnd *ends = fetch_ends(own, &roster);
    double(*rows)[IMAGE_BOND_COLUMNS] = memory_resize(NULL, most_rows, sizeof *rows);
    for (int i = 0; i < own->atom_count; i++) {
        const double *atom = snapshot_atom(own, i);
        Slice bonds = bonds_of(atom, topology);
        size_t first = count;
        for (int k = bonds.first; k < bonds.first + bonds.count; k++) {
            int j = id_table_find(&roster.atoms, roster.atoms.id[i] + partners[k].offset);
            if (ends[j].is_in_frame)
                fill_row(rows[count++], atom, partners[k].type, &ends[j]);
        }
        if (count == first)
            fill_row(rows[count++], atom, NO_BOND, &ends[i]);
    }
    snapshot_replace_rows(own, *rows, (int)count, IMAGE_BOND_COLUMNS);
    free(ends);
    roster_release(&roster);
}
