/* `fix reaxff/species`: how many molecules there are of each formula, by bond orders that are
 * averaged over the last samples before each frame. */
#include "io/report.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/census.h"

#include <inttypes.h>

static const double DEFAULT_LEAST_ORDER = 0.3;

typedef struct {
    Report base;
    const Comm *comm;
    int64_t sample_interval, samples_per_frame, frame_interval, position_interval;
    int type_count;
    double least_orders[MOST_REAX_TYPES * MOST_REAX_TYPES];
    char *elements[MOST_REAX_TYPES]; /* NULL for those of `pair_coeff` */
    ReportFile positions;
    LinkSums sums;
    int64_t sample_count, next_sample; /* how many are in the sums, and the step that goes on */
} SpeciesReport;

static int64_t steps_to_frame(const SpeciesReport *self, int64_t step) {
    return (self->frame_interval - step % self->frame_interval) % self->frame_interval;
}

static bool wants_step(const Report *report, int64_t step) {
    const SpeciesReport *self = (const SpeciesReport *)report;
    int64_t wait = steps_to_frame(self, step);
    return wait % self->sample_interval == 0 &&
           wait / self->sample_interval < self->samples_per_frame;
}

/* In a small box an atom can be bonded to several images of another. Only the strongest counts. */
static bool is_strongest(const BondTable *table, int atom, int bond) {
    const BondPartner *own = &table->partners[bond];
    for (int b = table->first[atom]; b < table->first[atom + 1]; b++) {
        const BondPartner *other = &table->partners[b];
        if (other->id == own->id &&
            (other->order > own->order || (other->order == own->order && b < bond)))
            return false;
    }
    return true;
}

static void sample(SpeciesReport *self, Simulation *simulation) {
    if (simulation->clock.step != self->next_sample) {
        link_sums_clear(&self->sums);
        self->sample_count = 0;
    }
    BondTable table = report_bond_table(simulation, 0);
    const int64_t *id = array_read(&simulation->system.atoms.id, HOST);
    double weight = 1 / (double)self->samples_per_frame;
    for (int i = 0; i < table.atom_count; i++)
        for (int b = table.first[i]; b < table.first[i + 1]; b++) {
            const BondPartner *partner = &table.partners[b];
            if (id[i] < partner->id && is_strongest(&table, i, b))
                link_sums_add(&self->sums, (Link){id[i], partner->id, weight * partner->order});
        }
    bond_table_release(&table);
    self->sample_count++;
    self->next_sample = simulation->clock.step + self->sample_interval;
}

static bool write_counts(ReportFile *file, const Simulation *simulation, const Census *census) {
    TRY(report_file_open_frame(file, simulation));
    FILE *stream = file->text.stream;
    if (stream) {
        fputs("#  Timestep    No_Moles    No_Specs", stream);
        for (int s = 0; s < census->species_count; s++)
            fprintf(stream, " %11s", census->species[s].formula);
        fprintf(stream, "\n%11" PRId64 " %11" PRId64 " %11d", simulation->clock.step,
                census->molecule_count, census->species_count);
        for (int s = 0; s < census->species_count; s++)
            fprintf(stream, " %11" PRId64, census->species[s].count);
        fputc('\n', stream);
    }
    return report_file_finish_frame(file, simulation->comm);
}

static void write_molecule(const CensusMolecule *molecule, void *stream) {
    fprintf(stream, "%" PRId64 "\t%" PRId64 "\t%s\t%.8f \t%.8f \t%.8f \t%.8f\n", molecule->number,
            molecule->atom_count, molecule->formula, molecule->charge, molecule->centre.x,
            molecule->centre.y, molecule->centre.z);
}

static bool write_positions(ReportFile *file, Simulation *simulation, Census *census) {
    TRY(report_file_open_frame(file, simulation));
    FILE *stream = file->text.stream;
    const Box *box = system_box(&simulation->system, HOST);
    if (stream) {
        fprintf(stream, "Timestep %" PRId64 " NMole %" PRId64 "  NSpec %d", simulation->clock.step,
                census->molecule_count, census->species_count);
        fprintf(stream, "  xlo %f  xhi %f  ylo %f  yhi %f  zlo %f  zhi %f", box->lo.x, box->hi.x,
                box->lo.y, box->hi.y, box->lo.z, box->hi.z);
        fputs("\nID\tAtom_Count\tType\tTot_q\t\tCoM_x\t\tCoM_y\t\tCoM_z\n", stream);
    }
    census_visit(census, write_molecule, stream);
    if (stream)
        fputs("#\n", stream);
    return report_file_finish_frame(file, simulation->comm);
}

