#include "io/data_sections.h"

#include <inttypes.h>

const char *const term_section_names[TERM_KINDS] = {"Bonds", "Angles", "Dihedrals", "Impropers"};
const char *const label_section_names[TYPE_KINDS] = {"Bond Type Labels", "Angle Type Labels",
                                                     "Dihedral Type Labels", "Improper Type Labels",
                                                     "Atom Type Labels"};

static bool is_section_name(const SectionedFile *file) {
    for (int s = 0; s < file->section_count; s++)
        if (data_rows_match(&file->rows, 0, file->sections[s].name))
            return true;
    return false;
}

bool data_sections_read_header(SectionedFile *file, const System *system, int rank_count) {
    DataRows *rows = &file->rows;
    do /* past the further lines of a long title */
        TRY(data_rows_next(rows));
    while (!rows->ended && !is_section_name(file) && !data_rows_is_numeric(rows));
    while (data_rows_is_numeric(rows)) {
        TRY(data_header_read_row(&file->header, rows, system, rank_count));
        TRY(data_rows_next(rows));
    }
    return true;
}

static int64_t header_count(const SectionedFile *file, const DataSection *section) {
    if (section->rows == PER_FRAGMENT)
        return file->header.fragment_count;
    return (section->rows == PER_ITEM ? file->header.count
                                      : file->header.type_count)[section->kind];
}

static bool fail_row_count(const SectionedFile *file, const DataSection *section,
                           const char *finding) {
    int64_t count = header_count(file, section);
    if (section->rows == PER_FRAGMENT)
        return FAIL("the %s section %s for the header's %" PRId64 " fragments", section->name,
                    finding, count);
    bool may_be_title = count == 0 && section->kind == ATOM_TYPES;
    return FAIL("the %s section %s for the header's %" PRId64 " %s%s%s", section->name, finding,
                count, kind_names[section->kind], section->rows == PER_ITEM ? "s" : " types",
                may_be_title ? "; note that the file's first line is a title, and is skipped" : "");
}

/* From the section's name to the row after its last. */
static bool read_section(SectionedFile *file, const DataSection *section, void *reader) {
    DataRows *rows = &file->rows;
    int64_t count = header_count(file, section);
    int64_t row_count = section->rows == PER_TYPE_PAIR ? count * (count + 1) / 2 : count;
    TRY(row_count == 0 || !section->begin || section->begin(reader, section));
    for (int64_t row = 0; row < row_count; row++) {
        TRY(data_rows_next(rows));
        if (rows->ended || (!data_rows_is_numeric(rows) && is_section_name(file))) {
            fail_row_count(file, section, "is too short");
            return FAIL("%s: it ends here after %" PRId64 " of %" PRId64 " rows", error_message(),
                        row, row_count);
        }
        TRY(section->read_row(reader, section));
    }
    TRY(data_rows_next(rows));
    return !data_rows_is_numeric(rows) || fail_row_count(file, section, "has too many rows");
}

static bool check_required(const SectionedFile *file) {
    for (int s = 0; s < file->section_count; s++) {
        const DataSection *section = &file->sections[s];
        int64_t count = header_count(file, section);
        if (section->required && !section->line && count > 0)
            return FAIL("the file ends without %s %s section for the header's %" PRId64 " %ss",
                        *section->name == 'A' || *section->name == 'I' ? "an" : "a", section->name,
                        count, kind_names[section->kind]);
    }
    return true;
}

bool data_sections_read(SectionedFile *file, void *reader) {
    while (!file->rows.ended) {
        char *name = (char *)data_rows_quote(&file->rows);
        int index = 0;
        TRY(words_row(&(Words){&name, 1, 0}, "section", file->sections, file->section_count,
                      sizeof(DataSection), &index));
        DataSection *section = &file->sections[index];
        if (section->line)
            return FAIL("there is already a section %s, on line %d", name, section->line);
        section->line = file->rows.line;
        TRY(read_section(file, section, reader));
    }
    return check_required(file);
}

bool data_term_begin(Words *words, int kind) {
    int64_t number = 0;
    int atom_count = term_atom_count(kind);
    if (words->count != 2 + atom_count)
        return FAIL("this row has %d columns, but takes %d (id, type and %d atoms)", words->count,
                    2 + atom_count, atom_count);
    return words_int64(words, "its id", 0, INT64_MAX, &number);
}

bool data_term_read_atoms(Words *words, int kind, int64_t largest_id, int64_t id[MOST_TERM_ATOMS]) {
    for (int k = 0; k < term_atom_count(kind); k++) {
        TRY(words_int64(words, "an atom id", 1, largest_id, &id[k]));
        for (int before = 0; before < k; before++)
            if (id[before] == id[k])
                return FAIL("atom %" PRId64 " is named twice", id[k]);
    }
    return true;
}
