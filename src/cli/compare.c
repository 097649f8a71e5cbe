#include "cli/compare.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/compare_command.h"
#include "cli/compare_timing.h"
#include "io/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Once half the threads are this much slower than the fastest count, fewer still cannot win. */
static const double HOPELESS_SLOWDOWN = 1.3;

typedef struct {
    const Comm *comm;
    const Options *options;
    const DeviceBackend *backend;
    int own_threads; /* of this rank, as it was started */
    TimingPlan plan; /* of the latest rehearsal */
    Comparison comparison;
} Contest;

static void add_note(Comparison *comparison, char *note) {
    comparison->notes[comparison->note_count++] = note;
}

static Contender *add_contender(Contest *contest, Mode mode) {
    Comparison *comparison = &contest->comparison;
    Contender *contender = &comparison->contenders[comparison->contender_count++];
    contender->placement = contest->options->placement;
    contender->placement.mode = mode;
    contender->kspace_hidden = NAN;
    contender->threads = (int)comm_max_int64(contest->comm, contest->own_threads);
    return contender;
}

static void name_contender(const Comparison *comparison, Contender *contender) {
    const Placement *placement = &contender->placement;
    if (comparison->device)
        snprintf(contender->name, sizeof contender->name, "%s%s", mode_names[placement->mode],
                 placement->overlap ? "" : ", no overlap");
    else
        snprintf(contender->name, sizeof contender->name, "cpu, %s, %d thread%s",
                 precision_names[placement->precision], contender->threads,
                 contender->threads == 1 ? "" : "s");
}

static void show_progress(const Contest *contest, const char *name) {
    if (contest->comm->rank == 0 && isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s%s", *name ? "Timing " : "", name);
}

static bool moves_atoms(const Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->integrates)
            return true;
    return false;
}

static void describe_system(Comparison *comparison, const Simulation *simulation) {
    comparison->units = simulation->system.units;
    comparison->atoms = simulation->system.atoms.total;
    comparison->timestep = simulation->clock.timestep;
    if (!moves_atoms(simulation))
        add_note(comparison, memory_text("No fix moves the atoms in the first run, so these times "
                                         "leave out integration and most list builds."));
}

static bool explain_missing_file(const Options *options) {
    if (strstr(error_message(), strerror(ENOENT)) && access(options->input, F_OK) == 0)
        error_set("%s (compare writes no files; if the script makes this one, run it once first)",
                  error_message());
    return false;
}

static bool interpret_to_first_run(const Options *options, Script *script) {
    script->holds_run = true;
    TRY(options_define_variables(options, script));
    TRY(script_run_file(script, options->input) || explain_missing_file(options));
    return script->held_steps >= 0 ||
           FAIL("%s has no run command, so there is nothing to compare; add one, such as 'run 100'",
                options->input);
}

typedef enum { REHEARSAL, MEASUREMENT } Pass;

static bool spend_script(Contest *contest, Script *script, Pass pass, Contender *contender) {
    const Options *options = contest->options;
    TRY(interpret_to_first_run(options, script));
    if (!contest->comparison.units)
        describe_system(&contest->comparison, &script->simulation);
    int64_t last_step = script->simulation.clock.step + script->held_steps;
    if (pass == REHEARSAL ? timing_rehearse(script, &contest->plan)
                          : timing_measure(script, &contest->plan, contender))
        return true;
    if (script->simulation.clock.step > last_step)
        error_set("%s (this is past the script's own run; --steps N --tune off takes fewer steps)",
                  error_message());
    return FAIL_AT("%s: %s", options->input, contender->name);
}

/* Interprets the script afresh, so that every pass starts from the same state. */
static bool make_pass(Contest *contest, Pass pass, Contender *contender) {
    Placement placement = contender->placement;
    Log silence = {0};
    Script script;
    name_contender(&contest->comparison, contender);
    TRY(placement_open(&placement, contest->backend, contest->comm));
    show_progress(contest, contender->name);
    omp_set_num_threads(int_min(contender->threads, contest->own_threads));
    output_files_discard(true);
    script_init(&script, contest->comm, &silence, placement);
    int folder = open(".", O_PATH); /* which `shell cd` may leave */
    bool ok = spend_script(contest, &script, pass, contender);
    if (fchdir(folder) != 0 && ok)
        ok = FAIL("cannot return to the working folder");
    close(folder);
    script_release(&script);
    output_files_discard(false);
    omp_set_num_threads(contest->own_threads);
    show_progress(contest, "");
    placement_close(&placement);
    return ok;
}

static bool measure(Contest *contest, Contender *contender) {
    const Options *options = contest->options;
    contest->plan = (TimingPlan){.steps = options->steps, .wants_timeline = options->html};
    return make_pass(contest, REHEARSAL, contender) && make_pass(contest, MEASUREMENT, contender);
}

