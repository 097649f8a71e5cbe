#include "support/interpreter.h"

#include "base/memory.h"
#include "support/check.h"

#include <ftw.h>
#include <unistd.h>

static Comm *comm;
static char folder[] = "interpreter-XXXXXX";

int interpreter_start(void **state) {
    (void)state;
    comm = comm_start(NULL, NULL);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int interpreter_finish(void **state) {
    (void)state;
    comm_finish(comm);
    return chdir("..") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

Interpreter *interpreter_new(void) {
    Interpreter *interpreter = NEW(Interpreter);
    script_init(&interpreter->script, comm, &interpreter->log, (Placement){.mode = MODE_CPU});
    return interpreter;
}

void interpreter_free(Interpreter *interpreter) {
    script_release(&interpreter->script);
    if (interpreter->log.file)
        fclose(interpreter->log.file);
    free(interpreter->printed);
    free(interpreter);
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

bool interpreter_run(Interpreter *interpreter, const char *text) {
    write_file("in", text);
    free(interpreter->printed);
    interpreter->log.screen = open_memstream(&interpreter->printed, &interpreter->printed_size);
    bool ok = script_run_file(&interpreter->script, "in");
    fclose(interpreter->log.screen);
    interpreter->log.screen = NULL;
    return ok;
}

bool interpreter_run_fresh(const char *text) {
    Interpreter *interpreter = interpreter_new();
    bool ok = interpreter_run(interpreter, text);
    interpreter_free(interpreter);
    return ok;
}

const char *interpreter_say(Interpreter *interpreter, const char *text) {
    if (!interpreter_run(interpreter, text))
        fail_msg("%s", error_message());
    return interpreter->printed;
}

const void *interpreter_atom(Interpreter *interpreter, Array *array, int64_t id) {
    Atoms *atoms = &interpreter->script.simulation.system.atoms;
    const int64_t *ids = array_read(&atoms->id, HOST);
    int i = 0;
    while (i < atoms->count && ids[i] != id)
        i++;
    assert_true(i < atoms->count);
    return (const char *)array_read(array, HOST) + (size_t)i * array->item_size;
}
