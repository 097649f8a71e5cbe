/* Times kernels one at a time in real steps, and places them against the roofline. */
#include "models.h"

#include "accel/trace.h"
#include "api/options.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "comm/probe.h"
#include "script/running.h"

#include <omp.h>
#include <string.h>

static const char help[] =
    "usage: duomd_kernels [KERNEL] -in FILE [-var NAME VALUE...] [--mode MODE] [--precision P]\n"
    "KERNEL is pair, list, spread, gather or qeq; without it, all that the script uses.\n"
    "--mode cpu times them on the host, and --mode homogeneous on the GPU.\n";

enum { TIMED_STEPS = 21, TIMED_BUILDS = 9, MOST_SPANS = 1 << 20, EVERY_KERNEL = -1 };

typedef struct {
    int calls;
    double seconds; /* the median */
    Side side;
} Timing;

typedef struct {
    const Comm *comm;
    int wanted; /* an index of kernel_models, or EVERY_KERNEL */
    Placement placement;
    Inventory inventory;
    Timing timings[MODEL_COUNT];
    Roofline rooflines[SIDE_COUNT]; /* measured when first needed */
} Bench;

static bool is_form_of(const KernelModel *model, const char *name) {
    for (int k = 0; k < MOST_SPAN_NAMES && model->spans[k]; k++)
        if (strncmp(name, model->spans[k], strlen(model->spans[k])) == 0)
            return true;
    return false;
}

static Timing time_kernel(const KernelModel *model, TraceSpans trace) {
    Timing timing = {0};
    int64_t latest_step = INT64_MIN;
    double *times = memory_zeroed(trace.count + 1, sizeof *times);
    for (const TraceSpan *span = trace.spans; span < trace.spans + trace.count; span++) {
        if (!is_form_of(model, span->name))
            continue;
        bool is_first = span->step != latest_step;
        latest_step = span->step;
        if (is_first && model->skips_first)
            continue;
        times[timing.calls++] = span->end - span->start;
        timing.side = span->lane >= LANE_GPU ? DEVICE : HOST;
    }
    if (timing.calls > 0)
        timing.seconds = probe_median(times, timing.calls);
    free(times);
    return timing;
}

/* The script's first run warms the system up, and the timed steps follow it. */
static bool take_steps(Bench *bench, Script *script) {
    if (script->held_steps < 0)
        return FAIL("the script has no run command");
    TRY(running_take_steps(script, (RunPlan){.steps = script->held_steps}, NULL));
    Trace *trace = trace_start(MOST_SPANS);
    bool ok = running_take_steps(script, (RunPlan){.steps = TIMED_STEPS}, NULL) &&
              inventory_take(&bench->inventory, &script->simulation, TIMED_BUILDS);
    trace_stop(trace);
    for (int k = 0; ok && k < MODEL_COUNT; k++)
        if ((bench->wanted == EVERY_KERNEL || bench->wanted == k) &&
            kernel_models[k].work(&bench->inventory).flops > 0)
            bench->timings[k] = time_kernel(&kernel_models[k], trace_spans(trace));
    trace_free(trace);
    return ok &&
           (bench->wanted == EVERY_KERNEL || bench->timings[bench->wanted].calls > 0 ||
            FAIL("the script has no kernel '%s' to time; leave the name out to see which it has",
                 kernel_models[bench->wanted].name));
}

static void print_setting(const Bench *bench) {
    const Inventory *inventory = &bench->inventory;
    printf("%s in mode %s and %s precision; host threads: %d (%s); GPU: %s\n",
           inventory->pair_style, mode_names[bench->placement.mode],
           precision_names[bench->placement.precision], omp_get_max_threads(),
           isa_name(isa_in_use()), device() ? device()->name() : "not used");
    printf("%.0f atoms, %.0f ghosts, %.0f mesh points\n", inventory->atoms, inventory->ghosts,
           inventory->mesh_points);
    printf("%s: %.0f slots, %.0f listed pairs, %.0f within the cutoff\n\n", inventory->list_kind,
           inventory->slots, inventory->listed_pairs, inventory->close_pairs);
}

static void print_kernel(Bench *bench, const KernelModel *model, Timing timing) {
    Roofline *roofline = &bench->rooflines[timing.side];
    if (roofline->peak == 0)
        *roofline = probe_roofline(bench->comm, timing.side, bench->placement.precision, true);
    Work work = model->work(&bench->inventory);
    double intensity = work.flops / work.bytes, rate = work.flops / timing.seconds;
    double roof = fmin(roofline->peak, roofline->bandwidth * intensity);
    printf("%-7s %-4s %5d %10.1f %10.2f %9.2f %9.2f %9.1f %9.1f %6.1f%% %s\n", model->name,
           timing.side == HOST ? "host" : "GPU", timing.calls, timing.seconds * 1e6,
           work.flops / 1e6, work.bytes / 1e6, intensity, rate / 1e9, roof / 1e9, 100 * rate / roof,
           roof < roofline->peak ? "memory" : "arithmetic");
}

static void print_results(Bench *bench) {
    print_setting(bench);
    printf("%-7s %-4s %5s %10s %10s %9s %9s %9s %9s %7s %s\n", "kernel", "side", "calls", "us",
           "Mflop", "MB", "flop/byte", "GFLOP/s", "roof", "share", "roof is");
    for (int k = 0; k < MODEL_COUNT; k++)
        if (bench->timings[k].calls > 0)
            print_kernel(bench, &kernel_models[k], bench->timings[k]);
    for (Side side = HOST; side < SIDE_COUNT; side++)
        if (bench->rooflines[side].peak > 0)
            printf("\n%s roofline: %.1f GFLOP/s, %.1f GB/s\n", side == HOST ? "host" : "GPU",
                   bench->rooflines[side].peak / 1e9, bench->rooflines[side].bandwidth / 1e9);
}

static bool run_script(Bench *bench, const Options *options) {
    Log log = {0};
    Script script;
    script_init(&script, bench->comm, &log, bench->placement);
    script.holds_run = true;
    bool ok = options_define_variables(options, &script) &&
              script_run_file(&script, options->input) && take_steps(bench, &script);
    if (ok)
        print_results(bench);
    script_release(&script);
    if (log.file)
        fclose(log.file);
    return ok;
}

static bool act(Bench *bench, const Options *options) {
    if (options->action != ACTION_RUN || !options->input) {
        fputs(help, stdout);
        return options->action != ACTION_RUN || FAIL("name the script with -in FILE");
    }
    if (bench->comm->size > 1)
        return FAIL("kernels are timed on one rank; start it without mpiexec");
    bench->placement = options->placement;
    bench->placement.overlap = bench->placement.tune = false;
    TRY(placement_open(&bench->placement, cuda_backend(), bench->comm));
    bench->placement.may_choose = false;
    output_files_discard(true);
    bool ok = run_script(bench, options);
    placement_close(&bench->placement);
    return ok;
}

int main(int argc, char **argv) {
    Comm *comm = comm_start(&argc, &argv);
    Bench bench = {.comm = comm, .wanted = EVERY_KERNEL};
    int named = argc > 1 && argv[1][0] != '-';
    Words kernel = {.word = argv + 1, .count = named};
    Options options = {0};
    bool ok = (!named || WORDS_ROW(&kernel, "kernel", kernel_models, &bench.wanted)) &&
              options_read(&options, argc - named, argv + named) && act(&bench, &options);
    if (!ok && comm->rank == 0)
        fprintf(stderr, "ERROR: %s\n", error_message());
    options_release(&options);
    comm_finish(comm);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
