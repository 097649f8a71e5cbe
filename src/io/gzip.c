#include "io/gzip.h"

#include "base/memory.h"

#include <endian.h>
#define ZLIB_CONST
#include <zlib.h>

enum { DEFAULT_MEMORY_LEVEL = 8, MOST_FLUSH_BYTES = 16 };

void gzip_compress(int level, const char *text, size_t length, GzipPiece *piece) {
    z_stream deflater = {.next_in = (const Bytef *)text, .avail_in = (uInt)length};
    /* A negative window size asks for bare blocks, which a flush leaves on a byte's boundary. */
    if (deflateInit2(&deflater, level, Z_DEFLATED, -MAX_WBITS, DEFAULT_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        error_fatal("out of memory for compressing");
    size_t most = deflateBound(&deflater, length) + MOST_FLUSH_BYTES;
    if (most > piece->capacity)
        piece->bytes = memory_resize(piece->bytes, piece->capacity = most, 1);
    deflater.next_out = piece->bytes;
    deflater.avail_out = (uInt)most;
    deflate(&deflater, Z_SYNC_FLUSH);
    piece->size = deflater.total_out;
    piece->plain_size = length;
    piece->checksum = (uint32_t)crc32(0, (const Bytef *)text, (uInt)length);
    deflateEnd(&deflater);
}

void gzip_write(Gzip *gzip, const GzipPiece *piece, FILE *stream) {
    /* The magic number and the method; no flags, time or hints; written on Unix. */
    static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    if (!gzip->has_begun)
        fwrite(header, 1, sizeof header, stream);
    gzip->has_begun = true;
    fwrite(piece->bytes, 1, piece->size, stream);
    gzip->checksum =
        (uint32_t)crc32_combine(gzip->checksum, piece->checksum, (z_off_t)piece->plain_size);
    gzip->plain_size += (uint32_t)piece->plain_size;
}

void gzip_end_member(Gzip *gzip, FILE *stream) {
    static const unsigned char empty_final_block[] = {3, 0};
    if (!gzip->has_begun)
        return;
    const uint32_t trailer[] = {htole32(gzip->checksum), htole32(gzip->plain_size)};
    fwrite(empty_final_block, 1, sizeof empty_final_block, stream);
    fwrite(trailer, 1, sizeof trailer, stream);
    *gzip = (Gzip){.level = gzip->level};
}
