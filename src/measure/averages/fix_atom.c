/* fix ave/atom: each atom's means over time. */
#include "measure/averages/atom_kernels.h"
#include "measure/averages/sampler.h"
#include "measure/averages/selector.h"
#include "measure/averages/styles.h"

typedef struct {
    Sampler sampler;
    Atoms *atoms; /* once `sums` travels with them */
    Array sums, storage;
    int samples; /* in the sums */
} AtomAverage;

static bool sample(Sampler *sampler, Gauge *gauge) {
    AtomAverage *self = (AtomAverage *)sampler;
    Side side = gauge->simulation->placement.atoms;
    AtomSumArgs arguments = {.columns = sampler->inputs.count,
                             .is_first = sampler->schedule.taken == 0};
    for (int k = 0; k < sampler->inputs.count; k++) {
        TRY(selector_read_atoms(gauge, sampler->inputs.names[k], sampler->base.group,
                                &self->storage, &arguments.value));
        if (self->atoms->count == 0)
            continue;
        arguments.members = members_of(self->atoms, sampler->base.group, side);
        arguments.sums = (double *)array_modify(&self->sums, side) + k;
        add_atom_sample_launch(side, self->atoms->count, &arguments);
    }
    self->samples = sampler->schedule.taken + 1;
    return true;
}

static bool give_means(Compute *results, Gauge *gauge) {
    AtomAverage *self = (AtomAverage *)sampler_of_results(results);
    Side side = gauge->simulation->placement.atoms;
    divide_atom_sums_launch(side, self->atoms->count,
                            &(AtomMeanArgs){array_read(&self->sums, side),
                                            array_overwrite(&results->atom_values, side),
                                            self->sampler.inputs.count, self->samples});
    return true;
}

static void carry(Sampler *sampler, Gauge *gauge, Carrier *carrier) {
    (void)gauge;
    CARRY(carrier, ((AtomAverage *)sampler)->samples);
    carry_column(carrier, &((AtomAverage *)sampler)->sums);
}

static void release(Sampler *sampler) {
    AtomAverage *self = (AtomAverage *)sampler;
    if (self->atoms)
        atoms_detach(self->atoms, &self->sums);
    array_release(&self->sums);
    array_release(&self->storage);
}

bool fix_average_atom_new(Words *words, const FixStep *step, Fix **fix) {
    static const SamplerStyle style = {.sample = sample, .carry = carry, .release = release};
    static const ComputeMethods gives = {.per_atom = give_means};
    AtomAverage *self = sampler_new(sizeof *self, &style, fix);
    Sampler *sampler = &self->sampler;
    sampler->shape = SHAPE_PER_ATOM;
    Words inputs;
    TRY(sample_schedule_read(&sampler->schedule, words, true));
    TRY(sampler_read_keywords(sampler, words, NULL, 0, &inputs));
    TRY(sampler_read_inputs(sampler, inputs, step->scope->gauge));
    int count = sampler->inputs.count;
    sampler->results = (Compute){.methods = &gives, .atom_columns = count == 1 ? 0 : count};
    self->samples = 1;
    self->storage = ARRAY_OF(double, "averaged variable");
    self->sums = (Array){.name = "atom sums", .item_size = sizeof(double) * (size_t)count};
    TRY(atoms_attach_zeros(&step->system->atoms, &self->sums));
    self->atoms = &step->system->atoms;
    return true;
}
