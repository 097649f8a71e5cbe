#include "io/report.h"

#include "base/memory.h"
#include "pair/reaxff/style.h"

#include <string.h>

static const struct {
    const char *name;
    ReportConstructor *construct;
} styles[] = {{"reaxff/bonds", report_bonds_new},
              {"reaxff/species", report_species_new},
              {"reax/c/bonds", report_bonds_new},
              {"reax/c/species", report_species_new}};

bool report_has_style(const char *name) {
    static const char family[] = "reax";
    return strncmp(name, family, strlen(family)) == 0;
}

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

bool report_new(const char *id, GroupMask group, Words *words, Simulation *simulation, Fix **fix) {
    int style = 0;
    Report *report = NULL;
    TRY(WORDS_ROW(words, "fix style", styles, &style));
    if (!styles[style].construct(words, simulation, &report) || !words_end(words)) {
        fix_free(&report->fix);
        return FAIL_AT("fix %s", styles[style].name);
    }
    report->observer = (Observer){begin, is_due, observe, .needs = TALLY_FORCES};
    report->recorded_step = -1;
    *fix = &report->fix;
    (*fix)->observer = &report->observer;
    fix_identify(*fix, id, group, styles[style].name);
    return true;
}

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
