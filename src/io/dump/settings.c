/* The arguments of `dump`, and the keywords of `dump_modify` that all styles share. */
#include "base/memory.h"
#include "io/dump/style.h"

#include <limits.h>
#include <string.h>

enum { MOST_PAD_DIGITS = 99, MOST_COMPRESSION_LEVEL = 9, MOST_KEYWORDS = 64 };
/* On columns of digits, the higher levels take several times as long for little gain. */
enum { DEFAULT_COMPRESSION_LEVEL = 4 };

void dump_add_column(Dump *dump, AtomProperty property) {
    layout_add(&dump->layout, property.name, property.name, property.kind);
    property.name = dump->layout.columns[dump->layout.count - 1].name;
    selection_add(&dump->selection, property);
}

void dump_add_columns(Dump *dump, const char *names) {
    char *copy = memory_text(names);
    for (char *rest = copy; rest;)
        dump_add_column(dump, *atom_property_find(strsep(&rest, " ")));
    free(copy);
}

void dump_clear_columns(Dump *dump) {
    selection_release(&dump->selection);
    layout_truncate(&dump->layout, 0);
}

bool dump_read_column(Dump *dump, Words *words) {
    if (!reference_is(words_peek(words))) {
        const AtomProperty *property = NULL;
        TRY(atom_property_read(words, &dump->gauge->simulation->system.atoms, &property));
        dump_add_column(dump, *property);
        return true;
    }
    References references = {0};
    bool ok = references_read(&references, words, SHAPE_PER_ATOM, dump->gauge);
    for (int k = 0; k < references.count; k++) /* these stand in until a frame is measured */
        dump_add_column(dump, atom_property_of_array(references.names[k], NULL, 0));
    references_release(&references);
    return ok;
}

static bool read_elements(Words *words, void *field) {
    Dump *dump = field;
    for (int type = 1; dump->elements[type]; type++) {
        const char *name = NULL;
        if (!words_text(words, "element name", &name))
            return FAIL("element needs a name for each atom type, and type %d has none", type);
        if (strlen(name) > LONGEST_ELEMENT_NAME)
            return FAIL("element name '%s' is longer than %d letters", name, LONGEST_ELEMENT_NAME);
        free(dump->elements[type]);
        dump->elements[type] = memory_text(name);
    }
    dump->has_elements = true;
    return true;
}

static bool read_sort(Words *words, void *field) {
    Dump *dump = field;
    Selection *selection = &dump->selection;
    selection->sort = 0;
    if (words_accept(words, "off") || words_accept(words, "id"))
        return true;
    if (!dump->style->is_text)
        return FAIL("dump %s keeps atoms in order of id, so it cannot sort by '%s'",
                    dump->style->name, words_peek(words));
    if (words_int(words, "the column", -selection->count, selection->count, &selection->sort))
        return selection->sort != 0 || FAIL("sort: columns are numbered from 1");
    return FAIL("sort takes off, id or a column's number: %s", error_message());
}

static bool read_interval(Words *words, void *field) {
    const Schedule *schedule = field;
    TRY(schedule_read(words, field));
    return schedule->variable || schedule->every > 0 || FAIL("the interval must be at least 1");
}

static bool read_delay(Words *words, void *delay) {
    return words_int64(words, "delay", INT64_MIN, INT64_MAX, delay);
}

static bool read_pad(Words *words, void *pad) {
    return words_int(words, "pad", 0, MOST_PAD_DIGITS, pad);
}

static bool read_most_files(Words *words, void *field) {
    Dump *dump = field;
    TRY(words_int(words, "maxfiles", INT_MIN, INT_MAX, &dump->most_files));
    return dump_has_file_per_frame(dump) ||
           FAIL("maxfiles needs a * in the file's name, which is '%s'", dump->file_name);
}

/* All ranks share one file. */
static bool skip_file_count(Words *words, void *unused) {
    (void)unused;
    int count = 0;
    return words_int(words, "the number of files or ranks", 1, INT_MAX, &count);
}

static bool read_compression_level(Words *words, void *field) {
    int *level = field;
    TRY(words_int(words, "compression_level", -1, MOST_COMPRESSION_LEVEL, level));
    if (*level < 0)
        *level = DEFAULT_COMPRESSION_LEVEL;
    return true;
}

