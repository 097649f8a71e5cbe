#include "io/data_write_terms.h"

#include "base/memory.h"
#include "io/data_sections.h"
#include "io/snapshot.h"

#include <inttypes.h>

bool data_has_all_labels(const System *system, int kind) {
    int count = type_count_of(system, kind);
    for (int type = 1; type <= count; type++)
        if (!label_of(system, kind, type))
            return false;
    return count > 0;
}

void data_write_labels(FILE *stream, const System *system) {
    for (int k = 0; k < TYPE_KINDS; k++) {
        int kind = (ATOM_TYPES + k) % TYPE_KINDS; /* atoms first */
        if (!data_has_all_labels(system, kind))
            continue;
        fprintf(stream, "\n%s\n\n", label_section_names[kind]);
        for (int type = 1; type <= type_count_of(system, kind); type++)
            fprintf(stream, "%d %s\n", type, label_of(system, kind, type));
    }
}

void data_write_bonded_coefficients(FILE *stream, const Simulation *simulation) {
    for (int s = 0; s < BONDED_SECTION_COUNT; s++) {
        const BondedSection *section = &bonded_sections[s];
        int count = simulation->system.topology.type_count[section->kind];
        if (count == 0 || !bonded_can_print(simulation->bonded, &simulation->system, section))
            continue;
        fprintf(stream, "\n%s", section->name);
        if (!section->keyword)
            fprintf(stream, " # %s", bonded_style_name(simulation->bonded, section->kind));
        fputs("\n\n", stream);
        for (int type = 1; type <= count; type++) {
            fprintf(stream, "%d", type);
            bonded_print_row(simulation->bonded, section, type, stream);
            fputc('\n', stream);
        }
    }
}

typedef struct {
    FILE *stream;
    System *system;
    int kind;
    bool is_labelled;
    int64_t rows; /* so far */
} TermSection;

/* `holders` has the id and the pattern of each atom. */
static void write_term_rows(const Snapshot *holders, void *context) {
    TermSection *section = context;
    FILE *stream = section->stream;
    int kind = section->kind;
    TopologyView view = topology_view(section->system, HOST);
    if (holders->first_atom == 0)
        fprintf(stream, "\n%s\n\n", term_section_names[kind]);
    for (int place = 0; place < holders->atom_count; place++) {
        const double *holder = snapshot_atom(holders, place);
        Slice held = view.patterns[(int)holder[1]].terms[kind];
        for (const Term *term = view.terms + held.first; held.count-- > 0; term++) {
            fprintf(stream, "%" PRId64 " ", ++section->rows);
            if (section->is_labelled)
                fputs(label_of(section->system, kind, term->type), stream);
            else
                fprintf(stream, "%d", term->type);
            for (int k = 0; k < term_atom_count(kind); k++)
                fprintf(stream, " %" PRId64, (int64_t)holder[0] + term->offset[k]);
            fputc('\n', stream);
        }
    }
}

void data_write_terms(FILE *stream, Simulation *simulation, WriteDataOptions options) {
    System *system = &simulation->system;
    Selection selection = selection_of(GROUP_ALL, (const char *const[]){"id", NULL});
    selection_add(&selection, (AtomProperty){"pattern", VALUE_INTEGER, .quantity = ATOM_PATTERN});
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        TermSection section = {stream, system, kind,
                               .is_labelled =
                                   options.uses_labels && data_has_all_labels(system, kind)};
        if (system->topology.total[kind] > 0)
            snapshot_visit(simulation, &selection, write_term_rows, &section);
    }
    selection_release(&selection);
}
