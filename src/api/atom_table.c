#include "api/atom_table.h"

#include "base/memory.h"
#include "comm/ordering.h"
#include "measure/reference.h"
#include "script/editing.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static bool check_size(const System *system, int column_count, size_t count) {
    int64_t needed = system->atoms.total * column_count;
    if (!system->has_box)
        return FAIL("there are no atoms before create_box or read_data");
    if (column_count == 0)
        return FAIL("no column is named");
    if (needed > INT_MAX)
        return FAIL("a table holds at most %d values; take fewer columns at a time", INT_MAX);
    return count == (size_t)needed ||
           FAIL("%" PRId64 " atoms in %d columns make %" PRId64 " values, not %zu",
                system->atoms.total, column_count, needed, count);
}

/* Where the row of each of this rank's atoms starts. The caller frees them. */
static size_t *find_rows(Simulation *simulation, int column_count) {
    Atoms *atoms = &simulation->system.atoms;
    const int64_t *id = array_read(&atoms->id, HOST);
    int64_t *places = ordering_places(simulation->comm, sort_keys_of_ids(id, atoms->count));
    size_t *rows = memory_zeroed((size_t)atoms->count, sizeof *rows);
    for (int i = 0; i < atoms->count; i++)
        rows[i] = (size_t)places[i] * (size_t)column_count;
    free(places);
    return rows;
}

static bool fill_column(Script *script, const char *name, const size_t *rows, double *column) {
    Simulation *simulation = &script->simulation;
    Array storage = ARRAY_OF(double, "gathered column");
    AtomProperty property;
    bool ok = reference_per_atom(&script->gauge, name, GROUP_ALL, &storage, &property);
    if (ok) {
        AtomReader from =
            atom_property_reader(&property, &simulation->system, simulation->comm->rank, HOST);
        for (int i = 0; i < simulation->system.atoms.count; i++)
            column[rows[i]] = atom_read(&from, i);
    }
    array_release(&storage);
    return ok;
}

bool atom_table_gather(Script *script, Words columns, double *values, size_t count) {
    Simulation *simulation = &script->simulation;
    TRY(check_size(&simulation->system, columns.count, count));
    size_t *rows = find_rows(simulation, columns.count);
    for (size_t k = 0; k < count; k++)
        values[k] = 0;
    bool ok = true;
    for (int c = 0; ok && c < columns.count; c++)
        ok = fill_column(script, columns.word[c], rows, values + c);
    comm_sum(simulation->comm, values, (int)count);
    free(rows);
    return ok;
}

bool atom_table_scatter(Script *script, Words columns, const double *values, size_t count) {
    Simulation *simulation = &script->simulation;
    TRY(check_size(&simulation->system, columns.count, count));
    size_t *rows = find_rows(simulation, columns.count);
    bool ok = script_set_columns(script, columns, values, rows);
    free(rows);
    return ok;
}
