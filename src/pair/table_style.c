/* `pair_style table`. A file's points are splined in r, and sampled evenly in r^2. All three ways
 * to interpolate the samples are cubics to the loops (pair/table.h). */
#include "pair/family.h"

#include "base/memory.h"
#include "pair/spline.h"
#include "pair/table_file.h"

typedef enum { TABLE_LOOKUP, TABLE_LINEAR, TABLE_SPLINE } Interpolation;

typedef struct {
    TableSection section;
    double cutoff;
} Table;

typedef struct {
    Pair base;
    int interpolation, points;
    Table *tables;
    int table_count;
    int *table_of; /* by type_pair_index(), from 1; 0 if none is given */
} Tabulated;

static void release(Pair *pair) {
    Tabulated *self = (Tabulated *)pair;
    for (int t = 0; t < self->table_count; t++)
        table_section_release(&self->tables[t].section);
    free(self->tables);
    free(self->table_of);
    *self = (Tabulated){.base = *pair};
}

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    static const char *const interpolations[] = {"lookup", "linear", "spline", NULL};
    static const char *const solvers[] = {"pppm", "ewald", NULL};
    (void)context;
    Tabulated *self = (Tabulated *)pair;
    int interpolation = 0, points = 0, solver = 0;
    bool needs_kspace = false;
    TRY(words_choice(words, "table style", interpolations, &interpolation));
    TRY(words_int(words, "the number of table points", 2, MOST_TABLE_INTERVALS, &points));
    for (; words_left(words) > 0; needs_kspace = true)
        TRY(words_choice(words, "pair style table keyword", solvers, &solver));
    release(pair); /* as in LAMMPS, the tables go with the old settings */
    pair->needs_kspace = needs_kspace;
    pair->coulomb_cutoff = 0;
    self->interpolation = interpolation;
    self->points = points;
    return true;
}

static bool read_table(const PairContext *context, Words *words, Table *table) {
    const char *file_name = NULL, *keyword = NULL;
    TRY(words_text(words, "the table file", &file_name));
    TRY(words_text(words, "the table's keyword", &keyword));
    TRY(table_section_read(&table->section, context, file_name, keyword));
    double first = table->section.r[0], last = table->section.r[table->section.count - 1];
    table->cutoff = last;
    TRY(words_left(words) == 0 || words_number(words, "the cutoff", &table->cutoff));
    if (table->cutoff <= first || table->cutoff > last)
        return FAIL("the cutoff %g is outside the table %s, which runs from %g to %g",
                    table->cutoff, keyword, first, last);
    return words_end(words);
}

/* Tables that hold the real-space term of a kspace sum give it its cutoff. */
static bool share_cutoff(Pair *pair, double cutoff) {
    if (!pair->needs_kspace)
        return true;
    if (pair->coulomb_cutoff != 0 && pair->coulomb_cutoff != cutoff)
        return FAIL("tables for a kspace style must have one cutoff, not %g and %g",
                    pair->coulomb_cutoff, cutoff);
    pair->coulomb_cutoff = cutoff;
    return true;
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    Tabulated *self = (Tabulated *)pair;
    TypePairs pairs;
    TRY(type_pairs_read(words, context->system, &pairs));
    if (self->table_count + 1 > MOST_TABLE_INTERVALS / self->points)
        return FAIL("the tables would pass duomd's limit of %d points in all; use fewer points",
                    MOST_TABLE_INTERVALS);
    Table table = {0};
    if (!read_table(context, words, &table) || !share_cutoff(pair, table.cutoff)) {
        table_section_release(&table.section);
        return false;
    }
    self->tables = memory_resize(self->tables, (size_t)self->table_count + 1, sizeof table);
    self->tables[self->table_count++] = table;
    if (!self->table_of)
        self->table_of =
            memory_zeroed(type_pair_count(context->system->atoms.type_count), sizeof(int));
    FOR_TYPE_PAIRS (i, j, pairs)
        self->table_of[type_pair_index(i, j)] = self->table_count;
    return true;
}

/* From 0, or -1. */
static int table_for(const Tabulated *self, int type_i, int type_j) {
    return self->table_of ? self->table_of[type_pair_index(type_i, type_j)] - 1 : -1;
}

