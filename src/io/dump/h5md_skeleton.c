#include "io/dump/h5md_skeleton.h"

#include "base/memory.h"
#include "io/hdf5_access.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct Extent {
    int64_t start, end;
} Extent;

/* The chunks that hold one frame each, and lie past `start`. */
typedef struct {
    int64_t start;
    Extent *chunks;
    int count;
} Flesh;

static void append(Extent **extents, int *count, Extent extent) {
    *extents = memory_resize(*extents, (size_t)*count + 1, sizeof extent);
    (*extents)[(*count)++] = extent;
}

/* HDF5 walks its index to find a chunk, so only those that are new are asked for. */
static void list_chunks(hid_t dataset, Flesh *flesh) {
    hid_t layout = H5Dget_create_plist(dataset), space = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK] = {0}, count = 0, size = 0;
    haddr_t start = 0;
    if (H5Pget_chunk(layout, H5S_MAX_RANK, shape) > 0 && shape[0] == 1)
        H5Dget_num_chunks(dataset, space, &count);
    while (count-- > 0 &&
           H5Dget_chunk_info(dataset, space, count, NULL, NULL, &start, &size) >= 0 &&
           (int64_t)start >= flesh->start)
        append(&flesh->chunks, &flesh->count, (Extent){(int64_t)start, (int64_t)(start + size)});
    H5Sclose(space);
    H5Pclose(layout);
}

static herr_t visit(hid_t file, const char *name, const H5L_info_t *link, void *flesh) {
    hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2(file, name, H5P_DEFAULT) : -1;
    if (dataset >= 0) {
        list_chunks(dataset, flesh);
        H5Dclose(dataset);
    }
    return 0;
}

static int compare_starts(const void *first, const void *second) {
    const Extent *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* Whatever is not found counts as bone, which costs only space. */
static Flesh find_flesh(const char *path, int64_t start) {
    Flesh flesh = {.start = start};
    hdf5_enter();
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, visit, &flesh);
    H5Fclose(file);
    H5Pclose(access);
    hdf5_leave();
    if (flesh.count > 0)
        qsort(flesh.chunks, (size_t)flesh.count, sizeof(Extent), compare_starts);
    return flesh;
}

static void grow(Skeleton *skeleton, const char *path, int64_t length) {
    if (length < skeleton->length)
        skeleton->length = skeleton->count = 0;
    Flesh flesh = find_flesh(path, skeleton->length);
    append(&flesh.chunks, &flesh.count, (Extent){length, length});
    for (int k = 0; k < flesh.count; k++) {
        if (flesh.chunks[k].start > skeleton->length)
            append(&skeleton->bones, &skeleton->count,
                   (Extent){skeleton->length, flesh.chunks[k].start});
        skeleton->length = flesh.chunks[k].end;
    }
    free(flesh.chunks);
}

/* `file` is negative if there is none to read or write. */
static bool carry_bone(Extent bone, int file, Carrier *carrier) {
    ssize_t size = bone.end - bone.start;
    char *bytes = memory_zeroed((size_t)size + 1, 1);
    bool ok = file < 0 || carrier->loads || pread(file, bytes, (size_t)size, bone.start) == size;
    carry_bytes(carrier, bytes, (size_t)size);
    ok = ok &&
         (file < 0 || !carrier->loads || pwrite(file, bytes, (size_t)size, bone.start) == size);
    free(bytes);
    return ok;
}

static bool carry_bones(Skeleton *skeleton, int file, Carrier *carrier) {
    CARRY(carrier, skeleton->count);
    skeleton->bones = memory_resize(skeleton->bones, (size_t)skeleton->count + 1, sizeof(Extent));
    carry_bytes(carrier, skeleton->bones, (size_t)skeleton->count * sizeof(Extent));
    bool ok = true;
    for (int k = 0; k < skeleton->count && !carrier->is_lost; k++)
        ok = carry_bone(skeleton->bones[k], file, carrier) && ok;
    return ok && (file < 0 || !carrier->loads || ftruncate(file, skeleton->length) == 0);
}

void skeleton_carry(Skeleton *skeleton, const char *path, Carrier *carrier) {
    bool has_work = carrier->comm->rank == 0 && (!carrier->loads || carrier->takes_files);
    int file = has_work ? open(path, O_RDWR) : -1;
    int64_t length = file < 0 ? 0 : lseek(file, 0, SEEK_END);
    if (has_work && !carrier->loads)
        grow(skeleton, path, length);
    CARRY(carrier, skeleton->length);
    bool is_short = has_work && length < skeleton->length;
    bool ok = carry_bones(skeleton, is_short ? -1 : file, carrier) &&
              (file < 0 || fsync(file) == 0 || errno == EINVAL);
    carrier_note(carrier, ok || FAIL("cannot write '%s': %s", path, strerror(errno)));
    if (is_short) {
        log_warn(carrier->log, "'%s' has lost some of what it held at the checkpoint", path);
        skeleton->length = skeleton->count = 0;
    }
    if (file >= 0)
        close(file);
}

void skeleton_release(Skeleton *skeleton) {
    free(skeleton->bones);
}