static bool write_census(SpeciesReport *self, Simulation *simulation, const ReaxModel *model) {
    const char *elements[MOST_REAX_TYPES] = {NULL};
    for (int t = 0; t < self->type_count; t++)
        elements[t] = self->elements[t] ? self->elements[t] : model->types[t].name;
    Links links = link_sums_collect(&self->sums, &simulation->system.atoms, simulation->comm);
    CensusRules rules = {self->base.fix.group, self->type_count, elements, self->least_orders};
    Census census = census_take(simulation, &links, rules);
    free(links.at);
    bool has_positions =
        self->positions.name && simulation->clock.step % self->position_interval == 0;
    bool written = write_counts(&self->base.file, simulation, &census) &&
                   (!has_positions || write_positions(&self->positions, simulation, &census));
    census_release(&census);
    return written;
}

/* A frame whose first samples came before the fix did is left out. */
static bool record(Report *report, Simulation *simulation, const ReaxModel *model) {
    SpeciesReport *self = (SpeciesReport *)report;
    sample(self, simulation);
    if (steps_to_frame(self, simulation->clock.step) > 0)
        return true;
    self->next_sample = -1;
    return self->sample_count < self->samples_per_frame || write_census(self, simulation, model);
}

static bool read_cutoff(Words *words, void *report) {
    SpeciesReport *self = report;
    int64_t first_i = 0, last_i = 0, first_j = 0, last_j = 0, types = self->type_count;
    double cutoff = 0;
    TRY(words_range(words, "the first atom type", types, &first_i, &last_i));
    TRY(words_range(words, "the second atom type", types, &first_j, &last_j));
    TRY(words_non_negative(words, "the bond order cutoff", &cutoff));
    for (int64_t i = first_i - 1; i < last_i; i++)
        for (int64_t j = first_j - 1; j < last_j; j++)
            self->least_orders[i * types + j] = self->least_orders[j * types + i] = cutoff;
    return true;
}

static bool read_elements(Words *words, void *report) {
    SpeciesReport *self = report;
    for (int t = 0; t < self->type_count; t++) {
        const char *name = NULL;
        TRY(words_text(words, "an element for each atom type", &name));
        free(self->elements[t]);
        self->elements[t] = memory_text(name);
    }
    return true;
}

static bool read_position(Words *words, void *report) {
    SpeciesReport *self = report;
    TRY(words_int64(words, "the interval of positions", 1, INT64_MAX, &self->position_interval));
    if (self->position_interval % self->frame_interval != 0)
        return FAIL("the interval of positions must be a multiple of Nfreq");
    return report_file_read_name(&self->positions, words, self->comm);
}

static bool read_intervals(SpeciesReport *self, Words *words) {
    TRY(words_int64(words, "Nevery", 1, INT32_MAX, &self->sample_interval));
    TRY(words_int64(words, "Nrepeat", 1, INT32_MAX, &self->samples_per_frame));
    TRY(words_int64(words, "Nfreq", 1, INT32_MAX, &self->frame_interval));
    if (self->frame_interval % self->sample_interval != 0)
        return FAIL("Nfreq must be a multiple of Nevery");
    return self->samples_per_frame * self->sample_interval <= self->frame_interval ||
           FAIL("Nevery times Nrepeat must not exceed Nfreq");
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    SpeciesReport *self = (SpeciesReport *)fix;
    report_carry(fix, step, carrier);
    text_file_carry(&self->positions.text, carrier);
    CARRY(carrier, self->sample_count);
    CARRY(carrier, self->next_sample);
    link_sums_carry(&self->sums, &step->system->atoms, carrier);
}

static void destroy(Fix *fix) {
    SpeciesReport *self = (SpeciesReport *)fix;
    for (int t = 0; t < MOST_REAX_TYPES; t++)
        free(self->elements[t]);
    link_sums_release(&self->sums);
    report_file_release(&self->positions);
    report_file_release(&self->base.file);
    free(self);
}

bool report_species_new(Words *words, Simulation *simulation, Report **report) {
    static const FixMethods methods = {.carry = carry, .destroy = destroy};
    static const Field keywords[] = {{"cutoff", FIELD_CUSTOM, .parse = read_cutoff},
                                     {"element", FIELD_CUSTOM, .parse = read_elements},
                                     {"position", FIELD_CUSTOM, .parse = read_position}};
    SpeciesReport *self = NEW(SpeciesReport);
    self->base = (Report){.fix = {.methods = &methods}, .wants_step = wants_step, .record = record};
    self->comm = simulation->comm;
    self->type_count = simulation->system.atoms.type_count;
    *report = &self->base;
    if (self->type_count > MOST_REAX_TYPES)
        return FAIL("%d atom types exceed ReaxFF's limit of %d", self->type_count, MOST_REAX_TYPES);
    for (int k = 0; k < COUNT_OF(self->least_orders); k++)
        self->least_orders[k] = DEFAULT_LEAST_ORDER;
    return read_intervals(self, words) &&
           report_file_read_name(&self->base.file, words, self->comm) &&
           fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), self);
}
