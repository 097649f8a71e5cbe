#include "io/dump/h5md_file.h"

#include "base/memory.h"
#include "io/hdf5_access.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_RANK = 3,
    MOST_CHUNK_ROWS = 1 << 16,
    SMALL_FRAME_VALUES = 16,
    SMALL_CHUNK_FRAMES = 128
};
enum { DEFLATE_LEVEL = 1 }; /* shuffled numbers gain little from more */

/* HDF5 refuses a bad handle, so a failure surfaces at the next write. This closes any handle. */
static void drop(hid_t handle) {
    if (handle >= 0)
        H5Idec_ref(handle);
}

/* Takes over `space`. */
static bool set_attribute(hid_t owner, const char *name, hid_t type, hid_t space,
                          const void *values) {
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool written = H5Awrite(attribute, type, values) >= 0;
    drop(attribute);
    drop(space);
    return written;
}

static hid_t list_space(hsize_t count) {
    return H5Screate_simple(1, &count, NULL);
}

static bool set_texts(hid_t owner, const char *name, hid_t space, const char *const *texts) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    bool written = set_attribute(owner, name, type, space, texts);
    drop(type);
    return written;
}

static bool set_text(hid_t owner, const char *name, const char *text) {
    return set_texts(owner, name, H5Screate(H5S_SCALAR), &text);
}

static bool has(hid_t parent, const char *name) {
    return H5Lexists(parent, name, H5P_DEFAULT) > 0;
}

