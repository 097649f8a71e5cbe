#include "io/thermo.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/layout.h"
#include "io/schedule.h"
#include "io/summary.h"
#include "md/instruments.h"
#include "measure/keywords.h"
#include "measure/reference.h"

#include <inttypes.h>
#include <string.h>

typedef enum { LINE_ONE, LINE_MULTI, LINE_YAML } LineStyle;
static const char *const line_names[] = {"one", "multi", "yaml", NULL};
static const char *const lost_names[] = {"error", "warn", "ignore", NULL};

enum { INTEGER_WIDTH = 11, REAL_WIDTH = 14, VALUES_PER_MULTI_LINE = 3 };
/* So that a screen or log behind a pipe keeps up, at no cost to a fast run. */
static const double SECONDS_BETWEEN_FLUSHES = 1;

/* Where a column's value comes from. Without a keyword, the column is named by a reference. */
typedef struct {
    const Keyword *keyword;
    double value; /* on the latest row */
} Source;

/* What thermo_style sets, and resets. */
typedef struct {
    Layout layout;
    Source *sources;
    int chosen_count; /* the volume may follow these columns */
    bool is_custom, modified;
    LineStyle line;
    enum { NORM_BY_UNITS, NORM_NO, NORM_YES } norm;
    bool flush;
    LostPolicy lost;
} Table;

struct Thermo {
    Observer observer;
    Gauge *gauge;
    Schedule schedule;
    Table table;
    double flushed; /* wall_seconds() */
};

static void add_column(Table *table, const Keyword *keyword, const char *name) {
    layout_add(&table->layout, name, keyword ? keyword->title : name,
               keyword ? keyword->kind : VALUE_REAL);
    table->sources = memory_resize(table->sources, (size_t)table->layout.count, sizeof(Source));
    table->sources[table->layout.count - 1] = (Source){.keyword = keyword};
}

static bool read_column(Table *table, Gauge *gauge, Words *words) {
    if (reference_is(words_peek(words))) {
        References references = {0};
        TRY(references_read(&references, words, SHAPE_SCALAR, gauge));
        for (int k = 0; k < references.count; k++)
            add_column(table, NULL, references.names[k]);
        references_release(&references);
    } else {
        const Keyword *keyword = NULL;
        TRY(keyword_read(words, &keyword));
        add_column(table, keyword, keyword->name);
    }
    table->chosen_count = table->layout.count;
    return true;
}

static void use_standard_columns(Table *table, LineStyle line) {
    static const char *const columns[][13] = {
        [LINE_ONE] = {"step", "temp", "epair", "emol", "etotal", "press"},
        [LINE_MULTI] = {"etotal", "ke", "temp", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl",
                        "ecoul", "elong", "press"},
        [LINE_YAML] = {"step", "temp", "ke", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl",
                       "ecoul", "elong", "press"}};
    table->line = line;
    for (const char *const *name = columns[line]; *name; name++)
        add_column(table, keyword_find(*name), *name);
    table->chosen_count = table->layout.count;
}

static void release_table(Table *table) {
    layout_release(&table->layout);
    free(table->sources);
    *table = (Table){0};
}

bool thermo_set_interval(Thermo *thermo, Words *words) {
    return schedule_read(words, &thermo->schedule);
}

bool thermo_set_style(Thermo *thermo, Words *words) {
    static const char *const styles[] = {"one", "multi", "yaml", "custom", NULL};
    Simulation *simulation = thermo->gauge->simulation;
    Table *table = &thermo->table;
    int style = 0;
    TRY(words_choice(words, "thermo style", styles, &style));
    if (table->modified)
        log_warn(simulation->log,
                 "New thermo_style command, previous thermo_modify settings will be lost");
    release_table(table);
    simulation->lost = table->lost;
    gauge_choose_computes(thermo->gauge, THERMO_TEMPERATURE, THERMO_PRESSURE);
    table->is_custom = style > LINE_YAML;
    if (table->is_custom)
        do
            TRY(read_column(table, thermo->gauge, words));
        while (words_left(words) > 0);
    else
        use_standard_columns(table, (LineStyle)style);
    return true;
}

static bool read_norm(Words *words, void *table) {
    bool per_atom = false;
    TRY(words_flag(words, "norm", &per_atom));
    ((Table *)table)->norm = per_atom ? NORM_YES : NORM_NO;
    return true;
}

