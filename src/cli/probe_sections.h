/* The results of a probe as words, tables and plots, which the screen and the page both show. */
#pragma once

#include "comm/probe.h"
#include "io/plot.h"

enum { MOST_SECTION_COLUMNS = 1 + 2 * MOST_PLOT_CURVES, MOST_SECTION_NOTES = 8 };

typedef struct {
    const char *title;
    char *notes[MOST_SECTION_NOTES]; /* sentences; the rest are NULL */
    char *missing;                   /* why the section, or a part of it, is empty; or NULL */
    Plot plots[2];                   /* over the same x values */
    int plot_count;
    /* A table, row by row, with the headings first. */
    char **cells;
    int columns, cell_count;
    bool is_text; /* and so is set left */
} Section;

enum { SECTION_RANKS, SECTION_MPI, SECTION_COPIES, SECTION_ROOFLINES, SECTION_COUNT };

/* The sections borrow from the probe. */
void probe_sections_make(Section sections[SECTION_COUNT], const Probe *probe);
void probe_sections_release(Section sections[SECTION_COUNT]);

extern const char probe_why_no_mpi[];