static bool check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    const Tabulated *self = (const Tabulated *)pair;
    FOR_TYPE_PAIRS (i, j, all_type_pairs(run->system)) {
        if (!pair_serves(pair, i, j))
            continue;
        if (table_for(self, i, j) < 0)
            return pair_lacks(i, j, i == j ? "" : ", and tables do not mix");
        needs->cutoff = fmax(needs->cutoff, self->tables[table_for(self, i, j)].cutoff);
    }
    return true;
}

/* The energy, or with `is_force` the force over r, at r^2, and its slope by r^2. */
static SplineValue sample(const Spline *in_r, bool is_force, double squared) {
    double r = sqrt(squared);
    SplineValue at = spline_at(in_r, r);
    if (is_force)
        at = (SplineValue){at.value / r, (at.slope - at.value / r) / r};
    return (SplineValue){at.value, at.slope / (2 * r)};
}

/* Fills one cubic of each interval, in units of `unit`. A lookup takes the intervals' middles. */
static void interpolate(const Tabulated *self, const Table *table, const Spline *in_r,
                        bool is_force, double unit, double *cubics) {
    int points = self->points;
    double start = in_r->x[0] * in_r->x[0], end = table->cutoff * table->cutoff;
    double *x = memory_zeroed(2 * (size_t)points, sizeof *x), *y = x + points;
    for (int k = 0; k < points; k++) {
        x[k] = start +
               (end - start) * (k + (self->interpolation == TABLE_LOOKUP) / 2.0) / (points - 1);
        y[k] = sample(in_r, is_force, x[k]).value / unit;
    }
    Spline spline = spline_fit(points, x, y, sample(in_r, is_force, start).slope / unit,
                               sample(in_r, is_force, end).slope / unit);
    for (int k = 0; k < points - 1; k++, cubics += SPLINE_VALUES) {
        cubics[0] = y[k];
        if (self->interpolation == TABLE_LINEAR)
            cubics[1] = y[k + 1] - y[k];
        else if (self->interpolation == TABLE_SPLINE)
            spline_cubic(&spline, k, cubics);
    }
    spline_release(&spline);
    free(x);
}

static void fill_intervals(const Tabulated *self, const Table *table, KernelUnits units,
                           double *intervals) {
    const TableSection *s = &table->section;
    Spline energy = spline_fit(s->count, s->r, s->energy, -s->force[0], -s->force[s->count - 1]);
    Spline force = spline_fit(s->count, s->r, s->force, s->force_slope[0], s->force_slope[1]);
    interpolate(self, table, &energy, false, units.energy, intervals + SPLINE_ENERGY);
    interpolate(self, table, &force, true, units.energy / (units.length * units.length),
                intervals + SPLINE_FORCE_OVER_R);
    spline_release(&energy);
    spline_release(&force);
}

static void fill_row(const Tabulated *self, int index, double length, double *row) {
    const Table *table = &self->tables[index];
    double *p = row + ROW_PARAMETERS;
    int intervals = self->points - 1;
    row[ROW_VDW_CUTOFF] = pow(table->cutoff / length, 2);
    p[TABLE_START] = pow(table->section.r[0] / length, 2);
    p[TABLE_DENSITY] = intervals / (row[ROW_VDW_CUTOFF] - p[TABLE_START]);
    p[TABLE_FIRST] = 1 + index * intervals;
    p[TABLE_LAST] = intervals - 1;
}

static void make_model(const Pair *pair, const PairRun *run, PairModel *model) {
    const Tabulated *self = (const Tabulated *)pair;
    size_t table_values = SPLINE_VALUES * ((size_t)self->points - 1);
    model_init(model, STYLE_ID(table, NONE), run);
    model->spline_values = SPLINE_VALUES + (size_t)self->table_count * table_values;
    model->splines = memory_zeroed(model->spline_values, sizeof(double));
    model->splines[SPLINE_ENERGY] = model->splines[SPLINE_FORCE_OVER_R] = NAN;
    for (int t = 0; t < self->table_count; t++)
        fill_intervals(self, &self->tables[t], model->units,
                       model->splines + SPLINE_VALUES + (size_t)t * table_values);
    for (int i = 0; i < model->type_count; i++)
        for (int j = 0; j < model->type_count; j++)
            if (pair_serves(pair, i + 1, j + 1))
                fill_row(self, table_for(self, i + 1, j + 1), model->units.length,
                         model_row(model, i, j));
}

const PairFamily table_family = {.size = sizeof(Tabulated),
                                 .set_style = set_style,
                                 .set_coefficients = set_coefficients,
                                 .check = check,
                                 .make_model = make_model,
                                 .release = release,
                                 .reads_data_files = true};