/* As in LAMMPS, the pressure compute keeps this temperature even after the next thermo_style. */
static bool read_temperature(Words *words, void *thermo) {
    Gauge *gauge = ((Thermo *)thermo)->gauge;
    const char *id = NULL;
    TRY(words_text(words, "temperature compute", &id));
    TRY(instruments_pair_up(&gauge->simulation->scope, gauge->simulation->log, gauge->pressure,
                            id));
    gauge_choose_computes(gauge, id, NULL);
    return true;
}

static bool read_pressure(Words *words, void *thermo) {
    Gauge *gauge = ((Thermo *)thermo)->gauge;
    const char *id = NULL;
    Manometer *manometer = NULL;
    TRY(words_text(words, "pressure compute", &id));
    TRY(scope_manometer(&gauge->simulation->scope, id, &manometer));
    gauge_choose_computes(gauge, NULL, id);
    return true;
}

static bool read_warning_limit(Words *words, void *thermo) {
    Log *log = ((Thermo *)thermo)->gauge->simulation->log;
    if (words_accept(words, "ignore"))
        log->most_warnings = -1;
    else if (words_accept(words, "reset"))
        log->warning_count = 0;
    else if (words_accept(words, "always") || words_accept(words, "default"))
        log->most_warnings = 0;
    else
        return words_int64(words, "the number of warnings", 0, INT64_MAX, &log->most_warnings);
    return true;
}

static bool read_lost_bond(Words *words, void *thermo) {
    int policy = LOST_ERROR;
    TRY(words_choice(words, "lost/bond", lost_names, &policy));
    if (policy != LOST_ERROR)
        log_warn(((Thermo *)thermo)->gauge->simulation->log,
                 "'lost/bond %s' has no effect; a lost atom that shares a bond or another term "
                 "with one that remains always stops the run",
                 lost_names[policy]);
    return true;
}

bool thermo_modify(Thermo *thermo, Words *words) {
    static const Field fields[] = {
        {"colname", FIELD_CUSTOM, AT(Thermo, table.layout), .parse = layout_read_title},
        {"every", FIELD_CUSTOM, AT(Thermo, schedule), .parse = schedule_read},
        {"flush", FIELD_FLAG, AT(Thermo, table.flush)},
        {"format", FIELD_CUSTOM, AT(Thermo, table.layout), .parse = layout_read_format},
        {"line", FIELD_CHOICE, AT(Thermo, table.line), .choices = line_names},
        {"lost", FIELD_CHOICE, AT(Thermo, table.lost), .choices = lost_names},
        {"lost/bond", FIELD_CUSTOM, .parse = read_lost_bond},
        {"norm", FIELD_CUSTOM, AT(Thermo, table), .parse = read_norm},
        {"press", FIELD_CUSTOM, .parse = read_pressure},
        {"temp", FIELD_CUSTOM, .parse = read_temperature},
        {"warn", FIELD_CUSTOM, .parse = read_warning_limit},
    };
    if (words_left(words) == 0)
        return FAIL("missing thermo_modify keyword");
    layout_truncate(&thermo->table.layout, thermo->table.chosen_count);
    TRY(fields_read_keywords(words, "thermo_modify keyword", fields, COUNT_OF(fields), thermo));
    thermo->table.modified = true;
    thermo->gauge->simulation->lost = thermo->table.lost;
    return true;
}

bool thermo_is_per_atom(const Thermo *thermo) {
    return thermo->table.norm == NORM_BY_UNITS ? thermo->gauge->simulation->system.units->reduced
                                               : thermo->table.norm == NORM_YES;
}

bool thermo_measures(const Thermo *thermo, const char *name) {
    for (int c = 0; c < thermo->table.layout.count; c++) {
        const Keyword *shown = keyword_find(thermo->table.layout.columns[c].name);
        if (shown && keywords_are_akin(shown, keyword_find(name)))
            return true;
    }
    return false;
}

static bool measure_column(Source *source, const char *name, Gauge *gauge) {
    if (source->keyword)
        return keyword_value(source->keyword, gauge, &source->value);
    TRY(reference_scalar(gauge, name, &source->value));
    if (reference_is_extensive(gauge, name))
        source->value = gauge_normalize(gauge, source->value);
    return true;
}

static bool measure_row(Thermo *thermo) {
    for (int c = 0; c < thermo->table.layout.count; c++) {
        const char *name = thermo->table.layout.columns[c].name;
        if (!measure_column(&thermo->table.sources[c], name, thermo->gauge))
            return FAIL_AT("thermo column %s", name);
    }
    return true;
}

