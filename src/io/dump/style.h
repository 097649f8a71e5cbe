/* The inside of a dump, and what a style of dump supplies.
 *
 * The writer's thread reads a dump's settings while it has frames of it, so they are changed only
 * when it has none. */
#pragma once

#include "base/fields.h"
#include "io/dump/dump.h"
#include "io/dump/writer.h"
#include "io/gzip.h"
#include "io/schedule.h"
#include "io/text_file.h"
#include "measure/reference.h"

#include <stdatomic.h>

typedef struct Dump Dump;

/* A frame, or one of its parts. */
typedef struct {
    Job job;
    Dump *dump;
    Snapshot snapshot;
    int64_t number; /* of frames that the dump has had before */
    int threads;    /* that writing it may use */
    void *notes;    /* what the style has added to the first part; released with free() */
} Frame;

/* Any method but `write` may be NULL. */
typedef struct {
    const char *name;
    size_t size; /* of the style's own struct, which begins with a Dump */
    enum { ONE_FILE_OR_MANY, ONE_FILE, FILE_PER_FRAME } files;
    bool is_text;        /* whether it may be sorted at will, and compressed */
    bool opens_own_file; /* in place of Dump.file */
    /* Its own keywords of `dump_modify`, which end with one without a name. */
    const Field *keywords;

    /* These are collective. The first takes the words after the file's name, and adds columns. */
    bool (*construct)(Dump *dump, Words *words);
    bool (*prepare)(Dump *dump);                /* as each run begins */
    bool (*annotate)(Dump *dump, Frame *frame); /* whose snapshot is still this rank's share */
    /* On the writer's thread, part by part, with Dump.file open and the snapshot sorted. */
    bool (*write)(Dump *dump, const Frame *frame);
    /* The style's own state, for a checkpoint. It is collective, and follows that of Dump.file. */
    void (*carry)(Dump *dump, Carrier *carrier);
    void (*release)(Dump *dump); /* what the style owns, but not the dump */
} DumpStyle;

extern const DumpStyle dump_atom, dump_custom, dump_xyz, dump_extxyz, dump_cfg, dump_dcd, dump_h5md,
    dump_image;

struct Dumps {
    Dump *first;
    Writer *writer;
    Packer packer;
};

struct Dump {
    Observer observer;
    const DumpStyle *style;
    Dumps *dumps;
    Gauge *gauge;
    Thermo *thermo; /* may be NULL */
    char *id;       /* NULL for `write_dump` */
    Dump *next;

    /* What is written. The layout has a column for each property of the selection. */
    Selection selection;
    Layout layout;
    char **elements; /* by atom type, from 1; ends with NULL */
    bool has_elements, uses_labels, has_header, shows_time, shows_units;

    /* Of which atoms. */
    char *region;
    References threshold_names;
    Threshold *thresholds;
    bool wraps;

    /* When. */
    Schedule schedule;
    int64_t delay; /* no frame is written before this step */
    char *skip;    /* a reference to a variable; no frame is written while it is not 0 */
    bool first;
    int64_t frame_count, latest_step; /* the latter is -1 before the first frame */

    /* Where. */
    char *file_name;
    int pad, most_files;
    bool append, flush, hint;

    Array *storage; /* for the values of variables, by column and then by threshold */
    int storage_count;
    Frame *_Atomic spare; /* a frame that has been written, whose memory the next one takes */

    /* The writer's thread has these, on rank 0. */
    TextFile file;
    Gzip gzip;
    int64_t atoms_written; /* of a frame that has further parts */
    char **kept_files;     /* under `maxfiles`, oldest first */
    int kept_count;
};

/* From settings.c: making and changing a dump. */
/* `id` is NULL for `write_dump`, which has no interval. *dump is to be freed even after a failure.
 */
bool dump_new(Dumps *dumps, const char *id, DumpSubject subject, Words *words, Dump **dump);
bool dump_modify(Dump *dump, Words *words);
void dump_free(Dump *dump);
void dump_add_column(Dump *dump, AtomProperty property);
/* `names` are those of properties that exist, with spaces between them. */
void dump_add_columns(Dump *dump, const char *names);
void dump_clear_columns(Dump *dump);
/* Takes the name of a property, a reference, or a range of those. */
bool dump_read_column(Dump *dump, Words *words);
/* Takes the ID of a dump. */
bool dump_read_id(Dumps *dumps, Words *words, Dump **dump);

/* From frames.c: taking frames and handing them to the writer. */
/* Looks up what the dump refers to, and opens its file. */
bool dump_prepare(Dump *dump);
/* Checks a reference that frames will measure, and adds to what they need of a step. */
bool dump_depend_on(Dump *dump, const char *name, Shape shape);
bool dump_take_frame(Dump *dump);
/* Waits for the writer, and leaves the file complete. Not collective. */
bool dump_complete_file(Dump *dump);
void dump_release_frames(Dump *dump);

bool dump_has_file_per_frame(const Dump *dump);
bool dump_is_compressed(const Dump *dump);
