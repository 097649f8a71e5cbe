#include "pair/potential_file.h"

#include "base/lines.h"
#include "base/memory.h"
#include "base/text.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MEGABYTES = 256 };
static const double KCAL_PER_MOLE_PER_EV = 23.060549; /* as LAMMPS rounds it */
static const char debian_folder[] = "/usr/share/lammps/potentials";
static const char blanks[] = " \t\f\v";

/* The caller frees the path, which is `name` itself if no folder has the file. */
static char *find(const char *name) {
    if (access(name, F_OK) == 0)
        return memory_text(name);
    const char *listed = getenv("LAMMPS_POTENTIALS");
    char *folders = memory_printf("%s:%s", listed ? listed : "", debian_folder), *rest = NULL;
    char *copy = memory_text(name), *base = basename(copy), *path = NULL;
    for (char *folder = strtok_r(folders, ":", &rest); folder && !path;
         folder = strtok_r(NULL, ":", &rest)) {
        path = memory_printf("%s/%s", folder, base);
        if (access(path, F_OK) != 0) {
            free(path);
            path = NULL;
        }
    }
    free(copy);
    free(folders);
    return path ? path : memory_text(name);
}

static bool append_lines(Lines *lines, Text *text) {
    for (;;) {
        TRY(lines_next(lines));
        if (!lines->text)
            return true;
        text_append_all(text, lines->text);
        text_append_all(text, "\n");
        if (text->length > (size_t)MOST_MEGABYTES << 20)
            return FAIL("the file is longer than the limit of %d MB", MOST_MEGABYTES);
    }
}

static bool read_text(PotentialFile *file, Log *log, const char *what, const char *name) {
    Lines lines;
    Text text = {0};
    file->path = find(name);
    TRY(lines_open(&lines, what, file->path));
    if (strcmp(file->path, name) != 0)
        log_printf(log, "Reading %s %s\n", what, file->path);
    text_append_all(&text, "");
    bool ok = append_lines(&lines, &text) || FAIL_AT("%s:%d", file->path, lines.number);
    file->text = text.chars;
    lines_close(&lines);
    return ok;
}

static void broadcast_text(const Comm *comm, char **text) {
    size_t size = comm->rank == 0 ? strlen(*text) + 1 : 0;
    comm_broadcast(comm, &size, sizeof size);
    if (comm->rank > 0)
        *text = memory_zeroed(size, 1);
    comm_broadcast(comm, *text, size);
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static bool check_units(PotentialFile *file, const char *units, bool converts) {
    static const char tag[] = "UNITS:";
    const char *wanted = strstr(file->text, tag);
    if (!wanted || wanted > strchr(file->text, '\n'))
        return true;
    wanted += strlen(tag);
    wanted += strspn(wanted, blanks);
    size_t length = strcspn(wanted, " \t\n");
    if (converts && is_word(wanted, length, "metal") && strcmp(units, "real") == 0)
        file->energy_scale = KCAL_PER_MOLE_PER_EV;
    if (converts && is_word(wanted, length, "real") && strcmp(units, "metal") == 0)
        file->energy_scale = 1 / KCAL_PER_MOLE_PER_EV;
    if (length == 0 || is_word(wanted, length, units) || file->energy_scale != 1)
        return true;
    return FAIL("%s is for 'units %.*s', but the script has 'units %s'", file->path, (int)length,
                wanted, units);
}

static void release(PotentialFile *file) {
    free(file->path);
    free(file->text);
    free(file->words.word);
}

static bool open_file(PotentialFile *file, const PairContext *context, const char *what,
                      const char *name, const char *comment_marks, bool converts) {
    const Comm *comm = context->comm;
    *file = (PotentialFile){.energy_scale = 1, .comment_marks = comment_marks};
    bool ok = comm_agree(comm, comm->rank > 0 || read_text(file, context->log, what, name));
    if (ok) {
        broadcast_text(comm, &file->path);
        broadcast_text(comm, &file->text);
        file->rest = file->text;
        ok = check_units(file, context->system->units->name, converts);
    }
    if (!ok)
        release(file);
    return ok;
}

bool potential_file_open(PotentialFile *file, const PairContext *context, const char *what,
                         const char *name, const char *comment_marks) {
    return open_file(file, context, what, name, comment_marks, false);
}

bool potential_file_open_table(PotentialFile *file, const PairContext *context, const char *what,
                               const char *name) {
    TRY(open_file(file, context, what, name, "#", true));
    if (file->energy_scale != 1)
        log_printf(context->log, "Converting the energies of %s to %s units\n", file->path,
                   context->system->units->name);
    return true;
}

bool potential_file_close(PotentialFile *file, bool ok) {
    if (!ok)
        error_locate("%s:%d", file->path, int_max(file->line, 1));
    release(file);
    return ok;
}

bool potential_file_next_line(PotentialFile *file) {
    Words *words = &file->words;
    words->count = words->next = 0;
    if (*file->rest == '\0')
        return false;
    char *row = strsep(&file->rest, "\n"), *rest = NULL;
    file->line++;
    row[strcspn(row, file->comment_marks)] = '\0';
    words->word = memory_resize(words->word, strlen(row) / 2 + 1, sizeof(char *));
    for (char *word = strtok_r(row, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest))
        words->word[words->count++] = word;
    return true;
}

bool potential_file_next_row(PotentialFile *file) {
    while (potential_file_next_line(file))
        if (file->words.count > 0)
            return true;
    return false;
}
