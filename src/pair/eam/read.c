/* DYNAMO's funcfl and setfl files, and the setfl files of Finnis-Sinclair models. */
#include "base/memory.h"
#include "pair/eam/model.h"
#include "pair/potential_file.h"

enum { SETFL_COMMENT_LINES = 3, FUNCFL_COMMENT_LINES = 1 };

static bool next_row(PotentialFile *file, const char *what) {
    return potential_file_next_row(file) ||
           FAIL("the file ends before %s; is it whole, and in the format of this pair style?",
                what);
}

/* A function begins on a row of its own, and the rest of its last row is passed over. */
static bool read_function(PotentialFile *file, const char *what, double scale, Functions *functions,
                          int index) {
    double *values = functions_at(functions, index);
    for (int k = 0; k < functions->points; k++) {
        TRY((k > 0 && words_left(&file->words) > 0) || next_row(file, what));
        TRY(words_number(&file->words, what, &values[k]));
        values[k] *= scale;
    }
    return true;
}

static bool read_grid(Words *words, const char *points, const char *step, Functions *functions) {
    return words_int(words, points, FEWEST_EAM_POINTS, MOST_EAM_VALUES, &functions->points) &&
           words_positive(words, step, &functions->step);
}

static bool read_grids(PotentialFile *file, EamModel *model, int densities_per_element) {
    int count = model->element_count;
    TRY(next_row(file, "the row 'Nrho drho Nr dr cutoff'"));
    TRY(read_grid(&file->words, "Nrho", "drho", &model->embedding));
    TRY(read_grid(&file->words, "Nr", "dr", &model->density));
    TRY(words_positive(&file->words, "the cutoff", &model->cutoff));
    model->highest_density = (model->embedding.points - 1) * model->embedding.step;
    model->pair = model->density;
    return functions_allocate(&model->embedding, count) &&
           functions_allocate(&model->density, count * densities_per_element) &&
           functions_allocate(&model->pair, count * (count + 1) / 2);
}

static bool read_mass(PotentialFile *file, double *mass) {
    double atomic_number = 0;
    return next_row(file, "an element's atomic number and mass") &&
           words_number(&file->words, "the atomic number", &atomic_number) &&
           words_positive(&file->words, "the mass", mass);
}

static bool read_funcfl(PotentialFile *file, EamModel *model) {
    model->element_count = 1;
    model->masses = NEW(double);
    return read_mass(file, model->masses) && read_grids(file, model, 1) &&
           read_function(file, "a value of F", file->energy_scale, &model->embedding, 0) &&
           read_function(file, "a value of Z", sqrt(file->energy_scale), &model->pair, 0) &&
           read_function(file, "a value of rho", 1, &model->density, 0);
}

static bool read_names(PotentialFile *file, EamModel *model) {
    Words *words = &file->words;
    int count = 0;
    TRY(next_row(file, "the row of elements"));
    TRY(words_int(words, "the number of elements", 1, MOST_EAM_ELEMENTS, &count));
    if (words_left(words) != count)
        return FAIL("the row counts %d elements, but names %d", count, words_left(words));
    model->element_count = count;
    model->masses = memory_zeroed((size_t)count, sizeof(double));
    model->names = memory_zeroed((size_t)count, sizeof(char *));
    for (int e = 0; e < count; e++)
        model->names[e] = memory_text(words->word[words->next++]);
    return true;
}

static bool read_setfl(PotentialFile *file, EamModel *model, EamFormat format) {
    TRY(read_names(file, model));
    int densities = format == EAM_FINNIS_SINCLAIR ? model->element_count : 1;
    TRY(read_grids(file, model, densities));
    for (int e = 0; e < model->element_count; e++) {
        TRY(read_mass(file, &model->masses[e]));
        TRY(read_function(file, "a value of F", file->energy_scale, &model->embedding, e));
        for (int k = 0; k < densities; k++)
            TRY(read_function(file, "a value of rho", 1, &model->density, e * densities + k));
    }
    for (int k = 0; k < model->pair.count; k++)
        TRY(read_function(file, "a value of r phi", file->energy_scale, &model->pair, k));
    return true;
}

bool eam_model_read(EamModel *model, const PairContext *context, EamFormat format,
                    const char *name) {
    PotentialFile file;
    *model = (EamModel){0};
    TRY(potential_file_open_table(&file, context, "EAM potential file", name));
    bool is_funcfl = format == EAM_FUNCFL;
    for (int k = 0; k < (is_funcfl ? FUNCFL_COMMENT_LINES : SETFL_COMMENT_LINES); k++)
        potential_file_next_line(&file);
    return potential_file_close(&file, is_funcfl ? read_funcfl(&file, model)
                                                 : read_setfl(&file, model, format));
}
