/* `fix reaxff/bonds`: each atom's bonds, in the layout of van Duin's connection table. Atoms and
 * their partners go by id. As in LAMMPS, the group is ignored. */
#include "io/report.h"

#include "base/memory.h"
#include "io/snapshot.h"

#include <inttypes.h>

typedef struct {
    Report base;
    int64_t interval;
} BondsReport;

/* An atom's row ends with a partner's id and an order for each bond, and then with zeros. */
enum { ID, TYPE, CHARGE, TOTAL_ORDER, LONE_PAIRS, BOND_COUNT, FIRST_BOND };

static int compare_partners(const void *first, const void *second) {
    const BondPartner *a = first, *b = second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->order < b->order) - (a->order > b->order);
}

static int count_most_bonds(const BondTable *table, const Comm *comm) {
    int most = 0;
    for (int i = 0; i < table->atom_count; i++)
        most = int_max(most, table->first[i + 1] - table->first[i]);
    return (int)comm_max_int64(comm, most);
}

/* Leaves the columns before TOTAL_ORDER to the atoms' own properties. */
static Array tabulate(BondTable *table, int width) {
    Array rows = {.name = "bond report", .item_size = (size_t)width * sizeof(double)};
    array_reset(&rows, (size_t)table->atom_count);
    double *row = array_zero(&rows, HOST);
    for (int i = 0; i < table->atom_count; i++, row += width) {
        BondPartner *partners = table->partners + table->first[i];
        int count = table->first[i + 1] - table->first[i];
        qsort(partners, (size_t)count, sizeof *partners, compare_partners);
        row[TOTAL_ORDER] = table->total_order[i];
        row[LONE_PAIRS] = table->lone_pairs[i];
        row[BOND_COUNT] = count;
        for (int b = 0; b < count; b++) {
            row[FIRST_BOND + 2 * b] = (double)partners[b].id;
            row[FIRST_BOND + 2 * b + 1] = partners[b].order;
        }
    }
    return rows;
}

static void write_atom(FILE *stream, const double *atom) {
    int count = (int)atom[BOND_COUNT];
    fprintf(stream, " %.0f %.0f %d", atom[ID], atom[TYPE], count);
    for (int b = 0; b < count; b++)
        fprintf(stream, " %" PRId64, (int64_t)atom[FIRST_BOND + 2 * b]);
    fputs(" 0", stream); /* the molecule, which no atom style of duomd has */
    for (int b = 0; b < count; b++)
        fprintf(stream, "%14.3f", atom[FIRST_BOND + 2 * b + 1]);
    fprintf(stream, "%14.3f%14.3f%14.3f\n", atom[TOTAL_ORDER], atom[LONE_PAIRS], atom[CHARGE]);
}

typedef struct {
    FILE *stream;
    int most_bonds;
    double least_order;
} BondsFrame;

static void write_part(const Snapshot *part, void *context) {
    const BondsFrame *frame = context;
    if (part->first_atom == 0)
        fprintf(frame->stream,
                "# Timestep %" PRId64 "\n#\n# Number of particles %" PRId64 "\n#\n"
                "# Max number of bonds per atom %d with coarse bond order cutoff %5.3f\n"
                "# Particle connection table and bond orders\n"
                "# id type nb id_1...id_nb mol bo_1...bo_nb abo nlp q\n",
                part->step, part->atom_total, frame->most_bonds, frame->least_order);
    for (int place = 0; place < part->atom_count; place++)
        write_atom(frame->stream, snapshot_atom(part, place));
    if (snapshot_is_last_part(part))
        fputs("# \n", frame->stream);
}

static bool record(Report *report, Simulation *simulation, const ReaxModel *model) {
    double least_order = model->control.reported_least_order;
    TRY(report_file_open_frame(&report->file, simulation));
    BondTable table = report_bond_table(simulation, least_order);
    BondsFrame frame = {report->file.text.stream, count_most_bonds(&table, simulation->comm),
                        least_order};
    int width = FIRST_BOND + 2 * frame.most_bonds;
    Array rows = tabulate(&table, width);
    bond_table_release(&table);
    Selection selection = selection_of(GROUP_ALL, (const char *[]){"id", "type", "q", NULL});
    while (selection.count < width)
        selection_add(&selection, atom_property_of_array(rows.name, &rows, selection.count));
    snapshot_visit(simulation, &selection, write_part, &frame);
    selection_release(&selection);
    array_release(&rows);
    return report_file_finish_frame(&report->file, simulation->comm);
}

/* As in LAMMPS, the first frame is written at once, whatever the step. */
static bool wants_step(const Report *report, int64_t step) {
    return report->recorded_step < 0 || step % ((const BondsReport *)report)->interval == 0;
}

static void destroy(Fix *fix) {
    report_file_release(&((Report *)fix)->file);
    free(fix);
}

bool report_bonds_new(Words *words, Simulation *simulation, Report **report) {
    static const FixMethods methods = {.carry = report_carry, .destroy = destroy};
    BondsReport *self = NEW(BondsReport);
    self->base = (Report){.fix = {.methods = &methods}, .wants_step = wants_step, .record = record};
    *report = &self->base;
    return words_int64(words, "the interval", 1, INT64_MAX, &self->interval) &&
           report_file_read_name(&self->base.file, words, simulation->comm);
}
