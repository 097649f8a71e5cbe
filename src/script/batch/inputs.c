#include "script/batch/inputs.h"

#include "base/home.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <zlib.h>

static const char arguments_name[] = "checkpoint/arguments", scripts_name[] = "checkpoint/scripts";
static const Table started_table = {"checkpoint/started", CELL_DOUBLE, 1};

static double seconds_of(struct timespec time) {
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* False if there is no such file, or if reading would use it up. */
static bool examine(const char *path, uint32_t *checksum, double *modified) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    TRY(file);
    unsigned char bytes[BUFSIZ];
    *checksum = 0;
    while (!feof(file) && !ferror(file))
        *checksum = (uint32_t)crc32(*checksum, bytes, (uInt)fread(bytes, 1, sizeof bytes, file));
    fclose(file);
    *modified = seconds_of(status.st_mtim);
    return true;
}

static char *describe_arguments(BatchInput input) {
    char *path = realpath(input.script, NULL), *name = home_name_of(path ? path : input.script);
    Text text = {0};
    text_append_all(&text, "-in ");
    text_append_all(&text, name);
    for (const Words *words = input.variables; input.variable_count-- > 0; words++) {
        text_append_all(&text, "\n-var");
        for (int k = 0; k < words->count; k++) {
            text_append_all(&text, " ");
            text_append_all(&text, words->word[k]);
        }
    }
    free(name);
    free(path);
    return text.chars;
}

bool inputs_init(Inputs *inputs, BatchInput input, const Comm *comm) {
    struct stat status;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now); /* the clock of files' times */
    inputs->started = seconds_of(now);
    TRY(comm_agree(
        comm, comm->rank > 0 ||
                  (input.script && (stat(input.script, &status) != 0 || S_ISREG(status.st_mode))) ||
                  FAIL("--checkpoint needs the script in a file; name it with -in")));
    inputs->arguments = describe_arguments(input);
    return true;
}

void inputs_release(Inputs *inputs) {
    for (Input *input = inputs->first, *next = NULL; input; input = next) {
        next = input->next;
        free(input->name);
        free(input);
    }
    free(inputs->arguments);
}

static Input *find_or_add(Inputs *inputs, const char *name) {
    Input **link = &inputs->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = NEW(Input);
        (*link)->name = memory_text(name);
    }
    return *link;
}

Input *inputs_open(Inputs *inputs, const char *path, const Comm *comm) {
    if (!inputs)
        return NULL;
    char *name = home_name_of(path);
    Input *input = find_or_add(inputs, name);
    double modified = INFINITY;
    if (comm->rank == 0)
        examine(path, &input->checksum, &modified);
    input->is_new = input != inputs->first && modified >= inputs->started;
    input->readers++;
    free(name);
    return input;
}

void input_close(Input *input) {
    if (input)
        input->readers--;
}

bool inputs_put(const Inputs *inputs, Archive *archive) {
    Text lines = {0};
    text_append_all(&lines, "");
    for (const Input *input = inputs->first; input; input = input->next) {
        if (input->is_new && input->readers == 0)
            continue;
        char *line = memory_printf("%08" PRIx32 " %s\n", input->checksum, input->name);
        text_append_all(&lines, line);
        free(line);
    }
    bool ok = archive_put_text(archive, arguments_name, inputs->arguments) &&
              archive_put_text(archive, scripts_name, lines.chars) &&
              archive_put(archive, started_table, &inputs->started, 1);
    free(lines.chars);
    return ok;
}

/* The first of the lines that the others lack, or NULL. */
static const char *find_lone_line(const char *lines, const char *others, int *length) {
    char *framed = memory_printf("\n%s\n", others);
    bool is_lone = false;
    while (*lines && !is_lone) {
        *length = (int)strcspn(lines, "\n");
        char *line = memory_printf("\n%.*s\n", *length, lines);
        is_lone = !strstr(framed, line);
        lines += is_lone ? 0 : *length + (lines[*length] != '\0');
        free(line);
    }
    free(framed);
    return is_lone ? lines : NULL;
}

static bool check_arguments(const char *then, const char *now) {
    int length = 0;
    const char *line = find_lone_line(then, now, &length);
    if (line)
        return FAIL("the job was started with '%.*s'", length, line);
    line = find_lone_line(now, then, &length);
    return !line || FAIL("the job was started without '%.*s'", length, line);
}

/* A file that has gone is missed only if the job needs it again. */
static bool check_scripts(Inputs *inputs, char *lines, bool reads_files) {
    bool ok = true;
    while (ok && lines && *lines) {
        char *line = strsep(&lines, "\n"), *name = NULL;
        uint32_t then = (uint32_t)strtoul(line, &name, 16), now = then;
        Input *input = find_or_add(inputs, name + (*name == ' '));
        char *path = home_path_of(input->name);
        double modified = 0;
        input->checksum = then;
        if (reads_files && examine(path, &now, &modified) && now != then)
            ok = FAIL("'%s' has changed since the job started", input->name);
        free(path);
    }
    return ok;
}

bool inputs_get(Inputs *inputs, Archive *archive) {
    const Comm *comm = archive->comm;
    char *arguments = NULL, *scripts = NULL;
    bool ok = archive_get_text(archive, arguments_name, &arguments) &&
              archive_get_text(archive, scripts_name, &scripts) &&
              archive_get(archive, started_table, &inputs->started, 1) &&
              comm_agree(comm, (comm->rank > 0 || check_arguments(arguments, inputs->arguments)) &&
                                   check_scripts(inputs, scripts, comm->rank == 0));
    free(arguments);
    free(scripts);
    return ok;
}
