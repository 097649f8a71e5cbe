#include "cli/compare_table.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char absent[] = "-";
static const double MILLISECOND = 1e-3, KILOBYTE = 1e3, MEGABYTE = 1e6;

/* Goes along a row, and makes the columns as it passes them. */
typedef struct {
    TableColumn *next;
    int row;
} Cursor;

static char *next_cell(Cursor *cursor, const char *heading, const char *unit) {
    TableColumn *column = cursor->next++;
    snprintf(column->heading, CELL_SIZE, "%s", heading);
    snprintf(column->unit, CELL_SIZE, "%s", unit);
    return column->cells[cursor->row];
}

static void print_fixed(char *cell, double value, int decimals, const char *suffix) {
    if (isnan(value))
        snprintf(cell, CELL_SIZE, "%s", absent);
    else
        snprintf(cell, CELL_SIZE, "%.*f%s", decimals, value, suffix);
}

/* The decimals that show three digits of `value`. */
static int decimals_for(double value) {
    return value > 0 ? (int)fmax(0, 2 - floor(log10(value))) : 0;
}

static void print_bytes(char *cell, double bytes) {
    if (bytes >= MEGABYTE)
        print_fixed(cell, bytes / MEGABYTE, decimals_for(bytes / MEGABYTE), " MB");
    else if (bytes >= KILOBYTE)
        print_fixed(cell, bytes / KILOBYTE, decimals_for(bytes / KILOBYTE), " kB");
    else
        print_fixed(cell, bytes, 0, " B");
}

static void fill_speed(Cursor *cursor, const Comparison *comparison, const Contender *contender) {
    int decimals = decimals_for(comparison->best->seconds / MILLISECOND);
    double rate = contender_time_per_day(comparison, contender);
    print_fixed(next_cell(cursor, "step", "ms"), contender->seconds / MILLISECOND, decimals, "");
    print_fixed(next_cell(cursor, comparison_time_unit(comparison), "per day"), rate,
                decimals_for(rate), "");
    print_fixed(next_cell(cursor, "speed-up", "over cpu"), contender_speedup(comparison, contender),
                2, "x");
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        double seconds = contender->phase_seconds[phase];
        print_fixed(next_cell(cursor, phase_names[phase], "ms"),
                    seconds > 0 || phase == PHASE_OTHER ? seconds / MILLISECOND : NAN, decimals,
                    "");
    }
}

static void fill_row(Cursor cursor, const Comparison *comparison, const Contender *contender) {
    snprintf(next_cell(&cursor, "mode", ""), CELL_SIZE, "%s", contender->name);
    fill_speed(&cursor, comparison, contender);
    print_bytes(next_cell(&cursor, "copied", "per step"),
                comparison->device ? contender->bytes_copied : NAN);
    print_fixed(next_cell(&cursor, "kspace", "hidden"), 100 * contender->kspace_hidden, 0, "%");
    print_fixed(next_cell(&cursor, "Coulomb", "cutoff"), contender->coulomb_cutoff,
                decimals_for(contender->coulomb_cutoff), "");
    char *cell = next_cell(&cursor, "force", "diff.");
    if (isnan(contender->force_difference))
        snprintf(cell, CELL_SIZE, "%s", absent);
    else
        snprintf(cell, CELL_SIZE, "%.1e", contender->force_difference);
}

static bool applies(const TableColumn *column, int row_count) {
    for (int row = 0; row < row_count; row++)
        if (column->cells[row][0] && strcmp(column->cells[row], absent) != 0)
            return true;
    return false;
}

ComparisonTable *comparison_table(const Comparison *comparison) {
    ComparisonTable *table = NEW(ComparisonTable);
    for (int row = 0; row < comparison->contender_count; row++)
        fill_row((Cursor){table->columns, row}, comparison, &comparison->contenders[row]);
    for (int c = 0; c < MOST_TABLE_COLUMNS; c++)
        if (applies(&table->columns[c], comparison->contender_count))
            table->columns[table->column_count++] = table->columns[c];
    return table;
}

char *comparison_describe(const Comparison *comparison) {
    const Contender *first = &comparison->contenders[0];
    return memory_printf("%" PRId64 " atoms, %s precision, tuning %s; %d rank%s of %d thread%s; %s",
                         comparison->atoms, precision_names[first->placement.precision],
                         first->placement.tune ? "on" : "off", comparison->ranks,
                         comparison->ranks == 1 ? "" : "s", first->threads,
                         first->threads == 1 ? "" : "s",
                         comparison->device ? comparison->device : "no GPU");
}

char *comparison_verdict(const Comparison *comparison) {
    const Contender *best = comparison->best;
    double rate = contender_time_per_day(comparison, best);
    return memory_printf("Fastest in %s precision: %s, at %.*f %s/day. Run it with",
                         precision_names[best->placement.precision], best->name, decimals_for(rate),
                         rate, comparison_time_unit(comparison));
}

/* The two lines of the headings come before line 0. */
enum { HEADING_LINE = -2, UNIT_LINE };

static const char *text_at(const TableColumn *column, int line) {
    return line == HEADING_LINE ? column->heading
           : line == UNIT_LINE  ? column->unit
                                : column->cells[line];
}

static void print_line(const ComparisonTable *table, int row_count, int line, Log *log) {
    for (int c = 0; c < table->column_count; c++) {
        int width = 0;
        for (int other = HEADING_LINE; other < row_count; other++)
            width = int_max(width, (int)strlen(text_at(&table->columns[c], other)));
        log_printf(log, "%*s", c == 0 ? -width : width + 1, text_at(&table->columns[c], line));
    }
    log_printf(log, "\n");
}

void comparison_print(const Comparison *comparison, Log *log) {
    ComparisonTable *table = comparison_table(comparison);
    char *description = comparison_describe(comparison), *verdict = comparison_verdict(comparison);
    log_printf(log, "%s: %s\n\n", comparison->input, description);
    for (int line = HEADING_LINE; line < comparison->contender_count; line++)
        print_line(table, comparison->contender_count, line, log);
    log_printf(log, "\n");
    for (int n = 0; n < comparison->note_count; n++)
        log_printf(log, "%s\n", comparison->notes[n]);
    log_printf(log, "%s\n\n    %s\n", verdict, comparison->command);
    free(verdict);
    free(description);
    free(table);
}
