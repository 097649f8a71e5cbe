/* Reports: fixes that change nothing, and write a file as the run goes. */
#pragma once

#include "io/text_file.h"
#include "pair/reaxff/bond_table.h"
#include "pair/reaxff/model.h"

extern const FixStyle report_fixes[];

/* The rest is for the reports' own files. */

/* A file that rank 0 writes. With a `*` in the name, each frame has its own. */
typedef struct {
    char *name; /* owned; NULL if the file is not wanted */
    TextFile text;
} ReportFile;

/* The three that can fail are collective. Between opening and finishing a frame, text.stream is
 * open on rank 0. */
bool report_file_read_name(ReportFile *file, Words *words, const Comm *comm);
bool report_file_open_frame(ReportFile *file, const Simulation *simulation);
bool report_file_finish_frame(ReportFile *file, const Comm *comm);
void report_file_release(ReportFile *file);

typedef struct Report Report;

/* A style's own struct begins with this one. */
struct Report {
    Fix fix;
    Observer observer;
    bool (*wants_step)(const Report *report, int64_t step);
    /* Called once for a step that is wanted, also if one run ends and another starts on it. */
    bool (*record)(Report *report, Simulation *simulation, const ReaxModel *model);
    int64_t recorded_step; /* -1 before the first */
    ReportFile file;
};

/* Takes the words after the style's name. *report is the caller's to free even after a failure. */
typedef bool ReportConstructor(Words *words, Simulation *simulation, Report **report);
ReportConstructor report_bonds_new, report_species_new;

/* The `carry` method for what all reports have. */
void report_carry(Fix *fix, const FixStep *step, Carrier *carrier);

/* This rank's ReaxFF bonds of an order above `least_order`, during a run. */
BondTable report_bond_table(Simulation *simulation, double least_order);
