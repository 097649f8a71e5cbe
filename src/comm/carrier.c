#include "comm/carrier.h"

#include "base/home.h"
#include "base/ledger.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void carrier_note(Carrier *carrier, bool ok) {
    if (!ok && !*carrier->fault)
        snprintf(carrier->fault, sizeof carrier->fault, "%s", error_message());
}

bool carrier_check(Carrier *carrier) {
    return comm_agree(carrier->comm, !*carrier->fault || FAIL("%s", carrier->fault));
}

bool carrier_is_used_up(const Carrier *carrier) {
    return carrier->is_lost || carrier->place == carrier->bytes->length;
}

static void lose_place(Carrier *carrier) {
    carrier->is_lost = true;
    carrier_note(carrier, FAIL("the saved state of %s does not suit this version of duomd; "
                               "read_restart can still take up the system",
                               carrier->owner));
}

static void put_item(Carrier *carrier, const void *data, uint64_t size) {
    text_append(carrier->bytes, (const char *)&size, sizeof size);
    if (size > 0)
        text_append(carrier->bytes, data, size);
}

/* NULL, with a size of 0, if there is none. */
static const char *take_item(Carrier *carrier, size_t *size) {
    size_t left = carrier->bytes->length - carrier->place;
    const char *start = carrier->bytes->chars + carrier->place;
    uint64_t stored = 0;
    if (left >= sizeof stored)
        memcpy(&stored, start, sizeof stored);
    if (left < sizeof stored || stored > left - sizeof stored)
        lose_place(carrier);
    *size = carrier->is_lost ? 0 : stored;
    if (carrier->is_lost)
        return NULL;
    carrier->place += sizeof stored + stored;
    return start + sizeof stored;
}

void carry_bytes(Carrier *carrier, void *data, size_t size) {
    if (!carrier->loads) {
        put_item(carrier, data, size);
        return;
    }
    size_t stored = 0;
    const char *item = take_item(carrier, &stored);
    if (item && stored == size)
        memcpy(data, item, size);
    else
        lose_place(carrier);
}

/* Returns what takes the place of `data`. A loaded block is followed by zeros. */
static void *carry_block(Carrier *carrier, void *data, size_t size) {
    bool exists = data;
    CARRY(carrier, exists);
    if (!carrier->loads) {
        put_item(carrier, data, exists ? size : 0);
        return data;
    }
    const char *item = take_item(carrier, &size);
    if (!item)
        return data;
    free(data);
    return exists ? memcpy(memory_zeroed(size + sizeof(double), 1), item, size) : NULL;
}

void carry_text(Carrier *carrier, char **text) {
    *text = carry_block(carrier, *text, *text ? strlen(*text) : 0);
}

void carry_doubles(Carrier *carrier, double **values, size_t count) {
    *values = carry_block(carrier, *values, count * sizeof **values);
}

void carry_texts(Carrier *carrier, char ***texts, int *count) {
    while (carrier->loads && *count > 0)
        free((*texts)[--*count]);
    CARRY(carrier, *count);
    if (carrier->loads) {
        free(*texts);
        *texts = memory_zeroed((size_t)*count + 1, sizeof(char *));
    }
    for (int k = 0; k < *count; k++)
        carry_text(carrier, &(*texts)[k]);
}

void carry_owner(Carrier *carrier, const char *format, ...) {
    char owner[sizeof carrier->owner];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(owner, sizeof owner, format, arguments);
    va_end(arguments);
    char *stored = memory_text(owner);
    carry_text(carrier, &stored);
    if (stored && strcmp(stored, owner) != 0) {
        carrier->is_lost = true;
        carrier_note(carrier, FAIL("the state of %s cannot be restored: %s has taken its place",
                                   stored, owner));
    }
    memcpy(carrier->owner, owner, sizeof owner);
    free(stored);
}

void carry_array(Carrier *carrier, Array *array) {
    if (!carrier->loads) {
        put_item(carrier, array->count > 0 ? array_read(array, HOST) : NULL,
                 array->count * array->item_size);
        return;
    }
    size_t size = 0;
    const char *item = take_item(carrier, &size);
    if (!item || size % array->item_size != 0) {
        lose_place(carrier);
        return;
    }
    array_reset(array, size / array->item_size);
    if (size > 0)
        memcpy(array_overwrite(array, HOST), item, size);
}

void carry_sums(Carrier *carrier, Array *sums) {
    if (!carrier->loads)
        comm_sum_array(carrier->comm, sums);
    carry_array(carrier, sums);
    if (carrier->comm->rank > 0)
        array_zero(sums, HOST);
}

void carry_column(Carrier *carrier, Array *column) {
    if (carrier->column_count < MOST_ATOM_COLUMNS)
        carrier->columns[carrier->column_count++] = column;
    else
        carrier_note(carrier, FAIL("a checkpoint holds at most %d arrays of values for each atom",
                                   MOST_ATOM_COLUMNS));
}

enum { ENDLESS = -1 }; /* the length of a pipe or a terminal */

typedef struct {
    char *name;
    int64_t length;
    bool appends;
} Bookmark;

static bool mark_stream(FILE *stream, Bookmark *mark) {
    int descriptor = fileno(stream);
    struct stat status;
    *mark = (Bookmark){ledger_name_of(stream), ENDLESS, fcntl(descriptor, F_GETFL) & O_APPEND};
    bool ok = fflush(stream) == 0 && fstat(descriptor, &status) == 0;
    if (ok && S_ISREG(status.st_mode) && strcmp(mark->name, "/dev/stdout") != 0) {
        mark->length = status.st_size;
        ok = fsync(descriptor) == 0 || errno == EINVAL;
    }
    return ok || FAIL("cannot write '%s': %s", mark->name, strerror(errno));
}

static bool cut_back(FILE *stream, const Bookmark *mark, Log *log) {
    if (mark->length == ENDLESS)
        return true;
    TRY(fseek(stream, 0, SEEK_END) == 0);
    if (ftell(stream) >= mark->length)
        return ftruncate(fileno(stream), mark->length) == 0 && fseek(stream, 0, SEEK_END) == 0;
    if (log)
        log_warn(log,
                 "'%s' has lost some of what it held at the checkpoint; it goes on from its end",
                 mark->name);
    return true;
}

static bool reopen(FILE **stream, const Bookmark *mark, Log *log) {
    char *path = home_path_of(mark->name);
    *stream = mark->appends || mark->length == ENDLESS ? fopen(path, "a")
              : access(path, F_OK) == 0                ? fopen(path, "r+")
                                                       : fopen(path, "w");
    free(path);
    return (*stream && cut_back(*stream, mark, log)) ||
           FAIL("cannot go on writing '%s': %s", mark->name, strerror(errno));
}

void carry_stream(Carrier *carrier, FILE **stream, bool is_rewritten) {
    Bookmark mark = {0};
    if (!carrier->loads && *stream)
        carrier_note(carrier, mark_stream(*stream, &mark));
    carry_text(carrier, &mark.name);
    CARRY(carrier, mark.length);
    CARRY(carrier, mark.appends);
    if (carrier->takes_files && carrier->comm->rank == 0 && !carrier->is_lost) {
        if (*stream)
            fclose(*stream);
        *stream = NULL;
        carrier_note(carrier,
                     !mark.name || reopen(stream, &mark, is_rewritten ? NULL : carrier->log));
    }
    free(mark.name);
}
