#include "comm/ordering.h"

#include "accel/sort.h"
#include "base/memory.h"
#include "comm/gather.h"
#include "comm/post.h"

#include <string.h>

enum { HALF_BITS = 32, SAMPLES_PER_RANK = 64 };

uint64_t ordering_word_of(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    value += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static const uint64_t *key_of(SortKeys keys, int item) {
    return keys.words + (size_t)item * keys.width;
}

static bool precedes(const uint64_t *a, const uint64_t *b, int width) {
    for (int word = 0; word < width; word++)
        if (a[word] != b[word])
            return a[word] < b[word];
    return false;
}

static bool are_in_order(SortKeys keys) {
    for (int i = 1; i < keys.count; i++)
        if (precedes(key_of(keys, i), key_of(keys, i - 1), keys.width))
            return false;
    return true;
}

/* The bits of a word in which some keys differ. */
static uint64_t varying_bits(SortKeys keys, int word) {
    uint64_t varying = 0;
    for (int i = 1; i < keys.count; i++)
        varying |= key_of(keys, i)[word] ^ keys.words[word];
    return varying;
}

/* A stable sort of `order`, which it frees, by the lowest `bits` of word >> shift. */
static int *sort_by_bits(SortKeys keys, int *order, int word, int shift, int bits) {
    size_t count = (size_t)keys.count;
    uint32_t *digits = memory_resize(NULL, 2 * count, sizeof *digits);
    int *sorted = memory_resize(NULL, count, sizeof *sorted);
    for (size_t k = 0; k < count; k++)
        digits[k] = (uint32_t)(key_of(keys, order[k])[word] >> shift);
    host_sort(digits, digits + count, sorted, keys.count, bits);
    for (size_t k = 0; k < count; k++)
        sorted[k] = order[sorted[k]];
    free(digits);
    free(order);
    return sorted;
}

int *ordering_indices(SortKeys keys) {
    int *order = memory_resize(NULL, (size_t)keys.count, sizeof *order);
    for (int i = 0; i < keys.count; i++)
        order[i] = i;
    if (are_in_order(keys))
        return order;
    for (int word = keys.width - 1; word >= 0; word--) {
        uint64_t varying = varying_bits(keys, word);
        for (int shift = 0; shift < 2 * HALF_BITS; shift += HALF_BITS) {
            uint32_t half = (uint32_t)(varying >> shift);
            if (half != 0)
                order = sort_by_bits(keys, order, word, shift, HALF_BITS - __builtin_clz(half));
        }
    }
    return order;
}

/* Keys from all ranks, taken at equal strides. The caller frees their words. */
static SortKeys take_samples(const Comm *comm, SortKeys keys) {
    size_t key_size = (size_t)keys.width * sizeof(uint64_t);
    int64_t stride = comm_sum_int64(comm, keys.count) / comm->size / SAMPLES_PER_RANK + 1;
    int64_t first = (stride - comm_sum_before(comm, keys.count) % stride) % stride;
    char *mine = memory_resize(NULL, (size_t)(keys.count / stride + 1), key_size);
    SortKeys samples = {.width = keys.width};
    for (int64_t i = first; i < keys.count; i += stride)
        memcpy(mine + key_size * samples.count++, key_of(keys, (int)i), key_size);
    samples.words = gather_everywhere(comm, mine, samples.count, key_size, &samples.count);
    free(mine);
    return samples;
}

/* Gives each rank a range of keys that holds an equal share of the samples. */
static Post plan_ranges(const Comm *comm, SortKeys keys) {
    SortKeys samples = take_samples(comm, keys);
    int *order = ordering_indices(samples);
    int *ranks = memory_zeroed((size_t)keys.count, sizeof *ranks);
    for (int i = 0; i < keys.count; i++)
        for (int end = comm->size; end - ranks[i] > 1;) {
            int middle = (ranks[i] + end) / 2;
            int first_sample = order[(int64_t)samples.count * middle / comm->size];
            if (precedes(key_of(keys, i), key_of(samples, first_sample), keys.width))
                end = middle;
            else
                ranks[i] = middle;
        }
    Post post = post_plan(comm, ranks, keys.count);
    free(ranks);
    free(order);
    free((uint64_t *)samples.words);
    return post;
}

static int64_t *places_from(int64_t first, SortKeys keys) {
    int *order = ordering_indices(keys);
    int64_t *places = memory_resize(NULL, (size_t)keys.count, sizeof *places);
    for (int k = 0; k < keys.count; k++)
        places[order[k]] = first + k;
    free(order);
    return places;
}

/* A sample sort (Frazer and McKellar, J. ACM 17, 496, 1970), in which only the keys travel. */
int64_t *ordering_places(const Comm *comm, SortKeys keys) {
    if (comm->size == 1)
        return places_from(0, keys);
    Post post = plan_ranges(comm, keys);
    uint64_t *range = post_send(&post, keys.words, (size_t)keys.width * sizeof *range);
    int64_t *answers = places_from(comm_sum_before(comm, post.arriving),
                                   (SortKeys){range, keys.width, post.arriving});
    free(range);
    int64_t *places = memory_resize(NULL, (size_t)keys.count, sizeof *places);
    post_answer(&post, answers, sizeof *places, places);
    free(answers);
    post_release(&post);
    return places;
}
