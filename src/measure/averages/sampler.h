/* What the averaging fixes share: inputs, a schedule, a history, a file, and results that scripts
 * can name. A style says what to do with a sample and with a finished set of them. */
#pragma once

#include "base/fields.h"
#include "measure/averages/file.h"
#include "measure/averages/history.h"
#include "measure/averages/schedule.h"
#include "measure/reference.h"

/* The most numbers that one average may keep for an output. */
enum { MOST_AVERAGED_VALUES = 200000000 };

typedef struct Sampler Sampler;

/* Any but `sample` and `carry` may be NULL. All are collective, and fail on all ranks together. */
typedef struct {
    /* Once the fix has its ID and group: suggests the file's titles. */
    void (*entitle)(Sampler *sampler, Gauge *gauge);
    /* At the start of each run, when the inputs have been checked. */
    bool (*setup)(Sampler *sampler, Gauge *gauge);
    /* What a sample needs of its step besides the inputs. */
    Demand (*demand)(Sampler *sampler, Gauge *gauge);
    /* `schedule.taken` samples of the set have come before this one. */
    bool (*sample)(Sampler *sampler, Gauge *gauge);
    /* After the last sample of a set. */
    bool (*conclude)(Sampler *sampler, Gauge *gauge);
    /* When steps have gone by unsampled, as in a minimisation. */
    void (*interrupt)(Sampler *sampler);
    /* The style's own state, for a checkpoint. */
    void (*carry)(Sampler *sampler, Gauge *gauge, Carrier *carrier);
    void (*release)(Sampler *sampler); /* what the style owns, but not the sampler */
    const char *const *own_inputs;     /* words that the style measures itself; ends with NULL */
} SamplerStyle;

/* A style's own struct begins with this one. */
struct Sampler {
    Fix base;
    const SamplerStyle *style;
    SampleSchedule schedule;
    References inputs;
    Shape shape; /* of the inputs */
    History history;
    AverageFile file;
    Compute results;
    /* Owned. The results are read from these, and are 0 while they are NULL. A scalar is the first
     * item of `vector`. */
    double *vector, *table;
    bool is_open; /* private */
};

/* The forms that results may have. */
extern const ComputeMethods sampler_gives_scalar, sampler_gives_vector, sampler_gives_table,
    sampler_gives_vector_and_table;

/* A zeroed struct of `size` bytes, which is also left in *fix. */
void *sampler_new(size_t size, const SamplerStyle *style, Fix **fix);
Sampler *sampler_of_results(Compute *results);

/* Takes the rest of the command. It reads the keywords, and sets `inputs` to the words before. */
bool sampler_read_keywords(Sampler *sampler, Words *words, const Field *keywords, int count,
                           Words *inputs);
/* Reads those words, as things of the sampler's shape. */
bool sampler_read_inputs(Sampler *sampler, Words inputs, Gauge *gauge);
/* The input's place among the style's `own_inputs`, or -1. */
int sampler_own_input(const Sampler *sampler, const char *name);

/* Sets one value for each input. */
bool sampler_measure_scalars(Sampler *sampler, Gauge *gauge, double *values);
/* Whether all inputs, as scalars or by their first items, are extensive. */
bool sampler_is_extensive(const Sampler *sampler, Gauge *gauge);
/* The step of the next sample that must have this one's length; this step, if there is none. */
int64_t sampler_length_horizon(const Sampler *sampler);
/* `start` and the names of the inputs. The caller frees it. */
char *sampler_list_inputs(const Sampler *sampler, const char *start);

/* Rows for a style's table of keywords. */
bool sampler_read_start(Words *words, void *start);
extern const char *const sampler_modes[]; /* for the Shape */
/* clang-format off */
#define SAMPLER_MODE {"mode", FIELD_CHOICE, AT(Sampler, shape), .choices = sampler_modes}
#define SAMPLER_START {"start", FIELD_CUSTOM, AT(Sampler, schedule.start), .parse = sampler_read_start}
#define SAMPLER_FORMAT {"format", FIELD_CUSTOM, AT(Sampler, file.format), .parse = average_file_read_format}
#define SAMPLER_HISTORY_AND_FILE                                                                   \
    {"ave", FIELD_CUSTOM, AT(Sampler, history), .parse = history_read},                            \
    {"file", FIELD_CUSTOM, AT(Sampler, file), .parse = average_file_read_path},                    \
    {"append", FIELD_CUSTOM, AT(Sampler, file), .parse = average_file_read_append},                \
    {"overwrite", FIELD_SWITCH, AT(Sampler, file.overwrite)},                                      \
    {"title1", FIELD_TEXT, AT(Sampler, file.titles[0])},                                           \
    {"title2", FIELD_TEXT, AT(Sampler, file.titles[1])},                                           \
    {"title3", FIELD_TEXT, AT(Sampler, file.titles[2])}
/* clang-format on */
