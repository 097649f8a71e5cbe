#include "io/dump.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/dump_text.h"
#include "io/schedule.h"
#include "measure/reference.h"

#include <string.h>

enum { MOST_PAD_DIGITS = 99 };

typedef enum { STYLE_ATOM, STYLE_CUSTOM, STYLE_XYZ } DumpStyle;

static const struct {
    const char *name;
    FrameWriter *write;
} styles[] = {[STYLE_ATOM] = {"atom", dump_text_write_lammps},
              [STYLE_CUSTOM] = {"custom", dump_text_write_lammps},
              [STYLE_XYZ] = {"xyz", dump_text_write_xyz}};

struct Dump {
    Observer observer;
    Gauge *gauge;
    char *id, *file_name;
    DumpStyle style;
    Selection selection;
    FrameStyle frame;
    Schedule schedule;
    int64_t delay;     /* no frame is written before this step */
    int64_t last_step; /* of the latest frame; -1 before the first */
    int pad;
    bool append, first, flush, scale, image;
    bool buffer;   /* a hint */
    Array *stored; /* for each column: the values of a variable */
    int stored_count;
    TextFile file; /* on rank 0 */
};

static void add_column(Dump *dump, const AtomProperty *property) {
    selection_add(&dump->selection, *property);
    layout_add(&dump->frame.layout, property->name, property->name, property->kind);
}

/* The columns of the styles atom and xyz. */
static void use_standard_columns(Dump *dump) {
    static const char *const plain[] = {"id", "type", "x", "y", "z", "ix", "iy", "iz"};
    static const char *const scaled[] = {"id", "type", "xs", "ys", "zs", "ix", "iy", "iz"};
    static const char *const xyz[] = {"element", "x", "y", "z"};
    const char *const *names = dump->style == STYLE_XYZ ? xyz : dump->scale ? scaled : plain;
    int count = dump->style == STYLE_XYZ ? COUNT_OF(xyz) : COUNT_OF(plain) - (dump->image ? 0 : 3);
    selection_release(&dump->selection);
    layout_truncate(&dump->frame.layout, 0);
    for (int c = 0; c < count; c++)
        add_column(dump, atom_property_find(names[c]));
    dump->frame.layout.keeps_line_spacing = true;
}

/* The properties stand in until a frame is measured. */
static bool read_measured_columns(Dump *dump, Words *words) {
    References references = {0};
    TRY(references_read(&references, words, SHAPE_PER_ATOM, dump->gauge));
    for (int k = 0; k < references.count; k++) {
        AtomProperty property = atom_property_of_array(references.names[k], NULL, 0);
        add_column(dump, &property);
    }
    references_release(&references);
    return true;
}

static bool read_column(Dump *dump, Words *words) {
    if (reference_is(words_peek(words)))
        return read_measured_columns(dump, words);
    const AtomProperty *property = NULL;
    TRY(atom_property_read(words, &dump->gauge->simulation->system.atoms, &property));
    add_column(dump, property);
    return true;
}

static bool read_columns(Dump *dump, Words *words) {
    if (dump->style != STYLE_CUSTOM) {
        use_standard_columns(dump);
        return words_end(words);
    }
    do
        TRY(read_column(dump, words));
    while (words_left(words) > 0);
    return true;
}

/* As in LAMMPS, XYZ files show the types' numbers, and other dumps call every type carbon. */
static void use_default_elements(Dump *dump) {
    int type_count = dump->gauge->simulation->system.atoms.type_count;
    dump->frame.elements = memory_zeroed((size_t)type_count + 2, sizeof(char *));
    for (int type = 1; type <= type_count; type++)
        dump->frame.elements[type] =
            dump->style == STYLE_XYZ ? memory_printf("%d", type) : memory_text("C");
}

static bool has_column(const Dump *dump, const char *name) {
    for (int c = 0; c < dump->selection.count; c++)
        if (strcmp(dump->frame.layout.columns[c].name, name) == 0)
            return true;
    return false;
}

/* A frame has one name for each type, so labels take the place of elements. */
static bool use_labels(Dump *dump, const System *system) {
    if (has_column(dump, "element"))
        return FAIL("a dump cannot have both the columns element and typelabel");
    for (int type = 1; type <= system->atoms.type_count; type++) {
        const char *label = label_of(system, ATOM_TYPES, type);
        if (!label)
            return FAIL("the column typelabel needs a label for atom type %d; see labelmap", type);
        free(dump->frame.elements[type]);
        dump->frame.elements[type] = memory_text(label);
    }
    return true;
}