static bool read_skip(Words *words, void *field) {
    char **skip = field;
    const char *name = NULL;
    TRY(words_text(words, "variable", &name));
    if (!text_is_variable(name))
        return FAIL("skip takes v_name, not '%s'", name);
    free(*skip);
    *skip = memory_text(name);
    return true;
}

static bool read_region(Words *words, void *field) {
    Dump *dump = field;
    const char *id = NULL;
    Region *region = NULL;
    if (!words_accept(words, "none")) {
        TRY(words_text(words, "region ID", &id));
        TRY(region_find(*dump->gauge->simulation->scope.regions, id, &region));
    }
    free(dump->region);
    dump->region = id ? memory_text(id) : NULL;
    return true;
}

static bool read_threshold(Words *words, void *field) {
    static const char *const tests[] = {"<", "<=", ">", ">=", "==", "!=", "|^", NULL};
    Dump *dump = field;
    References *names = &dump->threshold_names;
    if (words_accept(words, "none")) {
        references_release(names);
        return true;
    }
    if (words_left(words) < 3 || strchr(words_peek(words), '*'))
        return FAIL("thresh takes none, or one column, an operator and a number");
    Words column = {words->word + words->next++, 1, 0};
    int test = 0;
    double value = 0;
    TRY(words_choice(words, "thresh operator", tests, &test));
    if (words_accept(words, "LAST"))
        return FAIL("thresh does not support LAST; compare with a number");
    TRY(words_number(words, "thresh value", &value));
    TRY(references_read(names, &column, SHAPE_PER_ATOM, dump->gauge));
    dump->thresholds = memory_resize(dump->thresholds, (size_t)names->count, sizeof(Threshold));
    dump->thresholds[names->count - 1] = (Threshold){.test = (ThresholdTest)test, .value = value};
    return true;
}

static const Field shared_keywords[] = {
    {"append", FIELD_FLAG, AT(Dump, append)},
    {"balance", FIELD_FLAG, AT(Dump, hint)},
    {"buffer", FIELD_FLAG, AT(Dump, hint)},
    {"colname", FIELD_CUSTOM, AT(Dump, layout), .parse = layout_read_title},
    {"compression_level", FIELD_CUSTOM, AT(Dump, gzip.level), .parse = read_compression_level},
    {"delay", FIELD_CUSTOM, AT(Dump, delay), .parse = read_delay},
    {"element", FIELD_CUSTOM, .parse = read_elements},
    {"every", FIELD_CUSTOM, AT(Dump, schedule), .parse = read_interval},
    {"fileper", FIELD_CUSTOM, .parse = skip_file_count},
    {"first", FIELD_FLAG, AT(Dump, first)},
    {"flush", FIELD_FLAG, AT(Dump, flush)},
    {"format", FIELD_CUSTOM, AT(Dump, layout), .parse = layout_read_format},
    {"header", FIELD_FLAG, AT(Dump, has_header)},
    {"maxfiles", FIELD_CUSTOM, .parse = read_most_files},
    {"nfile", FIELD_CUSTOM, .parse = skip_file_count},
    {"pad", FIELD_CUSTOM, AT(Dump, pad), .parse = read_pad},
    {"pbc", FIELD_FLAG, AT(Dump, wraps)},
    {"region", FIELD_CUSTOM, .parse = read_region},
    {"skip", FIELD_CUSTOM, AT(Dump, skip), .parse = read_skip},
    {"sort", FIELD_CUSTOM, .parse = read_sort},
    {"thresh", FIELD_CUSTOM, .parse = read_threshold},
    {"time", FIELD_FLAG, AT(Dump, shows_time)},
    {"units", FIELD_FLAG, AT(Dump, shows_units)},
};

bool dump_modify(Dump *dump, Words *words) {
    if (words_left(words) == 0)
        return FAIL("missing dump_modify keyword");
    Field keywords[MOST_KEYWORDS];
    int count = COUNT_OF(shared_keywords);
    memcpy(keywords, shared_keywords, sizeof shared_keywords);
    for (const Field *own = dump->style->keywords; own && own->name; own++)
        keywords[count++] = *own;
    char *what = memory_printf("dump_modify keyword for the style %s", dump->style->name);
    bool ok = fields_read_keywords(words, what, keywords, count, dump);
    free(what);
    return ok && (abs(dump->selection.sort) <= dump->selection.count ||
                  FAIL("the dump is sorted by a column that it no longer has"));
}

