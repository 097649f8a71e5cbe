#include "script/output.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/dump.h"
#include "io/summary.h"
#include "io/thermo.h"
#include "measure/compute.h"
#include "measure/keywords.h"
#include "script/commands.h"
#include "script/reports.h"

#include <inttypes.h>
#include <string.h>

struct Output {
    Gauge gauge;
    Thermo *thermo;
    Dump **dumps;
    int dump_count;
};

Output *output_new(Script *script) {
    Output *output = NEW(Output);
    gauge_init(&output->gauge, &script->simulation, script_variables(script));
    output->thermo = thermo_new(&output->gauge);
    return output;
}

void output_free(Output *output) {
    for (int d = 0; d < output->dump_count; d++)
        dump_free(output->dumps[d]);
    free(output->dumps);
    thermo_free(output->thermo);
    gauge_release(&output->gauge);
    free(output);
}

bool output_has_keyword(const char *name) {
    return keyword_find(name);
}

bool output_keyword_value(Script *script, const char *name, double *value) {
    const Keyword *keyword = keyword_find(name);
    if (!keyword)
        return FAIL("unknown thermo keyword '%s'", name);
    script->output->gauge.lattice_spacing = script_lattice_spacing(script);
    return keyword_value(keyword, &script->output->gauge, value);
}

bool output_compute_value(Script *script, const char *name, double *value) {
    return compute_value(&script->output->gauge, name, false, value);
}

static bool run_compute(Script *script, Words *words) {
    const char *id = NULL;
    GroupMask group = 0;
    TRY(script_read_id(words, "compute ID", &id));
    TRY(script_read_group(script, words, &group));
    commands_strip_suffix(words);
    if (strcmp(words_peek(words), "pair") == 0) /* a pair style's name follows */
        commands_strip_suffix(&(Words){words->word, words->count, words->next + 1});
    return compute_add(&script->output->gauge, id, group, words);
}

static bool run_uncompute(Script *script, Words *words) {
    const char *id = NULL;
    return words_text(words, "compute ID", &id) && compute_remove(&script->output->gauge, id);
}

static bool run_thermo(Script *script, Words *words) {
    return thermo_set_interval(script->output->thermo, words);
}

static bool run_thermo_style(Script *script, Words *words) {
    return thermo_set_style(script->output->thermo, words);
}

static bool run_thermo_modify(Script *script, Words *words) {
    return thermo_modify(script->output->thermo, words);
}

/* -1 if there is none. */
static int find_dump(const Output *output, const char *id) {
    for (int d = 0; d < output->dump_count; d++)
        if (strcmp(dump_id(output->dumps[d]), id) == 0)
            return d;
    return -1;
}

static bool read_dump(const Output *output, Words *words, int *index) {
    const char *id = NULL;
    TRY(words_text(words, "dump ID", &id));
    *index = find_dump(output, id);
    return *index >= 0 || FAIL("there is no dump with the ID '%s'", id);
}

static bool run_dump(Script *script, Words *words) {
    Output *output = script->output;
    const char *id = NULL;
    GroupMask group = 0;
    Dump *dump = NULL;
    TRY(words_text(words, "dump ID", &id));
    if (find_dump(output, id) >= 0)
        return FAIL("there is already a dump with the ID '%s'; undump it first", id);
    TRY(script_read_group(script, words, &group));
    TRY(dump_new(id, group, words, &output->gauge, &dump));
    output->dumps = memory_resize(output->dumps, (size_t)output->dump_count + 1, sizeof(Dump *));
    output->dumps[output->dump_count++] = dump;
    return true;
}

static bool run_dump_modify(Script *script, Words *words) {
    int index = 0;
    TRY(read_dump(script->output, words, &index));
    return dump_modify(script->output->dumps[index], words);
}

