#include "io/dump/writer.h"

#include "accel/cores.h"
#include "base/memory.h"

/* The queue counts the job in hand, and takes a job of any size when it is empty. */
enum { MOST_QUEUED_BYTES = 256 << 20, MOST_QUEUED_JOBS = 32 };

struct Writer {
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    Job *first, **end;
    int job_count;
    size_t bytes;
    bool is_closing;
    char *failure;
};

Writer *writer_new(void) {
    Writer *writer = NEW(Writer);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->end = &writer->first;
    return writer;
}

/* The lock is held before and after, but not meanwhile. */
static void do_first_job(Writer *writer) {
    Job *job = writer->first;
    size_t bytes = job->bytes;
    bool is_dropped = writer->failure;
    writer->first = job->next;
    if (!writer->first)
        writer->end = &writer->first;
    pthread_mutex_unlock(&writer->lock);
    bool failed = !is_dropped && !job->perform(job);
    job->retire(job);
    pthread_mutex_lock(&writer->lock);
    if (failed)
        writer->failure = memory_text(error_message());
    writer->job_count--;
    writer->bytes -= bytes;
    pthread_cond_broadcast(&writer->changed);
}

static void *serve(void *context) {
    Writer *writer = context;
    cores_leave_openmp();
    pthread_mutex_lock(&writer->lock);
    while (writer->first || !writer->is_closing) {
        if (writer->first)
            do_first_job(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static bool has_room(const Writer *writer, const Job *job) {
    return writer->job_count == 0 || (writer->job_count < MOST_QUEUED_JOBS &&
                                      writer->bytes + job->bytes <= MOST_QUEUED_BYTES);
}

void writer_submit(Writer *writer, Job *job) {
    if (!writer->has_thread)
        writer->has_thread = cores_start_thread(&writer->thread, serve, writer);
    pthread_mutex_lock(&writer->lock);
    while (!has_room(writer, job))
        pthread_cond_wait(&writer->changed, &writer->lock);
    job->next = NULL;
    *writer->end = job;
    writer->end = &job->next;
    writer->job_count++;
    writer->bytes += job->bytes;
    if (writer->has_thread)
        pthread_cond_broadcast(&writer->changed);
    else
        do_first_job(writer);
    pthread_mutex_unlock(&writer->lock);
}

void writer_wait(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    while (writer->job_count > 0)
        pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}

bool writer_check(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    bool ok = !writer->failure || FAIL("%s", writer->failure);
    free(writer->failure);
    writer->failure = NULL;
    pthread_mutex_unlock(&writer->lock);
    return ok;
}

void writer_free(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->is_closing = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread)
        pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer->failure);
    free(writer);
}