static void print_titles(const Table *table, Log *log) {
    const Layout *layout = &table->layout;
    if (table->line == LINE_YAML) {
        log_printf(log, "---\nkeywords: [");
        for (int c = 0; c < layout->count; c++)
            log_printf(log, "'%s', ", layout_title(layout, c));
        log_printf(log, "]\ndata:\n");
    }
    for (int c = 0; c < layout->count && table->line == LINE_ONE; c++) {
        const char *title = layout_title(layout, c);
        int width = layout->columns[c].kind == VALUE_INTEGER ? INTEGER_WIDTH : REAL_WIDTH;
        int margin = int_max(width - (int)strlen(title), 0) / 2;
        log_printf(log, "%*s%-*s%s", margin, "", width - margin, title,
                   c + 1 < layout->count ? " " : "\n");
    }
}

static void print_value(const Table *table, int c, Log *log) {
    char text[LONGEST_VALUE];
    format_print(&table->layout.columns[c].format, table->sources[c].value, NULL, text);
    const char *space = c > 0 ? " " : "";
    if (table->line == LINE_ONE)
        log_printf(log, "%s%s", space, text);
    else if (table->line == LINE_MULTI)
        log_printf(log, "%s%s%-8s = %s", space, c % VALUES_PER_MULTI_LINE == 0 ? "\n" : "",
                   layout_title(&table->layout, c), text);
    else
        log_printf(log, "%s%s, ", c > 0 ? "" : "  - [", text);
}

static void print_row(Thermo *thermo, const Simulation *simulation) {
    const Table *table = &thermo->table;
    Log *log = simulation->log;
    if (table->line == LINE_MULTI)
        log_printf(log, "------------ Step %14" PRId64 " ----- CPU = %12.7g (sec) -------------",
                   simulation->clock.step, gauge_progress(thermo->gauge).wall_seconds);
    for (int c = 0; c < table->layout.count; c++)
        print_value(table, c, log);
    log_printf(log, "%s\n", table->line == LINE_YAML ? "]" : "");
    if (table->line == LINE_YAML && simulation->clock.step == simulation->clock.last_step)
        log_printf(log, "...\n");
    if (table->flush || wall_seconds() - thermo->flushed > SECONDS_BETWEEN_FLUSHES) {
        log_flush(log);
        thermo->flushed = wall_seconds();
    }
}

/* LAMMPS counts moving the cuts between ranks as a change of the box too. */
static bool volume_changes(Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->changes_box || fix->methods->place_cuts)
            return true;
    return box_is_shrink_wrapped(system_box(&simulation->system, HOST));
}

static bool begin(Observer *observer, Simulation *simulation) {
    static const char *const integer_formats[] = {"%10d ", "%14d", "%d"};
    static const char *const real_formats[] = {"% -14.8g", "%14.4f", "%.15g"};
    Thermo *thermo = (Thermo *)observer;
    Table *table = &thermo->table;
    layout_truncate(&table->layout, table->chosen_count);
    if (!table->is_custom && volume_changes(simulation))
        add_column(table, keyword_find("vol"), "vol");
    if (!layout_resolve(&table->layout, format_of(integer_formats[table->line]),
                        format_of(real_formats[table->line])))
        return FAIL_AT("thermo_modify format");
    observer->needs = (Demand){.level = TALLY_ENERGY};
    for (int c = 0; c < table->layout.count; c++)
        observer->needs = demand_join(
            observer->needs, reference_demand(thermo->gauge, table->layout.columns[c].name));
    TRY(measure_row(thermo));
    summary_print_memory(simulation);
    print_titles(table, simulation->log);
    thermo->flushed = -INFINITY;
    print_row(thermo, simulation);
    return schedule_advance(&thermo->schedule, thermo->gauge);
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    const Clock *clock = &simulation->clock;
    return clock->step == ((Thermo *)observer)->schedule.next || clock->step == clock->last_step;
}

static bool observe(Observer *observer, Simulation *simulation) {
    Thermo *thermo = (Thermo *)observer;
    TRY(measure_row(thermo));
    print_row(thermo, simulation);
    return schedule_advance(&thermo->schedule, thermo->gauge);
}

Thermo *thermo_new(Gauge *gauge) {
    Thermo *thermo = NEW(Thermo);
    thermo->observer = (Observer){begin, is_due, observe, .needs = {.level = TALLY_ENERGY}};
    thermo->gauge = gauge;
    use_standard_columns(&thermo->table, LINE_ONE);
    return thermo;
}

void thermo_free(Thermo *thermo) {
    release_table(&thermo->table);
    schedule_release(&thermo->schedule);
    free(thermo);
}

Observer *thermo_observer(Thermo *thermo) {
    return &thermo->observer;
}

void thermo_carry(Thermo *thermo, Carrier *carrier) {
    CARRY(carrier, thermo->schedule.next);
}
