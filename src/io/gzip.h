/* Writing the gzip format (RFC 1952) from pieces that threads compress independently, as pigz does.
 * A file is a series of members, and is complete whenever one has been ended. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Its owner frees `bytes`. */
typedef struct {
    unsigned char *bytes;
    size_t size, capacity;
    size_t plain_size;
    uint32_t checksum; /* of the plain text */
} GzipPiece;

typedef struct {
    int level; /* zlib's, from 0 to 9 */
    /* The rest is private, and zero between members. */
    bool has_begun;
    uint32_t checksum, plain_size;
} Gzip;

/* Any thread may call it. It reuses the piece's memory. */
void gzip_compress(int level, const char *text, size_t length, GzipPiece *piece);
/* Begins a member if need be. */
void gzip_write(Gzip *gzip, const GzipPiece *piece, FILE *stream);
void gzip_end_member(Gzip *gzip, FILE *stream);