static bool read_elements(Words *words, void *field) {
    char **elements = *(char ***)field;
    for (int type = 1; elements[type]; type++) {
        const char *name = NULL;
        if (!words_text(words, "element name", &name))
            return FAIL("element needs a name for each atom type, and type %d has none", type);
        if (strlen(name) > LONGEST_ELEMENT_NAME)
            return FAIL("element name '%s' is longer than %d letters", name, LONGEST_ELEMENT_NAME);
        free(elements[type]);
        elements[type] = memory_text(name);
    }
    return true;
}

static bool read_sort(Words *words, void *field) {
    Selection *selection = field;
    selection->sort = 0;
    if (words_accept(words, "off") || words_accept(words, "id"))
        return true;
    if (words_int(words, "the column", -selection->count, selection->count, &selection->sort))
        return selection->sort != 0 || FAIL("sort: columns are numbered from 1");
    return FAIL("sort takes off, id or a column's number: %s", error_message());
}

static bool read_column_flag(Dump *dump, Words *words, const char *name, bool *flag) {
    if (dump->style != STYLE_ATOM)
        return FAIL("dump_modify %s applies only to the dump style atom", name);
    TRY(words_flag(words, name, flag));
    use_standard_columns(dump);
    return abs(dump->selection.sort) <= dump->selection.count ||
           FAIL("the dump is sorted by a column that it no longer has");
}

static bool read_scale(Words *words, void *dump) {
    return read_column_flag(dump, words, "scale", &((Dump *)dump)->scale);
}

static bool read_image(Words *words, void *dump) {
    return read_column_flag(dump, words, "image", &((Dump *)dump)->image);
}

static bool read_interval(Words *words, void *field) {
    const Schedule *schedule = field;
    TRY(schedule_read(words, field));
    return schedule->variable || schedule->every > 0 || FAIL("the interval must be at least 1");
}

static bool read_delay(Words *words, void *delay) {
    return words_int64(words, "delay", 0, INT64_MAX, delay);
}

static bool read_pad(Words *words, void *pad) {
    return words_int(words, "pad", 0, MOST_PAD_DIGITS, pad);
}

bool dump_modify(Dump *dump, Words *words) {
    static const Field fields[] = {
        {"append", FIELD_FLAG, AT(Dump, append)},
        {"buffer", FIELD_FLAG, AT(Dump, buffer)},
        {"colname", FIELD_CUSTOM, AT(Dump, frame.layout), .parse = layout_read_title},
        {"delay", FIELD_CUSTOM, AT(Dump, delay), .parse = read_delay},
        {"element", FIELD_CUSTOM, AT(Dump, frame.elements), .parse = read_elements},
        {"every", FIELD_CUSTOM, AT(Dump, schedule), .parse = read_interval},
        {"first", FIELD_FLAG, AT(Dump, first)},
        {"flush", FIELD_FLAG, AT(Dump, flush)},
        {"format", FIELD_CUSTOM, AT(Dump, frame.layout), .parse = layout_read_format},
        {"header", FIELD_FLAG, AT(Dump, frame.has_header)},
        {"image", FIELD_CUSTOM, .parse = read_image},
        {"pad", FIELD_CUSTOM, AT(Dump, pad), .parse = read_pad},
        {"scale", FIELD_CUSTOM, .parse = read_scale},
        {"sort", FIELD_CUSTOM, AT(Dump, selection), .parse = read_sort},
        {"time", FIELD_FLAG, AT(Dump, frame.shows_time)},
        {"units", FIELD_FLAG, AT(Dump, frame.shows_units)},
    };
    if (words_left(words) == 0)
        return FAIL("missing dump_modify keyword");
    return fields_read_keywords(words, "dump_modify keyword", fields, COUNT_OF(fields), dump);
}

static bool has_file_per_frame(const Dump *dump) {
    return strchr(dump->file_name, '*');
}

static bool open_file(Dump *dump, int64_t step) {
    return dump->file.stream ||
           text_file_open(&dump->file, dump->file_name, step, dump->pad, dump->append);
}

static bool write_snapshot(Dump *dump, const Snapshot *snapshot) {
    TRY(open_file(dump, snapshot->step));
    styles[dump->style].write(&dump->file, snapshot, &dump->frame, dump->last_step < 0);
    return has_file_per_frame(dump) ? text_file_close(&dump->file)
                                    : text_file_check(&dump->file, dump->flush);
}

static bool measure_computed_columns(Dump *dump) {
    for (int c = 0; c < dump->selection.count; c++) {
        AtomProperty *property = &dump->selection.properties[c];
        if (property->quantity == ATOM_IN_ARRAY)
            TRY(reference_per_atom(dump->gauge, dump->frame.layout.columns[c].name,
                                   dump->selection.group, &dump->stored[c], property));
    }
    return true;
}

