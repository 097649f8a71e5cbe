#include "io/text_file.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "io/text_rows.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

static bool fail_to_write(const char *path, int code) {
    return FAIL("cannot write '%s': %s", path, strerror(code));
}

bool file_name_ends_with(const char *name, const char *ending) {
    const char *last = strrchr(name, '.');
    return last && strcasecmp(last, ending) == 0;
}

char *file_name_of_step(const char *name, int64_t step, int pad) {
    const char *star = strchr(name, '*');
    if (!star)
        return memory_text(name);
    return memory_printf("%.*s%0*" PRId64 "%s", (int)(star - name), name, pad, step, star + 1);
}

char *file_name_of_rank(const char *name, const char *rank) {
    int length = (int)strcspn(name, "%");
    return name[length] ? memory_printf("%.*s%s%s", length, name, rank, name + length + 1)
                        : memory_text(name);
}

bool file_name_check(const char *name) {
    if (file_name_ends_with(name, ".zst"))
        return FAIL("'%s': duomd does not write this format; drop the .zst", name);
    if (strchr(name, '%'))
        return FAIL("'%s': duomd does not write a file for each rank; drop the %%", name);
    return output_file_announce(name) || file_name_check_folder(name);
}

bool file_name_check_folder(const char *name) {
    char *copy = memory_text(name), *folder = dirname(copy);
    bool writable = access(name, W_OK) == 0 || access(folder, W_OK) == 0 ||
                    FAIL("cannot write '%s': folder '%s': %s", name, folder, strerror(errno));
    free(copy);
    return writable;
}

bool text_file_check_name(const char *name) {
    if (file_name_ends_with(name, ".gz"))
        return FAIL("'%s': this file is written as plain text only; drop the .gz", name);
    return file_name_check(name);
}

bool text_file_open(TextFile *file, const char *name, int64_t step, int pad, bool append) {
    char *path = file_name_of_step(name, step, pad);
    FILE *stream = output_file_open(path, append);
    if (!stream) {
        fail_to_write(path, errno);
        free(path);
        return false;
    }
    *file = (TextFile){stream, path};
    return true;
}

bool text_file_check(TextFile *file, bool flush) {
    if (!file->stream)
        return true;
    bool failed_before = ferror(file->stream);
    /* The write that failed may have been another thread's, so a fresh one finds the cause. */
    if (failed_before)
        fputc('\n', file->stream);
    if ((flush || failed_before) && fflush(file->stream) != 0)
        return fail_to_write(file->path, errno);
    return !failed_before || fail_to_write(file->path, EIO);
}

bool text_file_close(TextFile *file) {
    bool whole = text_file_check(file, true);
    if (file->stream && output_file_close(file->stream) != 0 && whole)
        whole = fail_to_write(file->path, errno);
    file->stream = NULL;
    text_file_release(file);
    return whole;
}

void text_file_release(TextFile *file) {
    if (file->stream)
        output_file_close(file->stream);
    free(file->path);
    *file = (TextFile){0};
}

void text_file_carry(TextFile *file, Carrier *carrier) {
    carry_stream(carrier, &file->stream, false);
    char *path = file->path ? memory_text(file->path) : NULL;
    carry_text(carrier, &path);
    bool is_taken = carrier->takes_files && file->stream;
    free(is_taken ? file->path : path);
    if (is_taken)
        file->path = path;
}

typedef struct {
    const Snapshot *snapshot;
    const Layout *layout;
    char *const *elements;
} AtomTable;

static void print_atom(TextBlock *block, int place, const void *context) {
    const AtomTable *table = context;
    text_block_add_row(block, snapshot_atom(table->snapshot, place), table->layout, 0,
                       table->elements);
}

void text_file_write_atoms(TextFile *file, const Snapshot *snapshot, const Layout *layout,
                           char *const *elements) {
    TextRows rows = {"", snapshot->atom_count, print_atom,
                     &(AtomTable){snapshot, layout, elements}};
    text_rows_write(&rows, file->stream, NULL, omp_get_max_threads());
}
