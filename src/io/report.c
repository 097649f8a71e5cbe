#include "io/report.h"

#include "base/memory.h"
#include "measure/gauge.h"
#include "pair/reaxff/style.h"

#include <string.h>

static Report *report_of(Observer *observer) {
    return (Report *)((char *)observer - offsetof(Report, observer));
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    const Report *report = report_of(observer);
    int64_t step = simulation->clock.step;
    return step != report->recorded_step && report->wants_step(report, step);
}

static bool observe(Observer *observer, Simulation *simulation) {
    Report *report = report_of(observer);
    report->recorded_step = simulation->clock.step;
    return report->record(report, simulation, reax_model_of(simulation->pair)) ||
           FAIL_AT("fix %s", report->fix.id);
}

static bool begin(Observer *observer, Simulation *simulation) {
    if (!reax_model_of(simulation->pair))
        return FAIL("fix %s needs pair style reaxff", report_of(observer)->fix.style);
    return !is_due(observer, simulation) || observe(observer, simulation);
}

static bool construct(ReportConstructor *style, Words *words, const FixStep *step, Fix **fix) {
    Report *report = NULL;
    bool made = style(words, step->scope->gauge->simulation, &report);
    report->observer = (Observer){begin, is_due, observe, .needs = {0}};
    report->recorded_step = -1;
    *fix = &report->fix;
    (*fix)->observer = &report->observer;
    return made;
}

static bool bonds_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(report_bonds_new, words, step, fix);
}

static bool species_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(report_species_new, words, step, fix);
}

static const char species_usage[] = "EVERY REPEAT FREQUENCY FILE [cutoff TYPES TYPES ORDER]... "
                                    "[element NAME...] [position EVERY FILE]";

const FixStyle report_fixes[] = {
    {"reaxff/bonds", bonds_new, "EVERY FILE", "Writes each atom's bonds and their orders."},
    {"reaxff/species", species_new, species_usage, "Writes how many there are of each molecule."},
    {"reax/c/bonds", bonds_new, "EVERY FILE", "The old name of reaxff/bonds."},
    {"reax/c/species", species_new, species_usage, "The old name of reaxff/species."},
    {0}};

BondTable report_bond_table(Simulation *simulation, double least_order) {
    return reax_bond_table(simulation->terms.at[REAX_BONDED_TERM], least_order);
}

bool report_file_read_name(ReportFile *file, Words *words, const Comm *comm) {
    const char *name = NULL;
    TRY(words_text(words, "file name", &name));
    free(file->name);
    file->name = memory_text(name);
    return comm_agree(comm, comm->rank != 0 || text_file_check_name(name));
}

bool report_file_open_frame(ReportFile *file, const Simulation *simulation) {
    const Comm *comm = simulation->comm;
    return comm_agree(
        comm, comm->rank != 0 || file->text.stream ||
                  text_file_open(&file->text, file->name, simulation->clock.step, 0, false));
}

bool report_file_finish_frame(ReportFile *file, const Comm *comm) {
    return comm_agree(comm, strchr(file->name, '*') ? text_file_close(&file->text)
                                                    : text_file_check(&file->text, true));
}

void report_file_release(ReportFile *file) {
    text_file_release(&file->text);
    free(file->name);
}

void report_carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    CARRY(carrier, ((Report *)fix)->recorded_step);
    text_file_carry(&((Report *)fix)->file.text, carrier);
}
