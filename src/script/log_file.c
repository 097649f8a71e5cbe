#include "script/log_file.h"

#include "base/output_file.h"

#include <errno.h>
#include <string.h>

static bool fail_writing(const char *what) {
    return FAIL("cannot write the %s: %s", what, errno ? strerror(errno) : "is the disk full?");
}

static bool flush(FILE *stream, const char *what) {
    errno = 0;
    return !stream || (fflush(stream) == 0 && !ferror(stream)) || fail_writing(what);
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

bool log_file_flush(Log *log, const Comm *comm) {
    return comm_agree(comm, flush(log->screen, "screen output") && flush(log->file, "log file"));
}
