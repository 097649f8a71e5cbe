#include "pair/reaxff/qeq.h"

#include "base/memory.h"
#include "pair/potential_file.h"

#include <string.h>

void qeq_init(Qeq *qeq, Atoms *atoms) {
    qeq->atoms = atoms;
    qeq->types = ARRAY_OF(QeqType, "QEq types");
    qeq->history = ARRAY_OF(ChargeHistory, "charge history");
    atoms_attach(atoms, &qeq->history);
    array_zero(&qeq->history, HOST);
}

void qeq_release(Qeq *qeq) {
    atoms_detach(qeq->atoms, &qeq->history);
    array_release(&qeq->history);
    array_release(&qeq->types);
    free(qeq->path);
}

static QeqType type_of(double chi, double hardness, double gamma) {
    return (QeqType){chi, hardness, gamma > 0 ? pow(gamma, -1.5) : 0};
}

/* A row is: type, chi, eta, gamma. Its eta is the hardness. */
static bool read_row(Words *words, QeqType *types, int type_count) {
    int type = 0;
    double chi = 0, eta = 0, gamma = 0;
    TRY(words_int(words, "atom type", 1, type_count, &type) && words_number(words, "chi", &chi) &&
        words_non_negative(words, "eta", &eta) && words_non_negative(words, "gamma", &gamma) &&
        words_end(words));
    if (!isnan(types[type - 1].chi))
        return FAIL("atom type %d already has a row", type);
    types[type - 1] = type_of(chi, eta, gamma);
    return true;
}

static bool read_rows(PotentialFile *file, QeqType *types, int type_count) {
    for (int type = 0; type < type_count; type++)
        types[type].chi = NAN;
    while (potential_file_next_row(file))
        TRY(read_row(&file->words, types, type_count));
    for (int type = 0; type < type_count; type++)
        if (isnan(types[type].chi))
            return FAIL("there is no row for atom type %d; each type needs 'type chi eta gamma'",
                        type + 1);
    return true;
}

/* The file is read once, and the force field anew for each run. */
bool qeq_load_types(Qeq *qeq, const ReaxModel *model, const PairContext *context) {
    if (qeq->path && qeq->types.count > 0)
        return true;
    QeqType types[MOST_REAX_TYPES];
    if (qeq->path) {
        PotentialFile file;
        TRY(potential_file_open(&file, context, "QEq parameter file", qeq->path, "#"));
        TRY(potential_file_close(&file, read_rows(&file, types, model->type_count)));
    } else {
        for (int type = 0; type < model->type_count; type++) {
            const ReaxType *given = &model->types[type];
            types[type] = type_of(given->chi, 2 * given->eta, given->gamma);
        }
    }
    array_reset(&qeq->types, (size_t)model->type_count);
    memcpy(array_overwrite(&qeq->types, HOST), types, qeq->types.count * sizeof *types);
    return true;
}