static bool write_frame(Dump *dump, Simulation *simulation) {
    if (simulation->clock.step < dump->delay || simulation->clock.step == dump->last_step)
        return true;
    Snapshot snapshot;
    TRY(measure_computed_columns(dump));
    TRY(snapshot_take(&snapshot, simulation, &dump->selection));
    bool written = simulation->comm->rank != 0 || write_snapshot(dump, &snapshot);
    snapshot_release(&snapshot);
    dump->last_step = simulation->clock.step;
    return comm_agree(simulation->comm, written);
}

/* After a run's last frame the file is flushed in any case, so no failed write goes unreported. */
static bool advance(Dump *dump, const Comm *comm) {
    TRY(schedule_advance(&dump->schedule, dump->gauge));
    return dump->flush || dump->schedule.next >= 0 ||
           comm_agree(comm, text_file_check(&dump->file, true));
}

static bool start_run(Dump *dump, Simulation *simulation) {
    dump->observer.needs = (Demand){0};
    for (int c = 0; c < dump->selection.count; c++) {
        const char *name = dump->frame.layout.columns[c].name;
        TRY(reference_check(dump->gauge, name, SHAPE_PER_ATOM));
        dump->observer.needs =
            demand_join(dump->observer.needs, reference_demand(dump->gauge, name));
    }
    TRY(!has_column(dump, "typelabel") || use_labels(dump, &simulation->system));
    const Comm *comm = simulation->comm;
    int64_t step = simulation->clock.step, every = dump->schedule.every;
    TRY(layout_resolve(&dump->frame.layout, format_of("%d"), format_of("%g")));
    TRY(comm_agree(comm, comm->rank != 0 || has_file_per_frame(dump) || open_file(dump, step)));
    if ((every > 0 && step % every == 0) || (dump->first && dump->last_step < 0))
        TRY(write_frame(dump, simulation));
    return advance(dump, comm);
}

static bool begin(Observer *observer, Simulation *simulation) {
    Dump *dump = (Dump *)observer;
    return start_run(dump, simulation) || FAIL_AT("dump %s", dump->id);
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    return simulation->clock.step == ((Dump *)observer)->schedule.next;
}

static bool observe(Observer *observer, Simulation *simulation) {
    Dump *dump = (Dump *)observer;
    return (write_frame(dump, simulation) && advance(dump, simulation->comm)) ||
           FAIL_AT("dump %s", dump->id);
}

static bool read_arguments(Dump *dump, Words *words) {
    const Comm *comm = dump->gauge->simulation->comm;
    const char *file_name = NULL;
    int style = 0;
    TRY(WORDS_ROW(words, "dump style", styles, &style));
    dump->style = (DumpStyle)style;
    TRY(words_int64(words, "the interval", 1, INT64_MAX, &dump->schedule.every));
    TRY(words_text(words, "file name", &file_name));
    dump->file_name = memory_text(file_name);
    use_default_elements(dump);
    TRY(read_columns(dump, words));
    dump->stored = memory_zeroed((size_t)dump->selection.count, sizeof(Array));
    dump->stored_count = dump->selection.count;
    for (int c = 0; c < dump->stored_count; c++)
        dump->stored[c] = ARRAY_OF(double, "dump column");
    return comm_agree(comm, comm->rank != 0 || text_file_check_name(file_name));
}

bool dump_new(const char *id, GroupMask group, Words *words, Gauge *gauge, Dump **dump) {
    *dump = NEW(Dump);
    **dump = (Dump){.observer = {begin, is_due, observe, .needs = {0}},
                    .gauge = gauge,
                    .id = memory_text(id),
                    .selection = {.group = group},
                    .frame = {.units = gauge->simulation->system.units->name, .has_header = true},
                    .last_step = -1,
                    .flush = true,
                    .scale = true};
    if (read_arguments(*dump, words))
        return true;
    dump_free(*dump);
    *dump = NULL;
    return false;
}

void dump_free(Dump *dump) {
    text_file_release(&dump->file);
    for (int c = 0; c < dump->stored_count; c++)
        array_release(&dump->stored[c]);
    free(dump->stored);
    for (int type = 1; dump->frame.elements && dump->frame.elements[type]; type++)
        free(dump->frame.elements[type]);
    free(dump->frame.elements);
    layout_release(&dump->frame.layout);
    selection_release(&dump->selection);
    schedule_release(&dump->schedule);
    free(dump->file_name);
    free(dump->id);
    free(dump);
}

const char *dump_id(const Dump *dump) {
    return dump->id;
}

Observer *dump_observer(Dump *dump) {
    return &dump->observer;
}

GroupMask dump_group(const Dump *dump) {
    return dump->selection.group;
}