/* Both follow one plan, so they take the same steps at the same cutoff. */
static bool measure_with_and_without_overlap(Contest *contest, Mode mode) {
    Contender *overlapped = add_contender(contest, mode), *serial = add_contender(contest, mode);
    serial->placement.overlap = false;
    TRY(measure(contest, overlapped));
    TRY(make_pass(contest, MEASUREMENT, serial));
    if (serial->host_kspace_seconds > 0)
        overlapped->kspace_hidden =
            (serial->seconds - overlapped->seconds) / serial->host_kspace_seconds;
    return true;
}

static bool measure_modes(Contest *contest) {
    TRY(measure(contest, add_contender(contest, MODE_CPU)));
    TRY(measure(contest, add_contender(contest, MODE_OFFLOAD)));
    TRY(measure_with_and_without_overlap(contest, MODE_REVERSE_OFFLOAD));
    return measure(contest, add_contender(contest, MODE_HOMOGENEOUS));
}

/* Precision is the user's to choose, so a row in the other one never wins. */
static const Contender *fastest(const Comparison *comparison) {
    const Contender *best = comparison->contenders;
    for (const Contender *contender = best;
         contender < comparison->contenders + comparison->contender_count; contender++)
        if (contender->placement.precision == best->placement.precision &&
            contender->seconds < best->seconds)
            best = contender;
    return best;
}

static bool measure_threads_and_precisions(Contest *contest) {
    const Comparison *comparison = &contest->comparison;
    Contender *contender = add_contender(contest, MODE_CPU);
    TRY(measure(contest, contender));
    while (contender->threads > 1 && comparison->contender_count + 1 < MOST_CONTENDERS &&
           contender->seconds <= HOPELESS_SLOWDOWN * fastest(comparison)->seconds) {
        int half = contender->threads / 2;
        contender = add_contender(contest, MODE_CPU);
        contender->threads = half;
        TRY(measure(contest, contender));
    }
    contender = add_contender(contest, MODE_CPU);
    contender->placement.precision =
        contender->placement.precision == PRECISION_MIXED ? PRECISION_DOUBLE : PRECISION_MIXED;
    return measure(contest, contender);
}

/* The device stays open throughout, so that it is started once. */
static bool measure_all(Contest *contest) {
    Comparison *comparison = &contest->comparison;
    Placement any = {.mode = MODE_AUTO};
    TRY(placement_open(&any, contest->backend, contest->comm));
    if (!any.has_device) {
        add_note(comparison, memory_printf("offload, reverse-offload and homogeneous are missing: "
                                           "they need a GPU, but %s.",
                                           error_message()));
        return measure_threads_and_precisions(contest);
    }
    comparison->device = memory_text(device()->name());
    bool ok = measure_modes(contest);
    placement_close(&any);
    return ok;
}

static void note_untuned_rows(Comparison *comparison) {
    Text note = {0};
    for (int c = 0; c < comparison->contender_count; c++) {
        if (!comparison->contenders[c].too_slow_to_tune)
            continue;
        text_append_all(&note, note.chars ? "; " : "Timed without tuning, which would take long: ");
        text_append_all(&note, comparison->contenders[c].name);
    }
    if (note.chars) {
        text_append_all(&note, ".");
        add_note(comparison, note.chars);
    }
}

static bool write_reports(const Comparison *comparison, const Comm *comm, const Options *options) {
    const char *json = options->reports.json, *html = options->html;
    TRY(!json || comparison_write_json(comparison, comm, json));
    return comm_agree(comm, comm->rank > 0 || !html || comparison_write_page(comparison, html));
}

/* What is wrong with a file should show before the timing, and not after it. */
static bool check_files(const Options *options) {
    struct stat status;
    if (!options->input || (stat(options->input, &status) == 0 && !S_ISREG(status.st_mode) &&
                            !S_ISDIR(status.st_mode)))
        return FAIL("compare reads the script once for each mode, so it cannot take standard input "
                    "or a pipe; name a file with -in FILE");
    TRY(!options->reports.json || text_file_check_name(options->reports.json));
    return !options->html || text_file_check_name(options->html);
}

static void release(Comparison *comparison) {
    for (int c = 0; c < comparison->contender_count; c++)
        free(comparison->contenders[c].timeline.bars);
    for (int n = 0; n < comparison->note_count; n++)
        free(comparison->notes[n]);
    free(comparison->command);
    free(comparison->device);
}

bool compare_modes(Log *log, const Comm *comm, const Options *options,
                   const DeviceBackend *backend) {
    TRY(comm_agree(comm, comm->rank > 0 || check_files(options)));
    Contest contest = {.comm = comm,
                       .options = options,
                       .backend = backend,
                       .own_threads = omp_get_max_threads(),
                       .comparison = {.input = options->input, .ranks = comm->size}};
    Comparison *comparison = &contest.comparison;
    bool ok = measure_all(&contest);
    if (ok) {
        note_untuned_rows(comparison);
        comparison->best = fastest(comparison);
        comparison->command = comparison_command(comparison, comparison->best, options);
        comparison_print(comparison, log);
        ok = write_reports(comparison, comm, options);
    }
    release(comparison);
    return ok;
}
