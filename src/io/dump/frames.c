/* A frame's way from the atoms to the file. */
#include "base/memory.h"
#include "base/output_file.h"
#include "io/dump/style.h"

#include <omp.h>
#include <string.h>

bool dump_has_file_per_frame(const Dump *dump) {
    return strchr(dump->file_name, '*');
}

bool dump_is_compressed(const Dump *dump) {
    return file_name_ends_with(dump->file_name, ".gz");
}

static bool open_file(Dump *dump, int64_t step) {
    bool appends = dump->append && dump->style->is_text && dump->style->files != FILE_PER_FRAME;
    return dump->file.stream || dump->style->opens_own_file ||
           text_file_open(&dump->file, dump->file_name, step, dump->pad, appends);
}

/* Under `maxfiles`, notes the open file and removes the oldest. */
static void keep_file(Dump *dump) {
    if (dump->most_files <= 0 || output_files_discarded())
        return;
    char **kept = memory_resize(dump->kept_files, (size_t)dump->kept_count + 1, sizeof *kept);
    dump->kept_files = kept;
    kept[dump->kept_count++] = memory_text(dump->file.path);
    while (dump->kept_count > dump->most_files) {
        bool was_rewritten = false; /* as after reset_timestep */
        for (int k = 1; k < dump->kept_count; k++)
            was_rewritten |= strcmp(kept[0], kept[k]) == 0;
        if (!was_rewritten)
            remove(kept[0]);
        free(kept[0]);
        memmove(kept, kept + 1, (size_t)--dump->kept_count * sizeof *kept);
    }
}

static bool write_frame(Dump *dump, Frame *frame) {
    Snapshot *part = &frame->snapshot;
    if (part->first_atom > 0 && part->first_atom != dump->atoms_written)
        return true; /* an earlier part has failed */
    dump->atoms_written = 0;
    snapshot_sort(part, dump->selection.sort);
    TRY(open_file(dump, part->step));
    bool written = dump->style->write(dump, frame);
    if (written && !snapshot_is_last_part(part)) {
        dump->atoms_written = part->end_atom;
        return true;
    }
    if (!dump_has_file_per_frame(dump))
        return written && text_file_check(&dump->file, dump->flush);
    keep_file(dump);
    gzip_end_member(&dump->gzip, dump->file.stream);
    return text_file_close(&dump->file) && written;
}

static bool perform(Job *job) {
    Dump *dump = ((Frame *)job)->dump;
    return write_frame(dump, (Frame *)job) || (dump->id && FAIL_AT("dump %s", dump->id));
}

static void frame_free(Frame *frame) {
    if (!frame)
        return;
    snapshot_release(&frame->snapshot);
    free(frame->notes);
    free(frame);
}

/* Memory that is reused spares the run the page faults of fresh memory. */
static void retire(Job *job) {
    Frame *frame = (Frame *)job;
    frame_free(atomic_exchange(&frame->dump->spare, frame));
}

bool dump_complete_file(Dump *dump) {
    writer_wait(dump->dumps->writer);
    frame_free(atomic_exchange(&dump->spare, NULL));
    gzip_end_member(&dump->gzip, dump->file.stream);
    TRY(writer_check(dump->dumps->writer));
    return text_file_check(&dump->file, true) || (dump->id && FAIL_AT("dump %s", dump->id));
}

static void release_storage(Dump *dump) {
    while (dump->storage_count > 0)
        array_release(&dump->storage[--dump->storage_count]);
    free(dump->storage);
}

void dump_release_frames(Dump *dump) {
    writer_wait(dump->dumps->writer);
    frame_free(dump->spare);
    gzip_end_member(&dump->gzip, dump->file.stream);
    text_file_release(&dump->file);
    release_storage(dump);
    while (dump->kept_count > 0)
        free(dump->kept_files[--dump->kept_count]);
    free(dump->kept_files);
}

bool dump_depend_on(Dump *dump, const char *name, Shape shape) {
    TRY(reference_check(dump->gauge, name, shape));
    dump->observer.needs = demand_join(dump->observer.needs, reference_demand(dump->gauge, name));
    return true;
}

static bool find_region(const Dump *dump, Region **region) {
    return !dump->region ||
           region_find(*dump->gauge->simulation->scope.regions, dump->region, region);
}

