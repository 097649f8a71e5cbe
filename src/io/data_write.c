/* Writing a data file, with atoms in the order of their ids and, but for coefficients, numbers
 * that read back exactly. */
#include "io/data_file.h"

#include "base/memory.h"
#include "io/data_write_terms.h"
#include "io/text_file.h"
#include "system/atom_style.h"

#include <inttypes.h>
#include <string.h>

/* Writes a line of numbers that `ending` follows. */
static void write_numbers(FILE *stream, const double *values, int count, const char *ending) {
    Format format = format_round_trip();
    for (int k = 0; k < count; k++) {
        char text[LONGEST_VALUE];
        format_print(&format, values[k], NULL, text);
        fprintf(stream, "%s%s", k > 0 ? " " : "", text);
    }
    fprintf(stream, "%s\n", ending);
}

static void write_header(FILE *stream, Simulation *simulation) {
    static const char *const bounds[] = {" xlo xhi", " ylo yhi", " zlo zhi"};
    System *system = &simulation->system;
    const Box *box = system_box(system, HOST);
    fprintf(stream,
            "LAMMPS data file via write_data, duomd %s, timestep = %" PRId64 ", units = %s\n\n",
            DUOMD_VERSION, simulation->clock.step, system->units->name);
    fprintf(stream, "%" PRId64 " atoms\n%d atom types\n", system->atoms.total,
            system->atoms.type_count);
    const Topology *topology = &system->topology;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (topology->type_count[kind] > 0)
            fprintf(stream, "%" PRId64 " %ss\n%d %s types\n", topology->total[kind],
                    kind_names[kind], topology->type_count[kind], kind_names[kind]);
    fputc('\n', stream);
    for (int axis = 0; axis < 3; axis++)
        write_numbers(stream, (double[]){box->lo.at[axis], box->hi.at[axis]}, 2, bounds[axis]);
    if (box->triclinic)
        write_numbers(stream, (double[]){box->xy, box->xz, box->yz}, 3, " xy xz yz");
}

static void write_masses(FILE *stream, Atoms *atoms) {
    const double *mass = array_read(&atoms->mass, HOST);
    fputs("\nMasses\n\n", stream);
    for (int type = 1; type <= atoms->type_count; type++)
        write_numbers(stream, (double[]){type, mass[type]}, 2, "");
}

/* With no `stream`, it only checks that the coefficients are known. */
static bool write_pair_coefficients(FILE *stream, const Simulation *simulation,
                                    WriteDataOptions options) {
    const Pair *pair = simulation->pair;
    int type_count = simulation->system.atoms.type_count;
    bool all_pairs = options.lists_all_pairs;
    if (!pair || options.skips_coefficients || !pair_has_printable_coefficients(pair))
        return true;
    if (stream)
        fprintf(stream, "\n%s Coeffs # %s\n\n", all_pairs ? "PairIJ" : "Pair",
                pair_style_name(pair));
    for (int i = 1; i <= type_count; i++)
        for (int j = i; j <= (all_pairs ? type_count : i); j++) {
            if (stream)
                fprintf(stream, all_pairs ? "%d %d" : "%d", i, j);
            TRY(pair_print_coefficients(pair, i, j, all_pairs, stream));
            if (stream)
                fputc('\n', stream);
        }
    return true;
}

/* Copies text, with each number that is not written as an integer rounded to six digits. */
static void write_rounded(FILE *stream, char *text) {
    while (*text) {
        size_t length = strcspn(text, " \n");
        char separator = text[length];
        double number = 0;
        int64_t integer = 0;
        text[length] = '\0';
        if (!text_to_int64(text, &integer) && text_to_number(text, &number))
            fprintf(stream, "%g", number);
        else
            fputs(text, stream);
        if (separator)
            fputc(separator, stream);
        text += length + (separator != '\0');
    }
}

