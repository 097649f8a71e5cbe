#include "script/variables/value_file.h"

#include "base/home.h"
#include "base/ledger.h"
#include "base/memory.h"
#include "script/syntax.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { AT_END = -1 };

/* The next line that holds anything, without its comment and the spaces around it, or NULL. */
static bool next_line(Lines *lines, char **text) {
    do {
        TRY(lines_next(lines));
        *text = lines->text;
        if (!*text)
            return true;
        char *end = *text + strcspn(*text, "#");
        while (end > *text && isspace((unsigned char)end[-1]))
            end--;
        *end = '\0';
        *text += strspn(*text, " \t");
    } while (!**text);
    return true;
}

static bool read_text(ValueFile *file, int64_t *size) {
    char *text = NULL;
    TRY(next_line(&file->lines, &text));
    file->text = text ? memory_text(text) : NULL;
    *size = text ? (int64_t)strlen(text) + 1 : AT_END;
    return true;
}

static bool read_atom_value(Lines *lines, AtomValue *row) {
    char *text = NULL;
    TRY(next_line(lines, &text));
    if (!text)
        return FAIL("the file ends within a set of values");
    Words words = {0};
    bool ok = syntax_split(text, &words) &&
              words_int64(&words, "the atom ID", 1, INT64_MAX, &row->id) &&
              words_number(&words, "the atom's value", &row->value);
    free(words.word);
    return ok;
}

static int compare_ids(const void *first, const void *second) {
    const AtomValue *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static bool read_set(ValueFile *file, int64_t atom_count, int64_t *size) {
    char *text = NULL;
    TRY(next_line(&file->lines, &text));
    if (!text)
        return true;
    text[strcspn(text, " \t")] = '\0';
    TRY(words_int64(&(Words){&text, 1, 0}, "the number of atoms in the set", 0, atom_count, size));
    array_reset(&file->by_atom, (size_t)*size);
    AtomValue *rows = array_overwrite(&file->by_atom, HOST);
    for (int64_t k = 0; k < *size; k++)
        TRY(read_atom_value(&file->lines, &rows[k]));
    if (*size > 0)
        qsort(rows, (size_t)*size, sizeof *rows, compare_ids);
    return true;
}

static bool read_on_first_rank(ValueFile *file, const Atoms *atoms, int64_t *size) {
    return (file->per_atom ? read_set(file, atoms->total, size) : read_text(file, size)) ||
           FAIL_AT("%s:%d", file->lines.path, file->lines.number);
}

bool value_file_advance(ValueFile *file, Simulation *simulation, bool *exhausted) {
    const Comm *comm = simulation->comm;
    int64_t size = AT_END;
    free(file->text);
    file->text = NULL;
    TRY(comm_agree(comm,
                   comm->rank > 0 || read_on_first_rank(file, &simulation->system.atoms, &size)));
    comm_broadcast(comm, &size, sizeof size);
    *exhausted = size == AT_END;
    if (*exhausted)
        return true;
    if (file->per_atom) {
        array_resize(&file->by_atom, (size_t)size);
        comm_broadcast(comm, array_modify(&file->by_atom, HOST), (size_t)size * sizeof(AtomValue));
        return true;
    }
    if (!file->text)
        file->text = memory_zeroed((size_t)size, 1);
    comm_broadcast(comm, file->text, (size_t)size);
    return true;
}

bool value_file_open(const char *path, bool per_atom, Simulation *simulation, ValueFile **file) {
    const Comm *comm = simulation->comm;
    Lines lines = {0};
    TRY(comm_agree(comm, comm->rank > 0 || lines_open(&lines, "variable file", path)));
    *file = NEW(ValueFile);
    **file = (ValueFile){per_atom, .by_atom = ARRAY_OF(AtomValue, "atomfile"), .lines = lines};
    bool empty = false;
    TRY(value_file_advance(*file, simulation, &empty));
    return !empty || FAIL("the variable file '%s' holds no value", path);
}

void value_file_close(ValueFile *file) {
    if (!file)
        return;
    lines_close(&file->lines);
    array_release(&file->by_atom);
    free(file->text);
    free(file);
}

static bool reopen(Lines *lines, const char *name, int line, Log *log) {
    char *path = home_path_of(name);
    bool ok = lines_open(lines, "variable file", path);
    free(path);
    if (!ok && log)
        log_warn(log, "%s; its variable has no further values", error_message());
    TRY(ok || lines_open(lines, "variable file", "/dev/null"));
    while (line-- > 0)
        TRY(lines_next(lines));
    return true;
}

void value_file_carry(ValueFile **file, Carrier *carrier) {
    if (carrier->loads) {
        *file = NEW(ValueFile);
        (*file)->by_atom = ARRAY_OF(AtomValue, "atomfile");
    }
    ValueFile *self = *file;
    char *name = self->lines.file ? ledger_name_of(self->lines.file) : NULL;
    int line = self->lines.number;
    CARRY(carrier, self->per_atom);
    carry_text(carrier, &self->text);
    carry_array(carrier, &self->by_atom);
    carry_text(carrier, &name);
    CARRY(carrier, line);
    if (carrier->loads && carrier->comm->rank == 0 && name)
        carrier_note(carrier,
                     reopen(&self->lines, name, line, carrier->takes_files ? carrier->log : NULL));
    free(name);
}