static bool look_up_names(Dump *dump) {
    Region *region = NULL;
    TRY(find_region(dump, &region));
    const Scope *scope = &dump->gauge->simulation->scope;
    dump->observer.needs = region_demand(scope->regions, dump->region, scope->variables);
    for (int c = 0; c < dump->selection.count; c++)
        if (dump->selection.properties[c].quantity == ATOM_IN_ARRAY)
            TRY(dump_depend_on(dump, dump->layout.columns[c].name, SHAPE_PER_ATOM));
    for (int t = 0; t < dump->threshold_names.count; t++)
        TRY(dump_depend_on(dump, dump->threshold_names.names[t], SHAPE_PER_ATOM));
    return !dump->skip || dump_depend_on(dump, dump->skip, SHAPE_SCALAR);
}

bool dump_prepare(Dump *dump) {
    const Simulation *simulation = dump->gauge->simulation;
    TRY(look_up_names(dump));
    TRY(!dump->style->prepare || dump->style->prepare(dump));
    TRY(layout_resolve(&dump->layout, format_of("%d"), format_of("%g")));

    release_storage(dump);
    dump->storage_count = dump->selection.count + dump->threshold_names.count;
    dump->storage = memory_zeroed((size_t)dump->storage_count, sizeof(Array));
    for (int k = 0; k < dump->storage_count; k++)
        dump->storage[k] = ARRAY_OF(double, "dump column");
    return comm_agree(simulation->comm, simulation->comm->rank != 0 ||
                                            dump_has_file_per_frame(dump) || open_file(dump, 0));
}

static bool choose_atoms(Dump *dump) {
    Simulation *simulation = dump->gauge->simulation;
    AtomFilter filter = {.group = dump->selection.group,
                         .thresholds = dump->thresholds,
                         .threshold_count = dump->threshold_names.count,
                         .wraps = dump->wraps};
    TRY(find_region(dump, &filter.region));
    TRY(!filter.region || region_update(filter.region, simulation->scope.variables));
    for (int t = 0; t < filter.threshold_count; t++)
        TRY(reference_per_atom(dump->gauge, dump->threshold_names.names[t], filter.group,
                               &dump->storage[dump->selection.count + t],
                               &dump->thresholds[t].property));
    packer_choose(&dump->dumps->packer, simulation, &filter);
    return true;
}

static bool find_columns(Dump *dump) {
    Selection *selection = &dump->selection;
    for (int c = 0; c < selection->count; c++)
        if (selection->properties[c].quantity == ATOM_IN_ARRAY)
            TRY(reference_per_atom(dump->gauge, dump->layout.columns[c].name, selection->group,
                                   &dump->storage[c], &selection->properties[c]));
    return true;
}

/* The cores that the run leaves idle. If there are none, it is best to take all for a moment: the
 * run's threads wait for each other, so taking one core holds them up as much, and for longer. */
static int threads_for_writing(const Simulation *simulation) {
    int cores = simulation->comm->cores;
    int busy = simulation->placement.kspace == DEVICE ? 1 : omp_get_max_threads();
    return cores > busy && simulation->clock.step < simulation->clock.last_step ? cores - busy
                                                                                : cores;
}

static Frame *blank_frame(Dump *dump) {
    Frame *frame = atomic_exchange(&dump->spare, NULL);
    if (!frame)
        frame = NEW(Frame);
    free(frame->notes);
    *frame = (Frame){.job = {.perform = perform, .retire = retire},
                     .dump = dump,
                     .snapshot = frame->snapshot,
                     .number = dump->frame_count,
                     .threads = threads_for_writing(dump->gauge->simulation)};
    return frame;
}

/* Returns whether there are further parts. */
static bool submit_part(Frame *frame, const Comm *comm) {
    bool goes_on = !snapshot_is_last_part(&frame->snapshot);
    frame->job.bytes = snapshot_bytes(&frame->snapshot);
    if (comm->rank == 0)
        writer_submit(frame->dump->dumps->writer, &frame->job);
    else
        retire(&frame->job);
    return goes_on;
}

bool dump_take_frame(Dump *dump) {
    Simulation *simulation = dump->gauge->simulation;
    TRY(find_columns(dump) && choose_atoms(dump));
    Frame *frame = blank_frame(dump);
    snapshot_pack(&frame->snapshot, &dump->selection, &dump->dumps->packer);
    if (dump->style->annotate && !dump->style->annotate(dump, frame)) {
        retire(&frame->job);
        return false;
    }
    SnapshotFeed feed =
        snapshot_feed_open(simulation->comm, &frame->snapshot, dump->selection.sort);
    while (submit_part(frame, simulation->comm)) {
        frame = blank_frame(dump);
        snapshot_feed_next(&feed, &frame->snapshot);
    }
    dump->frame_count++;
    dump->latest_step = simulation->clock.step;
    return true;
}
