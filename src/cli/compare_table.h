/* The words and figures of a comparison, as both the terminal and the page show them. */
#pragma once

#include "cli/compare_result.h"

enum { MOST_TABLE_COLUMNS = 9 + PHASE_COUNT, CELL_SIZE = CONTENDER_NAME_SIZE };

typedef struct {
    char heading[CELL_SIZE], unit[CELL_SIZE];
    char cells[MOST_CONTENDERS][CELL_SIZE];
} TableColumn;

/* A column that applies to no contender is left out. */
typedef struct {
    TableColumn columns[MOST_TABLE_COLUMNS];
    int column_count;
} ComparisonTable;

/* The caller frees what these return. */
ComparisonTable *comparison_table(const Comparison *comparison);
/* The system and the machine, in a line. */
char *comparison_describe(const Comparison *comparison);
/* The sentence that leads to the command line. */
char *comparison_verdict(const Comparison *comparison);
