/* The arguments of compute chunk/atom. */
#include "base/fields.h"
#include "base/memory.h"
#include "measure/averages/chunks.h"
#include "measure/averages/selector.h"

#include <string.h>

/* Keywords are read into this, so that they can reach the gauge. */
typedef struct {
    ChunkSettings settings;
    Gauge *gauge;
} Reading;

static bool read_region(Words *words, void *reading) {
    Reading *self = reading;
    return selector_read_region(words, self->gauge, &self->settings.region_id);
}

static bool read_limit(Words *words, void *reading) {
    static const char *const kinds[] = {"max", "exact", NULL};
    ChunkSettings *settings = &((Reading *)reading)->settings;
    int kind = 0;
    TRY(words_int(words, "limit", 0, MOST_CHUNKS, &settings->limit));
    TRY(settings->limit == 0 || words_choice(words, "kind of limit", kinds, &kind));
    settings->limit_is_exact = kind == 1;
    settings->limit_comes_first = !settings->compresses;
    return true;
}

static bool read_style(ChunkSettings *settings, Words *words, Gauge *gauge) {
    static const char *const styles[] = {"bin/1d",       "bin/2d", "bin/3d",   "bin/sphere",
                                         "bin/cylinder", "type",   "molecule", NULL};
    int style = 0;
    if (reference_is(words_peek(words))) {
        settings->label = memory_text(words->word[words->next++]);
        return settings->label[0] == 'v' || reference_check(gauge, settings->label, SHAPE_PER_ATOM);
    }
    TRY(words_choice(words, "chunk style", styles, &style));
    if (style <= BINS_CYLINDER)
        return bin_plan_read(&settings->bins, (BinShape)style, words,
                             system_box(&gauge->simulation->system, HOST)->dimension);
    settings->label = memory_text(strcmp(styles[style], "type") == 0 ? "type" : "mol");
    return reference_check(gauge, settings->label, SHAPE_PER_ATOM);
}

static bool read_keywords(Reading *reading, Words *words) {
    static const char *const recounts[] = {"every", "once", NULL};
    static const char *const reassignments[] = {"every", "once", "nfreq", NULL};
    static const char *const discards[] = {"mixed", "yes", "no", NULL};
    static const char *const units[] = {"lattice", "box", "reduced", NULL};
    static const Field keywords[] = {
        {"region", FIELD_CUSTOM, .parse = read_region},
        {"limit", FIELD_CUSTOM, .parse = read_limit},
        {"nchunk", FIELD_CHOICE, AT(Reading, settings.recount), .choices = recounts},
        {"ids", FIELD_CHOICE, AT(Reading, settings.reassign), .choices = reassignments},
        {"compress", FIELD_FLAG, AT(Reading, settings.compresses)},
        {"discard", FIELD_CHOICE, AT(Reading, settings.discard), .choices = discards},
        {"bound", FIELD_CUSTOM, AT(Reading, settings.bins), .parse = bin_plan_read_bound},
        {"pbc", FIELD_FLAG, AT(Reading, settings.bins.takes_nearest_image)},
        {"units", FIELD_CHOICE, AT(Reading, settings.bins.units), .choices = units}};
    reading->settings.recount = RECOUNT_BY_DEFAULT;
    reading->settings.discard = reading->settings.label ? DISCARD_YES : DISCARD_MIXED;
    return fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), reading);
}

bool chunk_settings_read(ChunkSettings *settings, Words *words, Gauge *gauge) {
    Reading reading = {.gauge = gauge};
    bool is_read = read_style(&reading.settings, words, gauge) && read_keywords(&reading, words);
    *settings = reading.settings;
    TRY(is_read);
    if (settings->reassign == REASSIGN_ONCE && settings->recount == RECOUNT_EVERY)
        return FAIL("'ids once' needs 'nchunk once'");
    if (settings->label)
        return settings->discard != DISCARD_MIXED || FAIL("'discard mixed' is for spatial bins");
    settings->limit = 0; /* it does not apply to bins */
    bin_plan_scale(&settings->bins, gauge->simulation->scope.lattice->spacing);
    BinGrid trial;
    return bin_plan_lay_out(&settings->bins, system_box(&gauge->simulation->system, HOST),
                            settings->discard, &trial);
}

void chunk_settings_release(ChunkSettings *settings) {
    free(settings->label);
    free(settings->region_id);
}
