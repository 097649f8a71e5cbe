#include "comm/keepers.h"

#include "base/memory.h"
#include "comm/id_table.h"
#include "comm/post.h"

enum { KEYS_PER_BLOCK = 256 };

/* Fibonacci hashing (Knuth, TAOCP 3, 6.4), which deals successive blocks evenly. */
int keeper_of(const Comm *comm, int64_t key) {
    uint64_t hash = (uint64_t)key / KEYS_PER_BLOCK * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    return (int)(hash * (uint64_t)comm->size >> 32);
}

/* One rank's values, combined by key. */
typedef struct {
    IdTable keys;
    int64_t *values; /* by entry of `keys` */
    int *entry;      /* by value that was put in */
    int count;
} Pool;

static int64_t combine(PoolRule rule, int64_t a, int64_t b) {
    if (rule == POOL_SUM)
        return a + b;
    return (a < b) == (rule == POOL_MIN) ? a : b;
}

static Pool pool_of(PoolRule rule, const int64_t *keys, const int64_t *values, int count) {
    Pool pool = {.values = memory_resize(NULL, (size_t)count, sizeof *values),
                 .entry = memory_resize(NULL, (size_t)count, sizeof(int)),
                 .count = count};
    for (int i = 0; i < count; i++) {
        int known = pool.keys.count, entry = pool.entry[i] = id_table_enter(&pool.keys, keys[i]);
        pool.values[entry] =
            entry < known ? combine(rule, pool.values[entry], values[i]) : values[i];
    }
    return pool;
}

/* Ends the pool. */
static void pool_drain(Pool *pool, int64_t *values) {
    for (int i = 0; i < pool->count; i++)
        values[i] = pool->values[pool->entry[i]];
    id_table_release(&pool->keys);
    free(pool->values);
    free(pool->entry);
}

static void consult_keepers(const Comm *comm, PoolRule rule, Pool *mine) {
    int *keeper = memory_resize(NULL, (size_t)mine->keys.count, sizeof(int));
    for (int k = 0; k < mine->keys.count; k++)
        keeper[k] = keeper_of(comm, mine->keys.id[k]);
    Post post = post_plan(comm, keeper, mine->keys.count);
    free(keeper);
    int64_t *keys = post_send(&post, mine->keys.id, sizeof *keys);
    int64_t *values = post_send(&post, mine->values, sizeof *values);
    Pool kept = pool_of(rule, keys, values, post.arriving);
    pool_drain(&kept, values);
    post_answer(&post, values, sizeof *values, mine->values);
    free(keys);
    free(values);
    post_release(&post);
}

void keepers_pool(const Comm *comm, PoolRule rule, const int64_t *keys, int64_t *values,
                  int count) {
    Pool mine = pool_of(rule, keys, values, count);
    if (comm->size > 1)
        consult_keepers(comm, rule, &mine);
    pool_drain(&mine, values);
}
