/* A script file as a list of statements, which rank 0 reads and all ranks keep. A statement is one
 * command as written, with its continued lines joined.
 *
 * Statements are fetched by number, so a reader may go back or look ahead. The file is read no
 * further than asked, so a program that writes to a pipe can wait for each answer. */
#pragma once

#include "base/lines.h"
#include "comm/comm.h"

typedef struct {
    char *text; /* NULL past the end of the file */
    int line;   /* where it begins */
} Statement;

typedef struct {
    char *path;
    uint64_t identity[2]; /* device and inode */
    /* The rest is private. */
    const Comm *comm;
    Lines lines;
    Statement *statements;
    size_t count, capacity;
} Source;

/* Standard input if `path` is NULL. After a failure there is nothing to close. Collective. */
bool source_open(Source *source, const Comm *comm, const char *path);
void source_close(Source *source);

/* The text is the source's. On failure, statement->line says where. Collective. */
bool source_statement(Source *source, size_t number, Statement *statement);
