#include "io/text_file.h"

#include "base/memory.h"
#include "base/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

enum { ATOMS_PER_BLOCK = 2048 };

static bool fail_to_write(const char *path, int code) {
    return FAIL("cannot write '%s': %s", path, strerror(code));
}

bool text_file_check_name(const char *name) {
    static const char *const endings[] = {".gz", ".zst", ".bin", ".lammpsbin"};
    const char *ending = strrchr(name, '.');
    for (int e = 0; ending && e < COUNT_OF(endings); e++)
        if (strcmp(ending, endings[e]) == 0)
            return FAIL("'%s': duomd writes plain text only; drop the %s", name, ending);
    if (strchr(name, '%'))
        return FAIL("'%s': duomd does not write a file for each rank; drop the %%", name);
    char *copy = memory_text(name), *folder = dirname(copy);
    bool writable = access(name, W_OK) == 0 || access(folder, W_OK) == 0 ||
                    FAIL("cannot write '%s': folder '%s': %s", name, folder, strerror(errno));
    free(copy);
    return writable;
}

bool text_file_open(TextFile *file, const char *name, int64_t step, int pad, bool append) {
    const char *star = strchr(name, '*');
    char *path =
        star ? memory_printf("%.*s%0*" PRId64 "%s", (int)(star - name), name, pad, step, star + 1)
             : memory_text(name);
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
    if (file->stream && fclose(file->stream) != 0 && whole)
        whole = fail_to_write(file->path, errno);
    file->stream = NULL;
    text_file_release(file);
    return whole;
}

void text_file_release(TextFile *file) {
    if (file->stream)
        fclose(file->stream);
    free(file->path);
    *file = (TextFile){0};
}

typedef struct {
    char *text;
    size_t length, capacity;
} Block;

static void print_atom(Block *block, const double *values, const Layout *layout,
                       char *const *elements) {
    size_t longest_line = (size_t)layout->count * (LONGEST_VALUE + 1) + 1;
    if (!block->text || block->length + longest_line > block->capacity) {
        block->capacity = 2 * (block->length + longest_line);
        block->text = memory_resize(block->text, block->capacity, 1);
    }
    char *end = block->text + block->length;
    for (int c = 0; c < layout->count; c++) {
        if (layout->columns[c].follows_space)
            *end++ = ' ';
        end += format_print(&layout->columns[c].format, values[c], elements, end);
    }
    *end++ = '\n';
    block->length = (size_t)(end - block->text);
}

void text_file_write_atoms(TextFile *file, const Snapshot *snapshot, const Layout *layout,
                           char *const *elements) {
    int64_t count = snapshot->atom_count;
#pragma omp parallel if (count > ATOMS_PER_BLOCK)
    {
        Block block = {0};
#pragma omp for ordered schedule(static, 1)
        for (int64_t first = 0; first < count; first += ATOMS_PER_BLOCK) {
            block.length = 0;
            for (int64_t place = first; place < first + ATOMS_PER_BLOCK && place < count; place++)
                print_atom(&block, snapshot_atom(snapshot, (int)place), layout, elements);
#pragma omp ordered
            fwrite(block.text, 1, block.length, file->stream);
        }
        free(block.text);
    }
}
