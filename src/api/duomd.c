/* The functions of include/duomd.h. */
#include "api/atom_table.h"
#include "api/instance.h"
#include "base/memory.h"
#include "measure/keywords.h"
#include "script/syntax.h"

#include <omp.h>
#include <string.h>
#include <unistd.h>

/* Words, with the text that they point into. */
typedef struct {
    char *text;
    Words words;
} Phrase;

typedef struct Belongings {
    Comm *comm;
    Log log;
    Phrase flags; /* the options and the reports borrow from it */
    Options options;
    Reports reports;
} Belongings;

/* Takes over `text`. Release the phrase after a failure too. */
static bool phrase_split(Phrase *phrase, char *text) {
    *phrase = (Phrase){.text = text};
    return syntax_split(text, &phrase->words);
}

static void phrase_release(Phrase *phrase) {
    free(phrase->words.word);
    free(phrase->text);
}

static bool check_given(const void *argument, const char *what) {
    return argument || FAIL("%s is NULL", what);
}

static bool read_flags(Belongings *own, const char *flags) {
    const Options *options = &own->options;
    TRY(phrase_split(&own->flags, memory_printf("duomd -log none %s", flags ? flags : "")));
    int callers_place = optind; /* it may be reading its own options with getopt */
    bool ok = options_read(&own->options, own->flags.words.count, own->flags.words.word);
    optind = callers_place;
    TRY(ok);
    if (options->input)
        return FAIL("the library takes no -in; call duomd_run_file");
    return (options->action == ACTION_RUN && !options->batch.checkpoint &&
            options->batch.time_limit == 0) ||
           FAIL("--checkpoint, --time-limit, --help and --version are for the program alone");
}

static bool free_belongings(Belongings *own, bool ok) {
    ok = reports_close(&own->reports, &own->log, ok);
    ok = instance_close_log(&own->log, own->comm) && ok;
    options_release(&own->options);
    phrase_release(&own->flags);
    comm_close(own->comm);
    free(own);
    return ok;
}

Duomd *duomd_open(MPI_Comm communicator, const char *options) {
    Comm *comm = comm_open(&communicator);
    if (!comm)
        return NULL;
    Belongings *own = NEW(Belongings);
    *own = (Belongings){
        .comm = comm, .log.screen = comm->rank == 0 ? stdout : NULL, .reports.comm = comm};
    bool ok = comm_agree(comm, read_flags(own, options)) &&
              instance_open_log(&own->log, comm, &own->options, false) &&
              reports_open(&own->reports, comm, own->options.reports);
    Surroundings surroundings = {comm, &own->log, &own->reports, .backend = cuda_backend()};
    Duomd *duomd = ok ? instance_open(surroundings, &own->options) : NULL;
    if (duomd)
        duomd->belongings = own;
    else
        free_belongings(own, false);
    return duomd;
}

bool duomd_close(Duomd *duomd) {
    if (!duomd)
        return true;
    Belongings *own = duomd->belongings;
    instance_free(duomd);
    return !own || free_belongings(own, true);
}

/* Unless the user has chosen a number of threads, a rank keeps to its share of the cores. */
static bool interpret(Script *script, bool (*run)(Script *script, const char *text),
                      const char *text) {
    int callers_threads = omp_get_max_threads();
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(int_min(callers_threads, script->simulation.comm->cores));
    script->has_quit = false;
    script->exit_status = 0;
    bool ok = run(script, text);
    omp_set_num_threads(callers_threads);
    return ok && (script->exit_status == 0 ||
                  FAIL("the script has quit with status %d", script->exit_status));
}

/* A comment would hide the lines after it. */
static bool check_one_line(const char *command) {
    const char *rest = command + strcspn(command, "\n");
    return rest[strspn(rest, " \t\r\n")] == '\0' || strstr(command, "\"\"\"") ||
           FAIL("a command is one line; give each to duomd_run_command by itself");
}

bool duomd_run_command(Duomd *duomd, const char *command) {
    TRY(check_given(duomd, "the instance") && check_given(command, "the command"));
    return check_one_line(command) && interpret(&duomd->script, script_run_statement, command);
}

bool duomd_run_file(Duomd *duomd, const char *path) {
    TRY(check_given(duomd, "the instance"));
    return duomd->batch ? batch_run(duomd->batch, &duomd->script)
                        : interpret(&duomd->script, script_run_file, path);
}

static bool check_query(const Duomd *duomd, const char *name, const double *value) {
    return check_given(duomd, "the instance") && check_given(name, "the name") &&
           check_given(value, "the place of the values");
}

bool duomd_thermo(Duomd *duomd, const char *keyword, double *value) {
    TRY(check_query(duomd, keyword, value));
    Phrase name;
    const Keyword *found = NULL;
    bool ok = phrase_split(&name, memory_text(keyword)) && keyword_read(&name.words, &found) &&
              words_end(&name.words);
    phrase_release(&name);
    return ok && keyword_value(found, &duomd->script.gauge, value);
}

bool duomd_variable(Duomd *duomd, const char *name, double *value) {
    return check_query(duomd, name, value) && script_evaluate_variable(&duomd->script, name, value);
}

bool duomd_gather(Duomd *duomd, const char *columns, double *values, size_t count) {
    TRY(check_query(duomd, columns, values));
    Phrase names;
    bool ok = phrase_split(&names, memory_text(columns)) &&
              atom_table_gather(&duomd->script, names.words, values, count);
    phrase_release(&names);
    return ok;
}

bool duomd_scatter(Duomd *duomd, const char *columns, const double *values, size_t count) {
    TRY(check_query(duomd, columns, values));
    Phrase names;
    bool ok = phrase_split(&names, memory_text(columns)) &&
              atom_table_scatter(&duomd->script, names.words, values, count);
    phrase_release(&names);
    return ok;
}

const char *duomd_last_error(void) {
    return error_message();
}

const char *duomd_version(void) {
    return DUOMD_VERSION;
}
