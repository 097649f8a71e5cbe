#include "cli/probe_sections.h"

#include "base/memory.h"

static const double GIGA = 1e9, MICRO = 1e-6, MIB = 1 << 20;

const char probe_why_no_mpi[] =
    "one rank has nobody to talk to; start two or more, as in mpiexec -n 2 duomd probe";

/* Both take the text over. */
static void add_cell(Section *section, char *text) {
    section->cells = memory_resize(section->cells, section->cell_count + 1, sizeof(char *));
    section->cells[section->cell_count++] = text;
}

static void add_note(Section *section, char *text) {
    char **note = section->notes;
    while (*note)
        note++;
    *note = text;
}

static Curve *add_curve(Plot *plot, const char *name) {
    Curve *curve = &plot->curves[plot->curve_count++];
    curve->name = name;
    return curve;
}

/* A column for x, and one for each curve of the first `plot_count` plots. */
static void tabulate(Section *section, const char *x_heading, int plot_count) {
    const Plot *first = section->plots;
    add_cell(section, memory_text(x_heading));
    for (const Plot *plot = first; plot < first + plot_count; plot++)
        for (int c = 0; c < plot->curve_count; c++)
            add_cell(section, memory_printf("%s %s", plot->curves[c].name, plot->y_unit));
    section->columns = section->cell_count;
    for (int i = 0; i < first->point_count; i++) {
        add_cell(section, memory_text(plot_x_label(first, first->x[i]).text));
        for (const Plot *plot = first; plot < first + plot_count; plot++)
            for (int c = 0; c < plot->curve_count; c++)
                add_cell(section, memory_text(plot_y_label(plot->curves[c].y[i]).text));
    }
}

static char *spell_set(const cpu_set_t *set) {
    return CPU_COUNT(set) > 0 ? bindings_spell_set(set) : memory_text("unknown");
}

static void add_rank(Section *section, const Binding *binding) {
    const GpuFacts *gpu = &binding->gpu;
    add_cell(section, memory_printf("%d", binding->rank));
    add_cell(section, memory_text(binding->host));
    add_cell(section, memory_printf("%d", binding->threads));
    add_cell(section, spell_set(&binding->cores));
    add_cell(section, spell_set(&binding->numa_nodes));
    add_cell(section, memory_text(*gpu->name ? gpu->name : "none"));
    add_cell(section, memory_text(*gpu->name ? gpu->pci_id : "-"));
    add_cell(section, gpu->numa_node >= 0 ? memory_printf("%d", gpu->numa_node) : memory_text("-"));
}

static void make_ranks(Section *section, const Probe *probe) {
    static const char *const headings[] = {"rank",      "host", "threads", "cores",
                                           "NUMA node", "GPU",  "PCI id",  "GPU's node"};
    *section = (Section){.title = "Ranks", .columns = COUNT_OF(headings), .is_text = true};
    for (int i = 0; i < COUNT_OF(headings); i++)
        add_cell(section, memory_text(headings[i]));
    for (int rank = 0; rank < probe->rank_count; rank++)
        add_rank(section, &probe->bindings[rank]);
}

/* A plot of rates and a plot of times, against size. */
static void begin_transfers(Section *section, const char *x_title, const double *sizes, int count) {
    Plot plot = {.x_title = x_title, .x_is_bytes = true, .x = sizes, .point_count = count};
    section->plots[0] = section->plots[1] = plot;
    section->plots[0].title = "Bandwidth";
    section->plots[0].y_unit = "GB/s";
    section->plots[1].title = "Latency";
    section->plots[1].y_unit = "us";
    section->plot_count = 2;
}

static void add_transfer(Section *section, const char *name, const double *seconds) {
    const Plot *plot = section->plots;
    Curve *rate = add_curve(&section->plots[0], name), *time = add_curve(&section->plots[1], name);
    for (int i = 0; i < plot->point_count; i++) {
        rate->y[i] = plot->x[i] / seconds[i] / GIGA;
        time->y[i] = seconds[i] / MICRO;
    }
}

