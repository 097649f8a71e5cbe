/* `fix reaxff/bonds`: each atom's bonds, in the layout of van Duin's connection table. Atoms and
 * their partners go by id. As in LAMMPS, the group is ignored. */
#include "io/report.h"

#include "base/memory.h"
#include "io/links.h"

#include <inttypes.h>

typedef struct {
    Report base;
    int64_t interval;
} BondsReport;

enum { ID, TYPE, CHARGE, TOTAL_ORDER, LONE_PAIRS };

static bool snapshot_atoms(Snapshot *snapshot, Simulation *simulation, const BondTable *table) {
    Array sums = ARRAY_OF(double[2], "bond sums");
    array_reset(&sums, (size_t)table->atom_count);
    double(*row)[2] = array_overwrite(&sums, HOST);
    for (int i = 0; i < table->atom_count; i++) {
        row[i][0] = table->total_order[i];
        row[i][1] = table->lone_pairs[i];
    }
    Selection selection = selection_of(GROUP_ALL, (const char *[]){"id", "type", "q", NULL});
    selection_add(&selection, atom_property_of_array("abo", &sums, 0));
    selection_add(&selection, atom_property_of_array("nlp", &sums, 1));
    bool taken = snapshot_take(snapshot, simulation, &selection);
    selection_release(&selection);
    array_release(&sums);
    return taken;
}

static Links gather_links(Simulation *simulation, const BondTable *table) {
    const int64_t *id = array_read(&simulation->system.atoms.id, HOST);
    Links links = {memory_zeroed((size_t)table->first[table->atom_count], sizeof(Link)), 0};
    for (int i = 0; i < table->atom_count; i++)
        for (int b = table->first[i]; b < table->first[i + 1]; b++)
            links.at[links.count++] =
                (Link){id[i], table->partners[b].id, table->partners[b].order};
    links_gather(&links, simulation->comm);
    return links;
}

/* How many links, from `first` on, are of the atom with this id. */
static int count_links(const Links *links, int first, int64_t id) {
    int end = first;
    while (end < links->count && links->at[end].id == id)
        end++;
    return end - first;
}

static void write_atom(FILE *stream, const double *atom, const Link *links, int count) {
    fprintf(stream, " %.0f %.0f %d", atom[ID], atom[TYPE], count);
    for (int b = 0; b < count; b++)
        fprintf(stream, " %" PRId64, links[b].partner);
    fputs(" 0", stream); /* the molecule, which no atom style of duomd has */
    for (int b = 0; b < count; b++)
        fprintf(stream, "%14.3f", links[b].order);
    fprintf(stream, "%14.3f%14.3f%14.3f\n", atom[TOTAL_ORDER], atom[LONE_PAIRS], atom[CHARGE]);
}

static void write_frame(FILE *stream, const Snapshot *snapshot, const Links *links,
                        double least_order) {
    int most = 0;
    for (int first = 0; first < links->count; first++)
        most = int_max(most, count_links(links, first, links->at[first].id));
    fprintf(stream,
            "# Timestep %" PRId64 "\n#\n# Number of particles %d\n#\n"
            "# Max number of bonds per atom %d with coarse bond order cutoff %5.3f\n"
            "# Particle connection table and bond orders\n"
            "# id type nb id_1...id_nb mol bo_1...bo_nb abo nlp q\n",
            snapshot->step, snapshot->atom_count, most, least_order);
    for (int place = 0, first = 0; place < snapshot->atom_count; place++) {
        const double *atom = snapshot_atom(snapshot, place);
        int count = count_links(links, first, (int64_t)atom[ID]);
        write_atom(stream, atom, links->at + first, count);
        first += count;
    }
    fputs("# \n", stream);
}

static bool record(Report *report, Simulation *simulation, const ReaxModel *model) {
    double least_order = model->control.reported_least_order;
    TRY(report_file_open_frame(&report->file, simulation));
    BondTable table = report_bond_table(simulation, least_order);
    Links links = gather_links(simulation, &table);
    Snapshot snapshot;
    bool taken = snapshot_atoms(&snapshot, simulation, &table);
    if (taken && report->file.text.stream)
        write_frame(report->file.text.stream, &snapshot, &links, least_order);
    snapshot_release(&snapshot);
    free(links.at);
    bond_table_release(&table);
    return taken && report_file_finish_frame(&report->file, simulation->comm);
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