/* LAMMPS rounds them, and a run from the file is to give the numbers that its run gives. */
static void write_coefficients(FILE *stream, Simulation *simulation, WriteDataOptions options) {
    char *text = NULL;
    size_t size = 0;
    FILE *exact = open_memstream(&text, &size);
    if (!exact)
        error_fatal("out of host memory while writing coefficients");
    write_pair_coefficients(exact, simulation, options);
    data_write_bonded_coefficients(exact, simulation);
    fclose(exact);
    write_rounded(stream, text);
    free(text);
}

typedef struct {
    TextFile *file;
    const char *title;
    Layout layout;
    char *const *labels;
} AtomSection;

static void write_atom_rows(const Snapshot *part, void *context) {
    AtomSection *section = context;
    if (part->first_atom == 0 && part->atom_total > 0)
        fprintf(section->file->stream, "\n%s\n\n", section->title);
    text_file_write_atoms(section->file, part, &section->layout, section->labels);
}

/* `names` ends with NULL, and "element" stands for the type's label. Collective; `file` is open on
 * rank 0 alone. */
static bool write_atom_section(TextFile *file, Simulation *simulation, const char *title,
                               const char *const *names) {
    Selection selection = selection_of(GROUP_ALL, names);
    AtomSection section = {file, title,
                           .labels = simulation->system.topology.labels[ATOM_TYPES].of_type};
    for (int c = 0; c < selection.count; c++)
        layout_add(&section.layout, names[c], names[c], selection.properties[c].kind);
    bool resolved = layout_resolve(&section.layout, format_of("%d"), format_round_trip());
    if (resolved)
        snapshot_visit(simulation, &selection, write_atom_rows, &section);
    layout_release(&section.layout);
    selection_release(&selection);
    return resolved;
}

static bool write_atoms(TextFile *file, Simulation *simulation, WriteDataOptions options) {
    static const char *const place[] = {"x", "y", "z", "ix", "iy", "iz", NULL};
    const System *system = &simulation->system;
    const char *names[4 + COUNT_OF(place)] = {"id"}, **next = names + 1;
    if (system->atoms.has_molecules)
        *next++ = "mol";
    *next++ = options.uses_labels && data_has_all_labels(system, ATOM_TYPES) ? "element" : "type";
    if (system->atoms.has_charge)
        *next++ = "q";
    memcpy(next, place, sizeof place);
    char *title = memory_printf("Atoms # %s", atom_style_name(system));
    bool written = write_atom_section(file, simulation, title, names);
    free(title);
    return written;
}

static bool write_sections(TextFile *file, Simulation *simulation, WriteDataOptions options) {
    static const char *const velocity[] = {"id", "vx", "vy", "vz", NULL};
    if (file->stream) {
        write_header(file->stream, simulation);
        if (!options.skips_labels)
            data_write_labels(file->stream, &simulation->system);
        write_masses(file->stream, &simulation->system.atoms);
        if (!options.skips_coefficients)
            write_coefficients(file->stream, simulation, options);
    }
    TRY(write_atoms(file, simulation, options));
    TRY(write_atom_section(file, simulation, "Velocities", velocity));
    data_write_terms(file->stream, simulation, options);
    return true;
}

bool data_file_write(Simulation *simulation, const char *name, WriteDataOptions options) {
    const Comm *comm = simulation->comm;
    TRY(system_check_masses(&simulation->system));
    if (!write_pair_coefficients(NULL, simulation, options))
        return FAIL("%s; or add the keyword nocoeff", error_message());
    TRY(simulation_wrap_atoms(simulation));

    TextFile file = {0};
    TRY(comm_agree(comm, comm->rank != 0 ||
                             (text_file_check_name(name) &&
                              text_file_open(&file, name, simulation->clock.step, 0, false))));
    bool written =
        write_sections(&file, simulation, options) && comm_agree(comm, text_file_close(&file));
    text_file_release(&file);
    return written;
}
