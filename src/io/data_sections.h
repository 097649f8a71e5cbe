/* What data files and molecule files share: a header, and then named sections in any order, whose
 * lengths the header gives. */
#pragma once

#include "io/data_header.h"

typedef struct DataSection DataSection;

struct DataSection {
    const char *name;
    enum {
        PER_ITEM,
        PER_TYPE,
        PER_TYPE_PAIR,
        PER_FRAGMENT
    } rows;   /* an item is an atom or a term */
    int kind; /* a TermKind or ATOM_TYPES */
    bool (*read_row)(void *reader, const DataSection *section);
    bool (*begin)(void *reader, const DataSection *section); /* at its name; may be NULL */
    bool required;                                           /* unless it would be empty */
    const void *detail;                                      /* for the two functions */
    int line;                                                /* 0 until the section is met */
};

typedef struct {
    DataRows rows;
    DataHeader header;
    DataSection *sections;
    int section_count;
} SectionedFile;

extern const char *const term_section_names[TERM_KINDS];
extern const char *const label_section_names[TYPE_KINDS];

/* Reads from the start of the file to the row after the header. */
bool data_sections_read_header(SectionedFile *file, const System *system, int rank_count);
/* Reads the rest. `reader` is passed to the sections' functions. */
bool data_sections_read(SectionedFile *file, void *reader);

/* Takes the first word of a row `id type atom atom...`, which has no meaning. */
bool data_term_begin(Words *words, int kind);
/* Takes the atoms that end the row. They are distinct, and at most `largest_id`. */
bool data_term_read_atoms(Words *words, int kind, int64_t largest_id, int64_t id[MOST_TERM_ATOMS]);
