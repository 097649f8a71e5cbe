/* An HDF5 file of named, checksummed tables, which rank 0 writes or reads for all ranks. A name is
 * a path such as "atoms/id". Every function is collective, and fails on all ranks together. */
#pragma once

#include "comm/comm.h"

typedef enum { CELL_DOUBLE, CELL_INT, CELL_UNSIGNED, CELL_INT64, CELL_BYTE } CellType;

/* A table's rows each have `width` cells. */
typedef struct {
    const char *name;
    CellType type;
    int width;
} Table;

typedef struct {
    const Comm *comm;
    const char *backup; /* if set, the name under which the file that is replaced lives on */
    /* The rest is private. */
    int64_t file;
    char *path, *temporary;
} Archive;

/* A file is written under another name, and takes the place of `path` only if it is closed `ok`.
 * After a failure to create or open there is nothing to close. */
bool archive_create(Archive *archive, const Comm *comm, const char *path);
bool archive_open(Archive *archive, const Comm *comm, const char *path);
/* Returns `ok`, unless the file could not be completed. */
bool archive_close(Archive *archive, bool ok);

/* Stores the rows of all ranks, in their order. Rank 0 holds those of one other rank at a time. */
bool archive_put_shares(Archive *archive, Table table, const void *rows, int count);
/* These two store what rank 0 has. */
bool archive_put(Archive *archive, Table table, const void *rows, int count);
bool archive_put_text(Archive *archive, const char *name, const char *text);

/* How many rows a table has, and how wide they are. */
bool archive_measure(Archive *archive, const char *name, int64_t *count, int *width);
/* Gives each rank the next `count` rows. It fails unless that uses up the table. */
bool archive_get_shares(Archive *archive, Table table, void *rows, int count);
/* These two give all ranks the same. The caller frees *text, after a failure too. */
bool archive_get(Archive *archive, Table table, void *rows, int count);
bool archive_get_text(Archive *archive, const char *name, char **text);

/* Whether there is such a table. */
bool archive_has(Archive *archive, const char *name);
/* Reads every table, and fails if one is damaged. */
bool archive_verify(Archive *archive);