static void make_mpi(Section *section, const Probe *probe) {
    *section = (Section){.title = "MPI messages"};
    if (probe->link_count == 0) {
        section->missing = memory_printf("Not measured: %s.", probe_why_no_mpi);
        return;
    }
    begin_transfers(section, "message size", probe->message_sizes, MESSAGE_SIZES);
    for (const Link *link = probe->links; link < probe->links + probe->link_count; link++) {
        add_transfer(section, link->same_host ? "same host" : "other host", link->seconds);
        add_note(section, memory_printf("Half a round trip from rank 0 to rank %d, on %s host.",
                                        link->partner, link->same_host ? "the same" : "another"));
    }
    tabulate(section, "size", 2);
}

static void make_copies(Section *section, const Probe *probe) {
    static const char *const names[] = {[PINNED_TO_DEVICE] = "pinned to GPU",
                                        [PINNED_TO_HOST] = "pinned to host",
                                        [PAGEABLE_TO_DEVICE] = "pageable to GPU",
                                        [PAGEABLE_TO_HOST] = "pageable to host"};
    *section = (Section){.title = "Copies between host and GPU"};
    if (*probe->no_gpu) {
        section->missing = memory_printf("Not measured: it needs a GPU, but %s.", probe->no_gpu);
        return;
    }
    begin_transfers(section, "copy size", probe->copy_sizes, COPY_SIZES);
    for (int kind = 0; kind < COPY_KINDS; kind++)
        add_transfer(section, names[kind], probe->copy_seconds[kind]);
    add_note(section, memory_text("One copy at a time, each waited for."));
    tabulate(section, "size", 1);
}

static void add_roofline(Section *section, Plot *plot, const char *name, const Roofline *roofline) {
    Curve *curve = add_curve(plot, name);
    curve->roof_slope = roofline->bandwidth / GIGA;
    curve->roof_height = roofline->peak / GIGA;
    for (int i = 0; i < ROOFLINE_POINTS; i++)
        curve->y[i] = roofline->flop_rate[i] / GIGA;
    add_note(section, memory_printf("%s: %s GFLOP/s and %s GB/s, which meet at %s flop/byte.", name,
                                    plot_y_label(curve->roof_height).text,
                                    plot_y_label(curve->roof_slope).text,
                                    plot_y_label(roofline->peak / roofline->bandwidth).text));
}

static void add_side(Section *section, const Probe *probe, Side side) {
    const Roofline *rooflines = probe->rooflines[side];
    Plot *plot = &section->plots[section->plot_count++];
    *plot = (Plot){.title = side == HOST ? "Host" : probe->bindings->gpu.name,
                   .x_title = "arithmetic intensity (flop/byte)",
                   .y_unit = "GFLOP/s",
                   .x = rooflines->intensity,
                   .point_count = ROOFLINE_POINTS};
    add_roofline(section, plot, side == HOST ? "host float" : "GPU float",
                 &rooflines[PRECISION_MIXED]);
    add_roofline(section, plot, side == HOST ? "host double" : "GPU double",
                 &rooflines[PRECISION_DOUBLE]);
}

static void make_rooflines(Section *section, const Probe *probe) {
    *section = (Section){.title = "Rooflines"};
    add_note(section,
             memory_printf("%s, with %s vectors and all its threads, on a stream of %.0f MiB.",
                           probe->rank_count > 1 ? "The mean rank while all work" : "One rank",
                           isa_name(isa_in_use()),
                           (double)probe->rooflines[HOST]->stream_bytes / MIB));
    add_side(section, probe, HOST);
    if (*probe->no_gpu)
        section->missing = memory_printf("No GPU roofline: it needs a GPU, but %s.", probe->no_gpu);
    else
        add_side(section, probe, DEVICE);
    tabulate(section, "flop/byte", section->plot_count);
}

void probe_sections_make(Section sections[SECTION_COUNT], const Probe *probe) {
    make_ranks(&sections[SECTION_RANKS], probe);
    make_mpi(&sections[SECTION_MPI], probe);
    make_copies(&sections[SECTION_COPIES], probe);
    make_rooflines(&sections[SECTION_ROOFLINES], probe);
}

void probe_sections_release(Section sections[SECTION_COUNT]) {
    for (Section *section = sections; section < sections + SECTION_COUNT; section++) {
        for (int i = 0; i < MOST_SECTION_NOTES; i++)
            free(section->notes[i]);
        for (int i = 0; i < section->cell_count; i++)
            free(section->cells[i]);
        free(section->cells);
        free(section->missing);
    }
}