typedef struct {
    const char *name;
    const DumpStyle *style;
} StyleName;

static bool read_style(Words *words, const StyleName **found) {
    static const StyleName names[] = {
        {"atom", &dump_atom},   {"atom/gz", &dump_atom},  {"cfg", &dump_cfg},
        {"cfg/gz", &dump_cfg},  {"custom", &dump_custom}, {"custom/gz", &dump_custom},
        {"dcd", &dump_dcd},     {"extxyz", &dump_extxyz}, {"h5md", &dump_h5md},
        {"image", &dump_image}, {"xyz", &dump_xyz},       {"xyz/gz", &dump_xyz}};
    if (words_accept(words, "movie"))
        return FAIL("dump movie is not supported; use dump image with a name like frame.*.png, and "
                    "join the frames with: ffmpeg -pattern_type glob -i 'frame.*.png' movie.mp4");
    int index = 0;
    TRY(WORDS_ROW(words, "dump style", names, &index));
    *found = &names[index];
    return true;
}

static bool check_file_name(const Dump *dump, const char *style_name) {
    const DumpStyle *style = dump->style;
    const char *name = dump->file_name;
    const Comm *comm = dump->gauge->simulation->comm;
    if (strstr(style_name, "/gz") && !dump_is_compressed(dump))
        return FAIL("dump %s needs a name that ends in .gz, not '%s'", style_name, name);
    if (file_name_ends_with(name, ".bin") || file_name_ends_with(name, ".lammpsbin"))
        return FAIL("'%s': duomd does not write binary dumps; drop the %s", name,
                    strrchr(name, '.'));
    if (!style->is_text && dump_is_compressed(dump))
        return FAIL("'%s': dump %s cannot be gzipped; drop the .gz", name, style_name);
    if (style->files == ONE_FILE && dump_has_file_per_frame(dump))
        return FAIL("'%s': dump %s keeps all frames in one file; drop the *", name, style_name);
    if (style->files == FILE_PER_FRAME && dump->id && !dump_has_file_per_frame(dump))
        return FAIL("'%s': dump %s writes a file for each frame; put a * in the name for the step",
                    name, style_name);
    return comm_agree(comm, comm->rank != 0 || file_name_check(name));
}

bool dump_new(Dumps *dumps, const char *id, DumpSubject subject, Words *words, Dump **made) {
    const StyleName *name = NULL;
    const char *file_name = NULL;
    int64_t every = 1;
    TRY(read_style(words, &name));
    TRY(!id || words_int64(words, "the interval", 1, INT64_MAX, &every));
    TRY(words_text(words, "file name", &file_name));

    int type_count = subject.gauge->simulation->system.atoms.type_count;
    Dump *dump = *made = memory_zeroed(1, name->style->size);
    *dump = (Dump){.style = name->style,
                   .dumps = dumps,
                   .gauge = subject.gauge,
                   .thermo = subject.thermo,
                   .id = id ? memory_text(id) : NULL,
                   .selection = {.group = subject.group},
                   .elements = memory_zeroed((size_t)type_count + 2, sizeof(char *)),
                   .has_header = true,
                   .schedule = {.every = every},
                   .latest_step = -1,
                   .file_name = file_name_of_rank(file_name, "0"),
                   .flush = true,
                   .gzip = {.level = DEFAULT_COMPRESSION_LEVEL}};
    for (int type = 1; type <= type_count; type++)
        dump->elements[type] = memory_text("C"); /* as in LAMMPS */
    return check_file_name(dump, name->name) && dump->style->construct(dump, words) &&
           words_end(words);
}

void dump_free(Dump *dump) {
    if (!dump)
        return;
    dump_release_frames(dump);
    if (dump->style->release)
        dump->style->release(dump);
    for (int type = 1; dump->elements[type]; type++)
        free(dump->elements[type]);
    free(dump->elements);
    layout_release(&dump->layout);
    selection_release(&dump->selection);
    schedule_release(&dump->schedule);
    references_release(&dump->threshold_names);
    free(dump->thresholds);
    free(dump->region);
    free(dump->skip);
    free(dump->file_name);
    free(dump->id);
    free(dump);
}
