#include "script/log_file.h"

#include "base/output_file.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

static bool fail_writing(const char *what) {
    return FAIL("cannot write the %s: %s", what, errno ? strerror(errno) : "is the disk full?");
}

/* A closed pipe or terminal comes with a signal, which stops the job in good order. */
static bool is_screen_gone(FILE *stream) {
    struct pollfd screen = {.fd = fileno(stream)};
    return stream == stdout && poll(&screen, 1, 0) > 0 && screen.revents & (POLLERR | POLLHUP);
}

static bool has_failed(FILE *stream) {
    return stream && ferror(stream) && !is_screen_gone(stream);
}

static bool flush(FILE *stream, const char *what) {
    if (!stream)
        return true;
    if (has_failed(stream)) /* the cause of that is forgotten, and a fresh write finds it */
        fputc('\n', stream);
    errno = 0;
    fflush(stream);
    return !has_failed(stream) || fail_writing(what);
}

bool log_file_has_failed(const Log *log) {
    return has_failed(log->screen) || has_failed(log->file);
}

bool log_file_close(FILE **stream, const Comm *comm, const char *what) {
    bool ok = flush(*stream, what);
    if (*stream && *stream != stdout && output_file_close(*stream) != 0 && ok)
        ok = fail_writing(what);
    *stream = NULL;
    return comm_agree(comm, ok);
}

bool log_file_open(FILE **stream, const Comm *comm, const char *what, const char *path,
                   bool append) {
    TRY(log_file_close(stream, comm, what));
    bool wanted = comm->rank == 0 && strcmp(path, "none") != 0;
    if (wanted)
        *stream = output_file_open(path, append);
    return comm_agree(comm, !wanted || *stream ||
                                FAIL("cannot open %s '%s': %s", what, path, strerror(errno)));
}

bool log_file_flush_stream(FILE *stream, const Comm *comm, const char *what) {
    return comm_agree(comm, flush(stream, what));
}

bool log_file_flush(Log *log, const Comm *comm) {
    return comm_agree(comm, flush(log->screen, "screen output") && flush(log->file, "log file"));
}