static bool run_undump(Script *script, Words *words) {
    Output *output = script->output;
    int index = 0;
    TRY(read_dump(output, words, &index));
    dump_free(output->dumps[index]);
    output->dump_count--;
    for (int d = index; d < output->dump_count; d++)
        output->dumps[d] = output->dumps[d + 1];
    return true;
}

typedef struct {
    bool upto, post;
    bool pre; /* a hint: every run is set up afresh */
} RunOptions;

static bool read_run(Words *words, int64_t now, int64_t *steps, RunOptions *options) {
    static const Field fields[] = {
        {"upto", FIELD_SWITCH, AT(RunOptions, upto)},
        {"pre", FIELD_FLAG, AT(RunOptions, pre)},
        {"post", FIELD_FLAG, AT(RunOptions, post)},
    };
    TRY(words_int64(words, "the number of steps", 0, LARGEST_EXACT_INTEGER, steps));
    TRY(fields_read_keywords(words, "run keyword", fields, COUNT_OF(fields), options));
    if (options->upto && *steps < now)
        return FAIL("cannot run up to step %" PRId64 " from step %" PRId64, *steps, now);
    *steps -= options->upto ? now : 0;
    return *steps <= LARGEST_EXACT_INTEGER - now ||
           FAIL("the run would pass the last step there is, %" PRId64, LARGEST_EXACT_INTEGER);
}

static bool observe_run(Output *output, int64_t steps, Observer *extra) {
    const Fix *fixes = output->gauge.simulation->fixes;
    int count = output->dump_count + 1 + (extra != NULL), next = output->dump_count;
    for (const Fix *fix = fixes; fix; fix = fix->next)
        count += fix->observer != NULL;
    Observer **observers = memory_zeroed((size_t)count, sizeof(Observer *));
    for (int d = 0; d < output->dump_count; d++)
        observers[d] = dump_observer(output->dumps[d]);
    for (const Fix *fix = fixes; fix; fix = fix->next)
        if (fix->observer)
            observers[next++] = fix->observer;
    if (extra)
        observers[next++] = extra;
    observers[next] = thermo_observer(output->thermo);

    gauge_begin_run(&output->gauge, thermo_is_per_atom(output->thermo));
    bool finished = simulation_run(output->gauge.simulation, steps, observers, count);
    gauge_end_run(&output->gauge);
    free(observers);
    return finished;
}

bool output_run(Script *script, int64_t steps, Observer *extra) {
    script->output->gauge.lattice_spacing = script_lattice_spacing(script);
    script->running = true;
    bool finished = observe_run(script->output, steps, extra);
    script->running = false;
    return finished;
}

static bool run_run(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    RunOptions options = {.post = true};
    int64_t steps = 0;
    TRY(read_run(words, simulation->clock.step, &steps, &options));
    if (script->holds_run) {
        script->held_steps = steps;
        return true;
    }
    TRY(output_run(script, steps, NULL));
    summary_print_loop_time(simulation);
    if (options.post)
        summary_print_details(simulation);
    if (script->reports)
        reports_add_run(script->reports, simulation);
    log_flush(simulation->log);
    return true;
}

static const Command commands[] = {
    {"compute", run_compute, AFTER_BOX, "ID group pair|pe/atom|stress/atom [argument...]"},
    {"dump", run_dump, AFTER_BOX, "ID group atom|custom|xyz N file [column...]"},
    {"dump_modify", run_dump_modify, AFTER_BOX, "ID keyword value..."},
    {"run", run_run, AFTER_BOX, "N [upto] [pre yes|no] [post yes|no]"},
    {"thermo", run_thermo, ANY_TIME, "N|v_name"},
    {"thermo_modify", run_thermo_modify, ANY_TIME, "keyword value..."},
    {"thermo_style", run_thermo_style, ANY_TIME, "one|multi|yaml|custom [keyword...]"},
    {"uncompute", run_uncompute, AFTER_BOX, "ID"},
    {"undump", run_undump, AFTER_BOX, "ID"},
};

const CommandTable output_commands = {commands, COUNT_OF(commands)};
