/* An interpreter on the CPU, for tests that speak the input language. */
#pragma once

#include "script/script.h"

typedef struct {
    Script script;
    Log log;
    char *printed; /* what the latest call of interpreter_run put on the screen */
    size_t printed_size;
} Interpreter;

/* cmocka's set-up and tear-down for a group of tests. They start and finish MPI, and make a fresh
 * working folder. */
int interpreter_start(void **state);
int interpreter_finish(void **state);

Interpreter *interpreter_new(void);
void interpreter_free(Interpreter *interpreter);

/* Runs `text` as the file `in`. */
bool interpreter_run(Interpreter *interpreter, const char *text);
/* As interpreter_run, in an interpreter of its own. */
bool interpreter_run_fresh(const char *text);
/* Runs `text` and fails the test, with the message, if it is refused. Returns what it printed. */
const char *interpreter_say(Interpreter *interpreter, const char *text);
/* The item of a per-atom array that belongs to the atom with this ID. */
const void *interpreter_atom(Interpreter *interpreter, Array *array, int64_t id);

void write_file(const char *path, const char *text);
