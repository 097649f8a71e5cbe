#include "md/balance/load.h"

#include "accel/sort.h"
#include "base/memory.h"

/* A key has as many bits as a float, so a cut can lie exactly between any two. */
enum { KEY_BITS = 24, KEY_LIMIT = 1 << KEY_BITS };
/* A cut's key is found a digit at a time, with one sum over the ranks for each. */
enum { DIGIT_BITS = 6, DIGIT_VALUES = 1 << DIGIT_BITS };
enum { MOST_EXTENT_BINS = 256 };

static double weight_of(const Load *load, int i) {
    return load->weights ? load->weights[i] : 1;
}

static double held_weight(const Load *load) {
    double weight = 0;
    for (int i = 0; load->weights && i < load->system->atoms.count; i++)
        weight += load->weights[i];
    return load->weights ? weight : load->system->atoms.count;
}

Load load_of(System *system, const Comm *comm, const double *weights) {
    Load load = {.comm = comm, .system = system, .weights = weights};
    for (int axis = 0; axis < 3; axis++)
        load.lineups[axis].keys = ARRAY_OF(uint32_t, "balance keys");
    load.total = held_weight(&load);
    comm_sum(comm, &load.total, 1);
    return load;
}

void load_release(Load *load) {
    for (int axis = 0; axis < 3; axis++) {
        array_release(&load->lineups[axis].keys);
        free(load->lineups[axis].below);
    }
}

double load_most_held(const Load *load) {
    double most = held_weight(load);
    comm_max(load->comm, &most, 1);
    return most;
}

/* An atom that has left through a fixed face counts as being on it. */
static vec3 fractional_within(const Box *box, vec3 position) {
    const double last = 1 - 0.5 / KEY_LIMIT;
    vec3 s = box_to_fractional(box, position);
    for (int axis = 0; axis < 3; axis++)
        s.at[axis] = s.at[axis] > last ? last : s.at[axis] > 0 ? s.at[axis] : 0;
    return s;
}

double load_most_in_brick(const Load *load, const Decomposition *decomposition) {
    if (load->comm->size == 1)
        return load->total;
    Atoms *atoms = &load->system->atoms;
    const Box *box = system_box(load->system, HOST);
    const vec3 *position = array_read(&atoms->position, HOST);
    double *by_rank = memory_zeroed((size_t)load->comm->size, sizeof *by_rank), most = 0;
    for (int i = 0; i < atoms->count; i++)
        by_rank[decomposition_owner(decomposition, fractional_within(box, position[i]))] +=
            weight_of(load, i);
    comm_sum(load->comm, by_rank, load->comm->size);
    for (int rank = 0; rank < load->comm->size; rank++)
        most = fmax(most, by_rank[rank]);
    free(by_rank);
    return most;
}

double load_imbalance(const Load *load, double most) {
    return load->total > 0 ? most * load->comm->size / load->total : 1;
}

static Lineup *line_up(Load *load, int axis) {
    Lineup *lineup = &load->lineups[axis];
    if (lineup->below)
        return lineup;
    Atoms *atoms = &load->system->atoms;
    const Box *box = system_box(load->system, HOST);
    const vec3 *position = array_read(&atoms->position, HOST);
    array_reset(&lineup->keys, (size_t)atoms->count);
    uint32_t *keys = array_overwrite(&lineup->keys, HOST);
    for (int i = 0; i < atoms->count; i++)
        keys[i] = (uint32_t)(fractional_within(box, position[i]).at[axis] * KEY_LIMIT);

    Array order = ARRAY_OF(int, "balance order"), scratch = ARRAY_OF(uint32_t, "balance keys");
    sort_keys(HOST, &lineup->keys, KEY_LIMIT - 1, &order, &scratch);
    const int *atom = array_read(&order, HOST);
    lineup->below = memory_zeroed((size_t)atoms->count + 1, sizeof *lineup->below);
    for (int k = 0; k < atoms->count; k++)
        lineup->below[k + 1] = lineup->below[k] + weight_of(load, atom[k]);
    array_release(&order);
    array_release(&scratch);
    return lineup;
}

