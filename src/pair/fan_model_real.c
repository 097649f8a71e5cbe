#include "pair/fan_model.h"

#include "base/memory.h"

int *WITH_PRECISION(fan_model_order_types)(Atoms *atoms, const Comm *comm) {
    double *counts = memory_zeroed((size_t)atoms->type_count, sizeof *counts);
    int *order = memory_zeroed((size_t)atoms->type_count, sizeof *order);
    const int *type = array_read(&atoms->type, HOST);
    for (int i = 0; i < atoms->count; i++)
        counts[type[i] - 1]++;
    comm_sum(comm, counts, atoms->type_count);
    for (int next = 0; next < atoms->type_count; next++) {
        int place = next;
        for (; place > 0 && counts[order[place - 1]] < counts[next]; place--)
            order[place] = order[place - 1];
        order[place] = next;
    }
    free(counts);
    return order;
}

static bool has_no_vdw(const PairModel *model, int type) {
    for (int other = 0; other < model->type_count; other++)
        if (model_row(model, type, other)[ROW_VDW_CUTOFF] > 0)
            return false;
    return true;
}

static scalar *tabulate_few_kinds(const PairModel *model, const int *kind_of, int kinds) {
    scalar(*table)[4 * MOST_PIECES][4] = memory_zeroed((size_t)kinds, sizeof *table);
    for (int j = 0; j < model->type_count; j++)
        for (int i = 0; kind_of[j] < 4 && i < model->type_count; i++)
            for (int value = 0; value < piece_value_count(model->style, TALLY_ENERGY); value++)
                table[kind_of[i]][value][kind_of[j]] =
                    (scalar)model_row(model, i, j)[row_index_of(model->style, value)];
    return table[0][0];
}

void WITH_PRECISION(fan_model_init)(FanLoopArgs *arguments, Fans *fans, const PairModel *model,
                                    const PairRun *run, const int *kind_of) {
    bool *is_light = memory_zeroed((size_t)model->type_count, sizeof *is_light);
    array_reset(&fans->type_tags, (size_t)model->type_count);
    int *tags = array_overwrite(&fans->type_tags, HOST), kinds = 0;
    for (int type = 0; type < model->type_count; type++) {
        is_light[kind_of[type]] = has_no_vdw(model, type);
        tags[type] = kind_of[type] | (is_light[kind_of[type]] ? FAN_LIGHT : 0);
        kinds = int_max(kinds, kind_of[type] + 1);
    }
    fans->cutoff = sqrt(model->longest_cutoff_squared) * model->units.length + run->site_reach;
    fans->list_cutoff = run->list_cutoff;
    fans->knows_drift = run->knows_drift;
    fans->skin = run->skin;
    fans->keeps_light_atoms = style_traits(model->style).coulomb != COULOMB_NONE;
    *arguments =
        (FanLoopArgs){.style = model->style,
                      .kind_count = kinds,
                      .has_one_coulomb_cutoff = model_has_one_value(model, ROW_COULOMB_CUTOFF),
                      .is_light = is_light,
                      .few_kinds = tabulate_few_kinds(model, kind_of, kinds)};
}

void WITH_PRECISION(fan_model_release)(FanLoopArgs *arguments) {
    free((void *)arguments->is_light);
    free((void *)arguments->few_kinds);
}