static hid_t enter_group(hid_t parent, const char *name) {
    return has(parent, name) ? H5Gopen2(parent, name, H5P_DEFAULT)
                             : H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

static bool describe_file(hid_t file, const char *author_name) {
    hid_t h5md = enter_group(file, "h5md");
    hid_t author = enter_group(h5md, "author"), creator = enter_group(h5md, "creator");
    bool written = set_attribute(h5md, "version", H5T_NATIVE_INT, list_space(2), (int[]){1, 1}) &&
                   set_text(author, "name", author_name) && set_text(creator, "name", "duomd") &&
                   set_text(creator, "version", DUOMD_VERSION);
    drop(creator);
    drop(author);
    drop(h5md);
    return written;
}

static bool describe_box(hid_t group, const Box *box) {
    const char *boundaries[3];
    for (int axis = 0; axis < 3; axis++)
        boundaries[axis] = box_is_periodic(box, axis) ? "periodic" : "none";
    hid_t node = enter_group(group, "box");
    bool written =
        set_attribute(node, "dimension", H5T_NATIVE_INT, H5Screate(H5S_SCALAR), &(int){3}) &&
        set_texts(node, "boundary", list_space(3), boundaries);
    drop(node);
    return written;
}

/* A dataset that grows by one item a frame. `shape` is that of one frame, so it begins with 1. */
typedef struct {
    const char *name, *unit;
    hid_t stored_type, given_type;
    int rank;
    hsize_t shape[MOST_RANK];
    const void *values;
    hsize_t first_row, row_count; /* of the values, within a frame that has rows */
} Series;

static hid_t create_series(hid_t parent, const Series *series) {
    hsize_t empty[MOST_RANK], most[MOST_RANK], chunk[MOST_RANK], value_count = 1;
    for (int d = 0; d < series->rank; d++) {
        value_count *= series->shape[d];
        empty[d] = d == 0 ? 0 : series->shape[d];
        most[d] = empty[d] == 0 ? H5S_UNLIMITED : empty[d];
        chunk[d] = (hsize_t)fmax(1, fmin((double)series->shape[d], MOST_CHUNK_ROWS));
    }
    hid_t space = H5Screate_simple(series->rank, empty, most);
    hid_t settings = H5Pcreate(H5P_DATASET_CREATE);
    if (value_count <= SMALL_FRAME_VALUES) {
        chunk[0] = SMALL_CHUNK_FRAMES;
    } else if (H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0) {
        H5Pset_shuffle(settings);
        H5Pset_deflate(settings, DEFLATE_LEVEL);
    }
    H5Pset_chunk(settings, series->rank, chunk);
    hid_t dataset = H5Dcreate2(parent, series->name, series->stored_type, space, H5P_DEFAULT,
                               settings, H5P_DEFAULT);
    if (series->unit)
        set_text(dataset, "unit", series->unit);
    drop(settings);
    drop(space);
    return dataset;
}

/* Finds how many frames a dataset has, and fails unless they have the series's shape. */
static bool count_frames(hid_t dataset, const Series *series, hsize_t extent[H5S_MAX_RANK]) {
    hid_t space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    drop(space);
    TRY(rank >= 0);
    if (rank == series->rank &&
        memcmp(extent + 1, series->shape + 1, (size_t)(rank - 1) * sizeof *extent) == 0)
        return true;
    return FAIL("its earlier frames have another number of atoms, or another kind of box");
}

static bool append_frame(hid_t dataset, const Series *series) {
    hsize_t extent[H5S_MAX_RANK] = {0};
    TRY(count_frames(dataset, series, extent));
    extent[0] += series->first_row == 0;
    TRY(H5Dset_extent(dataset, extent) >= 0);
    const hsize_t start[MOST_RANK] = {extent[0] - 1, series->first_row};
    const hsize_t shape[MOST_RANK] = {1, series->row_count, series->shape[2]};
    hid_t stored = H5Dget_space(dataset);
    hid_t given = H5Screate_simple(series->rank, shape, NULL);
    bool written =
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0 &&
        H5Dwrite(dataset, series->given_type, given, stored, H5P_DEFAULT, series->values) >= 0;
    drop(given);
    drop(stored);
    return written;
}

static bool extend(hid_t parent, Series series) {
    hid_t dataset = has(parent, series.name) ? H5Dopen2(parent, series.name, H5P_DEFAULT)
                                             : create_series(parent, &series);
    bool written = append_frame(dataset, &series);
    return H5Dclose(dataset) >= 0 && written;
}

static bool share_clock(hid_t group, const char *owner_name, hid_t node) {
    hid_t owner = H5Gopen2(group, owner_name, H5P_DEFAULT);
    bool linked = H5Lcreate_hard(owner, "step", node, "step", H5P_DEFAULT, H5P_DEFAULT) >= 0 &&
                  H5Lcreate_hard(owner, "time", node, "time", H5P_DEFAULT, H5P_DEFAULT) >= 0;
    drop(owner);
    return linked;
}

static bool advance_clock(hid_t node, const H5mdFrame *frame) {
    return extend(node, (Series){"step",
                                 NULL,
                                 H5T_STD_I64LE,
                                 H5T_NATIVE_INT64,
                                 1,
                                 {1},
                                 .values = &frame->step}) &&
           extend(node, (Series){"time",
                                 frame->time_unit,
                                 H5T_IEEE_F64LE,
                                 H5T_NATIVE_DOUBLE,
                                 1,
                                 {1},
                                 .values = &frame->time});
}

static bool append_element(hid_t group, const H5mdFrame *frame, const H5mdElement *element) {
    hid_t node = enter_group(group, element->name);
    Series values = {.name = "value",
                     .unit = element->unit,
                     .stored_type = element->is_integer ? H5T_STD_I32LE : H5T_IEEE_F64LE,
                     .given_type = H5T_NATIVE_DOUBLE,
                     .rank = element->rank + 1,
                     .shape = {1, (hsize_t)element->shape[0], (hsize_t)element->shape[1]},
                     .values = element->values,
                     .first_row = (hsize_t)element->first_row,
                     .row_count = (hsize_t)element->row_count};
    bool written = extend(node, values);
    if (!element->clock_owner)
        written = written && (element->first_row > 0 || advance_clock(node, frame));
    else if (!has(node, "step"))
        written = written && share_clock(group, element->clock_owner, node);
    drop(node);
    return written;
}

static bool append_to_file(hid_t file, const H5mdFrame *frame) {
    TRY(has(file, "h5md") || describe_file(file, frame->author));
    hid_t particles = enter_group(file, "particles"), group = enter_group(particles, frame->group);
    /* MDAnalysis looks for a group of this name. */
    if (!has(particles, "trajectory"))
        H5Lcreate_soft(frame->group, particles, "trajectory", H5P_DEFAULT, H5P_DEFAULT);
    bool written = has(group, "box") || describe_box(group, frame->box);
    for (int e = 0; written && e < frame->element_count; e++)
        written = append_element(group, frame, &frame->elements[e]);
    drop(group);
    drop(particles);
    return written;
}

static hid_t open_file(const H5mdFrame *frame) {
    hid_t settings = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    H5Pset_file_locking(settings, false, true); /* or a reader's lock would end the run */
#endif
    hid_t file = frame->replaces_file || access(frame->path, F_OK) != 0
                     ? H5Fcreate(frame->path, H5F_ACC_TRUNC, H5P_DEFAULT, settings)
                     : H5Fopen(frame->path, H5F_ACC_RDWR, settings);
    drop(settings);
    return file;
}

/* Keeps the innermost message, which has the system's reason if there is one. */
static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *unused) {
    (void)unused;
    const char *reason = strstr(error->desc, "error message = '");
    if (depth > 0 || *error_message())
        return 0;
    reason = reason ? strchr(reason, '\'') + 1 : error->desc;
    error_set("%.*s", (int)strcspn(reason, "'"), reason);
    return 0;
}

static herr_t note_failure(hid_t stack, void *unused) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_cause, unused);
}

bool h5md_append(const H5mdFrame *frame) {
    hdf5_enter();
    error_set("%s", "");
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
    hid_t file = open_file(frame);
    bool written = file >= 0 && append_to_file(file, frame);
    written = H5Fclose(file) >= 0 && written;
    hdf5_leave();
    return written || FAIL_AT("cannot write '%s'", frame->path);
}