static int count_below(Lineup *lineup, int key) {
    const uint32_t *keys = array_read(&lineup->keys, HOST);
    int low = 0;
    for (int high = (int)lineup->keys.count; low < high;) {
        int middle = low + (high - low) / 2;
        if ((int)keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double weight_below(Lineup *lineup, int key) {
    return lineup->below[count_below(lineup, key)];
}

/* For each cut, narrows `keys` down by the digit at `shift` to the atoms that straddle its share of
 * the weight. After the last digit, those atoms go to the side that leaves the cut nearer to it. */
static void find_digit(Load *load, Lineup *lineup, int layers, int shift, int *keys) {
    double(*below)[DIGIT_VALUES + 1] = memory_zeroed((size_t)layers, sizeof *below);
    for (int cut = 1; cut < layers; cut++)
        for (int digit = 0; digit <= DIGIT_VALUES; digit++)
            below[cut][digit] = weight_below(lineup, keys[cut] + (digit << shift));
    comm_sum(load->comm, (double *)below, layers * (DIGIT_VALUES + 1));
    for (int cut = 1; cut < layers; cut++) {
        double share = load->total * cut / layers;
        int digit = 0;
        while (digit + 1 < DIGIT_VALUES && below[cut][digit + 1] < share)
            digit++;
        digit += shift == 0 && below[cut][digit + 1] - share < share - below[cut][digit];
        keys[cut] += digit << shift;
    }
    free(below);
}

/* Each cut goes midway between the atoms on either side, so those of a crystal rarely cross it. */
static void cut_in_gaps(Load *load, Lineup *lineup, int layers, const int *keys, float *cuts) {
    struct {
        double start, minus_end;
    } gaps[MOST_SHIFTED_LAYERS] = {0};

    const uint32_t *sorted = array_read(&lineup->keys, HOST);
    for (int cut = 1; cut < layers; cut++) {
        int next = count_below(lineup, keys[cut]);
        gaps[cut].start = next > 0 ? sorted[next - 1] + 1 : 0;
        gaps[cut].minus_end = next < (int)lineup->keys.count ? -(double)sorted[next] : -KEY_LIMIT;
    }
    comm_max(load->comm, (double *)gaps, 2 * layers);
    for (int cut = 0; cut < layers; cut++)
        cuts[cut] = (float)(floor((gaps[cut].start - gaps[cut].minus_end) / 2) / KEY_LIMIT);
}

void load_shift_cuts(Load *load, Decomposition *decomposition, int axis) {
    int layers = decomposition->grid.at[axis], keys[MOST_SHIFTED_LAYERS] = {0};
    if (layers == 1 || layers > MOST_SHIFTED_LAYERS || load->total == 0)
        return;
    Lineup *lineup = line_up(load, axis);
    for (int shift = KEY_BITS - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS)
        find_digit(load, lineup, layers, shift, keys);
    cut_in_gaps(load, lineup, layers, keys, decomposition->cuts[axis]);
    decomposition->is_shifted[axis] = true;
}

/* If bins hold the shares p of the weight, 1 / sum(p^2) of them count as filled. */
double load_extent(Load *load, int axis, double resolution) {
    Lineup *lineup = line_up(load, axis);
    double height = box_heights(system_box(load->system, HOST)).at[axis];
    int bins = (int)fmin(fmax(height / resolution, 1), MOST_EXTENT_BINS);
    double below[MOST_EXTENT_BINS + 1], squares = 0;
    for (int bin = 0; bin <= bins; bin++)
        below[bin] = weight_below(lineup, (int)((int64_t)KEY_LIMIT * bin / bins));
    comm_sum(load->comm, below, bins + 1);
    for (int bin = 0; bin < bins; bin++)
        squares += pow((below[bin + 1] - below[bin]) / load->total, 2);
    return height / bins / squares;
}
