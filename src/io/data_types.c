#include "io/data_types.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void rewrite(DataTypes *types, Words *row, int column, int64_t type) {
    snprintf(types->text[column], sizeof types->text[column], "%" PRId64, type);
    row->word[column] = types->text[column];
}

bool data_types_translate(DataTypes *types, int kind, Words *row, int column) {
    int64_t type = 0, limit = type_count_of(types->system, kind);
    if (!(types->adds || types->offset[kind]) || column >= row->count ||
        !text_to_int64(row->word[column], &type) || type < 1 || type > MOST_TERM_TYPES)
        return true;
    bool has_label = types->labelled[kind] && type <= types->count[kind];
    int64_t own = has_label ? types->labelled[kind][type] : type + types->offset[kind];
    if (own > limit)
        return FAIL("%s type %" PRId64 " becomes %" PRId64 ", but there are only %" PRId64
                    "; reserve more with extra/%s/types in the first read_data",
                    kind_names[kind], type, own, limit, kind_names[kind]);
    rewrite(types, row, column, own);
    return true;
}

/* The type that has the label, or else the first that has none, or else 0. */
static int type_for_label(const System *system, int kind, const char *label) {
    int vacant = 0;
    for (int type = type_count_of(system, kind); type >= 1; type--) {
        const char *own = label_of(system, kind, type);
        if (own && strcmp(own, label) == 0)
            return type;
        vacant = own ? vacant : type;
    }
    return vacant;
}

bool data_types_read_label(DataTypes *types, int kind, Words *row) {
    if (!types->adds || types->offset[kind]) {
        TRY(data_types_translate(types, kind, row, 0));
        return label_read(types->system, kind, row);
    }
    Words words = *row;
    const char *label = NULL;
    int type = 0;
    TRY(words_int(&words, "the type", 1, (int)types->count[kind], &type));
    TRY(words_text(&words, "label", &label));
    int own = type_for_label(types->system, kind, label);
    if (own == 0)
        return FAIL("no %s type is left for the label '%s'; reserve more with extra/%s/types in "
                    "the first read_data",
                    kind_names[kind], label, kind_names[kind]);
    if (!types->labelled[kind])
        types->labelled[kind] = memory_zeroed((size_t)types->count[kind] + 1, sizeof(int));
    types->labelled[kind][type] = own;
    rewrite(types, row, 0, own);
    return label_read(types->system, kind, row);
}

void data_types_release(DataTypes *types) {
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        free(types->labelled[kind]);
}
