#include "pair/table_file.h"

#include "base/fields.h"
#include "base/memory.h"
#include "pair/potential_file.h"

enum { MOST_TABLE_ROWS = 10000000 };

/* The line after a section's keyword. A range that is not given ends at 0. */
typedef struct {
    int count;
    double even_in_r[2], even_in_square[2], force_slope[2];
} Parameters;

static bool read_parameters(PotentialFile *file, Parameters *parameters) {
    static const Field keywords[] = {
        {"N", FIELD_NATURAL, AT(Parameters, count)},
        {"R", FIELD_NON_NEGATIVE, AT(Parameters, even_in_r), .repeat = 2},
        {"RSQ", FIELD_NON_NEGATIVE, AT(Parameters, even_in_square), .repeat = 2},
        {"FPRIME", FIELD_NUMBER, AT(Parameters, force_slope), .repeat = 2},
    };
    *parameters = (Parameters){.force_slope = {NAN, NAN}};
    potential_file_next_row(file);
    TRY(fields_read_keywords(&file->words, "table parameter", keywords, COUNT_OF(keywords),
                             parameters));
    if (parameters->count < 2 || parameters->count > MOST_TABLE_ROWS)
        return FAIL("a table needs 'N COUNT' after its keyword, with 2 to %d rows",
                    MOST_TABLE_ROWS);
    return true;
}

static bool next_row(PotentialFile *file, int row, int count) {
    return potential_file_next_row(file) ||
           FAIL("the file ends after %d of the table's %d rows", row, count);
}

static bool find_section(PotentialFile *file, const char *keyword, Parameters *parameters) {
    while (potential_file_next_row(file)) {
        bool found = words_accept(&file->words, keyword);
        TRY(read_parameters(file, parameters));
        if (found)
            return true;
        for (int row = 0; row < parameters->count; row++)
            TRY(next_row(file, row, parameters->count));
    }
    return FAIL("the file ends without a table named '%s'", keyword);
}

/* A range among the parameters overrides the distance in the row. */
static double distance_of_row(const Parameters *parameters, int row, double listed) {
    const double *r = parameters->even_in_r, *s = parameters->even_in_square;
    double part = (double)row / (parameters->count - 1);
    if (r[1] > 0)
        return r[0] * (1 - part) + r[1] * part;
    return s[1] > 0 ? sqrt(s[0] * s[0] * (1 - part) + s[1] * s[1] * part) : listed;
}

static bool read_row(Words *words, const Parameters *parameters, int row, TableSection *section) {
    double index = 0, listed = 0;
    TRY(words_number(words, "the row's index", &index));
    TRY(words_number(words, "the distance", &listed));
    TRY(words_number(words, "the energy", &section->energy[row]));
    TRY(words_number(words, "the force", &section->force[row]));
    section->r[row] = distance_of_row(parameters, row, listed);
    double before = row > 0 ? section->r[row - 1] : 0;
    return section->r[row] > before ||
           FAIL("distances must be above 0 and rise, but %g follows %g", section->r[row], before);
}

static bool read_section(PotentialFile *file, const char *keyword, TableSection *section) {
    Parameters parameters;
    TRY(find_section(file, keyword, &parameters));
    int count = section->count = parameters.count;
    section->r = memory_zeroed(3 * (size_t)count, sizeof(double));
    section->energy = section->r + count;
    section->force = section->energy + count;
    for (int row = 0; row < count; row++) {
        TRY(next_row(file, row, count) && read_row(&file->words, &parameters, row, section));
        section->energy[row] *= file->energy_scale;
        section->force[row] *= file->energy_scale;
    }
    for (int end = 0; end < 2; end++) {
        int k = end * (count - 2);
        double secant =
            (section->force[k + 1] - section->force[k]) / (section->r[k + 1] - section->r[k]);
        double given = parameters.force_slope[end] * file->energy_scale;
        section->force_slope[end] = isnan(given) ? secant : given;
    }
    return true;
}

bool table_section_read(TableSection *section, const PairContext *context, const char *file_name,
                        const char *keyword) {
    PotentialFile file;
    *section = (TableSection){0};
    TRY(potential_file_open_table(&file, context, "table file", file_name));
    return potential_file_close(&file, read_section(&file, keyword, section));
}

void table_section_release(TableSection *section) {
    free(section->r);
}
