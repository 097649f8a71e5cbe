#include "io/text_rows.h"

#include "accel/cores.h"
#include "base/memory.h"
#include "base/portable.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { ROWS_PER_BLOCK = 8192, MOST_THREADS = 16 };

/* Returns the end of the text, with room for `bytes` more. */
static char *make_room(TextBlock *block, size_t bytes) {
    if (!block->text || block->length + bytes > block->capacity) {
        block->capacity = 2 * (block->length + bytes);
        block->text = memory_resize(block->text, block->capacity, 1);
    }
    return block->text + block->length;
}

void text_block_add(TextBlock *block, const char *text) {
    char *end = stpcpy(make_room(block, strlen(text) + 1), text);
    block->length = (size_t)(end - block->text);
}

void text_block_add_row(TextBlock *block, const double *values, const Layout *layout, int first,
                        char *const *elements) {
    char *end = make_room(block, (size_t)layout->count * (LONGEST_VALUE + 1) + 1);
    for (int c = first; c < layout->count; c++) {
        if (c > first && layout->columns[c].follows_space)
            *end++ = ' ';
        end += format_print(&layout->columns[c].format, values[c], elements, end);
    }
    *end++ = '\n';
    block->length = (size_t)(end - block->text);
}

/* These are not OpenMP's threads: those of a second team would spin when idle, and would change how
 * the run's own team waits. */
typedef struct {
    const TextRows *rows;
    FILE *stream;
    Gzip *gzip;
    int block_count;
    atomic_int next_to_print;
    int next_to_write;
    pthread_mutex_t lock;
    pthread_cond_t written;
} Team;

static void print_block(const TextRows *rows, int index, TextBlock *block) {
    int first = index * ROWS_PER_BLOCK, count = int_min(rows->count - first, ROWS_PER_BLOCK);
    block->length = 0;
    text_block_add(block, index == 0 ? rows->head : "");
    for (int row = first; row < first + count; row++)
        rows->print(block, row, rows->context);
}

static void *work(void *context) {
    Team *team = context;
    TextBlock block = {0};
    GzipPiece piece = {0};
    for (int index; (index = team->next_to_print++) < team->block_count;) {
        print_block(team->rows, index, &block);
        if (team->gzip)
            gzip_compress(team->gzip->level, block.text, block.length, &piece);
        pthread_mutex_lock(&team->lock);
        while (team->next_to_write != index)
            pthread_cond_wait(&team->written, &team->lock);
        if (team->gzip)
            gzip_write(team->gzip, &piece, team->stream);
        else
            fwrite(block.text, 1, block.length, team->stream);
        team->next_to_write++;
        pthread_cond_broadcast(&team->written);
        pthread_mutex_unlock(&team->lock);
    }
    free(block.text);
    free(piece.bytes);
    return NULL;
}

void text_rows_write(const TextRows *rows, FILE *stream, Gzip *gzip, int threads) {
    Team team = {.rows = rows,
                 .stream = stream,
                 .gzip = gzip,
                 .block_count = rows->count / ROWS_PER_BLOCK + 1,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .written = PTHREAD_COND_INITIALIZER};
    pthread_t helpers[MOST_THREADS];
    int wanted = int_min(int_min(threads, MOST_THREADS), team.block_count) - 1, started = 0;
    while (started < wanted && cores_start_thread(&helpers[started], work, &team))
        started++;
    work(&team);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
