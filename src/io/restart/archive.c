#include "io/restart/archive.h"

#include "base/memory.h"
#include "io/hdf5_access.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

enum { CELLS_PER_CHUNK = 1 << 17, WIDEST_ROW = 4096, LONGEST_TEXT = 1 << 30 };

/* Rows of a table, in memory and in the file. */
typedef struct {
    const char *name;
    hid_t type;
    hsize_t shape[2], first, count;
} Block;

static hid_t cell_type(CellType type) {
    return (hid_t[]){H5T_NATIVE_DOUBLE, H5T_NATIVE_INT, H5T_NATIVE_UINT, H5T_NATIVE_INT64,
                     H5T_NATIVE_UCHAR}[type];
}

static size_t row_size(Table table) {
    return (size_t[]){sizeof(double), sizeof(int), sizeof(unsigned), sizeof(int64_t),
                      1}[table.type] *
           (size_t)table.width;
}

/* The format of HDF5 1.10 has checksums for all of a file's own structure. Many cluster file
 * systems have no locks. */
static hid_t access_properties(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_file_locking(access, false, true);
    return access;
}

static bool fail_writing(const Archive *archive) {
    return FAIL("cannot write the restart file '%s': %s", archive->path,
                errno ? strerror(errno) : "is the disk full?");
}

static bool fail_reading(const char *name) {
    return FAIL("the file is damaged: '%s' is missing, or fails its checksum", name);
}

static bool begin(Archive *archive, const Comm *comm, const char *path, bool writes) {
    *archive = (Archive){.comm = comm,
                         .path = memory_text(path),
                         .temporary = writes ? memory_printf("%s.part", path) : NULL};
    if (comm->rank == 0) {
        hdf5_enter();
        hid_t access = access_properties();
        errno = 0;
        archive->file = writes ? H5Fcreate(archive->temporary, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                               : H5Fopen(path, H5F_ACC_RDONLY, access);
        H5Pclose(access);
        hdf5_leave();
    }
    if (comm_agree(comm, archive->file >= 0 || (writes ? fail_writing(archive)
                                                       : FAIL("the file is damaged or cut short"))))
        return true;
    free(archive->path);
    free(archive->temporary);
    return false;
}

bool archive_create(Archive *archive, const Comm *comm, const char *path) {
    return begin(archive, comm, path, true);
}

bool archive_open(Archive *archive, const Comm *comm, const char *path) {
    return begin(archive, comm, path, false);
}

/* With a link, there is no moment without a file at `path`. Not every file system has links. */
static bool back_up(const Archive *archive) {
    if (!archive->backup || access(archive->path, F_OK) != 0)
        return true;
    unlink(archive->backup);
    return link(archive->path, archive->backup) == 0 || rename(archive->path, archive->backup) == 0;
}

/* So that the new name outlasts a loss of power. Not every file system can do this. */
static void sync_folder(const char *path) {
    char *copy = memory_text(path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(copy);
}

static bool sync_and_rename(const Archive *archive) {
    int file = open(archive->temporary, O_WRONLY);
    bool synced = file >= 0 && fsync(file) == 0;
    TRY((file < 0 || close(file) == 0) && synced && back_up(archive) &&
        rename(archive->temporary, archive->path) == 0);
    sync_folder(archive->path);
    return true;
}

bool archive_close(Archive *archive, bool ok) {
    if (archive->comm->rank == 0) {
        hdf5_enter();
        errno = 0;
        bool closed = H5Fclose(archive->file) >= 0;
        hdf5_leave();
        if (archive->temporary)
            ok = ok && ((closed && sync_and_rename(archive)) || fail_writing(archive));
        if (archive->temporary && !ok)
            unlink(archive->temporary);
    }
    free(archive->path);
    free(archive->temporary);
    return comm_agree(archive->comm, ok);
}

static hid_t create_dataset(hid_t file, const Block *block, hid_t space) {
    hid_t links = H5Pcreate(H5P_LINK_CREATE), layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, true);
    H5Pset_obj_track_times(layout, false);
    hsize_t most_rows = CELLS_PER_CHUNK / block->shape[1];
    hsize_t chunk[] = {block->shape[0] < most_rows ? block->shape[0] : most_rows, block->shape[1]};
    if (block->shape[0] > 0) {
        H5Pset_chunk(layout, 2, chunk);
        H5Pset_fletcher32(layout);
    }
    hid_t dataset = H5Dcreate2(file, block->name, block->type, space, links, layout, H5P_DEFAULT);
    H5Pclose(layout);
    H5Pclose(links);
    return dataset;
}

/* Writes `from`, making the table if there is none yet, or else reads `to`. */
static bool transfer(hid_t file, const Block *block, const void *from, void *to) {
    hsize_t start[] = {block->first, 0}, extent[] = {block->count, block->shape[1]};
    hid_t in_file = H5Screate_simple(2, block->shape, NULL),
          in_memory = H5Screate_simple(2, extent, NULL);
    hid_t dataset = H5Dopen2(file, block->name, H5P_DEFAULT);
    errno = 0;
    if (dataset < 0 && !to)
        dataset = create_dataset(file, block, in_file);
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, extent, NULL);
    bool ok = block->count == 0 ||
              (to ? H5Dread(dataset, block->type, in_memory, in_file, H5P_DEFAULT, to)
                  : H5Dwrite(dataset, block->type, in_memory, in_file, H5P_DEFAULT, from)) >= 0;
    ok = H5Dclose(dataset) >= 0 && ok;
    H5Sclose(in_memory);
    H5Sclose(in_file);
    return ok;
}

static bool transfer_rows(Archive *archive, Table table, int64_t total, int64_t first, int count,
                          const void *from, void *to) {
    hdf5_enter();
    Block block = {table.name, cell_type(table.type), {total, table.width}, first, count};
    bool ok = transfer(archive->file, &block, from, to);
    hdf5_leave();
    return ok || (to ? fail_reading(table.name) : fail_writing(archive));
}

/* Sends `count` rows from one rank to another. */
static void pass(const Comm *comm, Table table, int sender, int receiver, const void *from,
                 void *to, int count) {
    int *sent = memory_zeroed(2 * (size_t)comm->size, sizeof(int)), *received = sent + comm->size;
    sent[receiver] = comm->rank == sender ? count : 0;
    received[sender] = comm->rank == receiver ? count : 0;
    comm_exchange(comm, row_size(table), from, sent, to, received);
    free(sent);
}

/* Each rank's rows go `from` it to the file, or else from the file `to` it. */
static bool transfer_shares(Archive *archive, Table table, bool writes, const void *from, void *to,
                            int count) {
    const Comm *comm = archive->comm;
    int *counts = memory_zeroed((size_t)comm->size, sizeof(int));
    comm_gather_all(comm, &count, sizeof count, counts);
    int64_t total = comm_sum_int64(comm, count), first = count;
    bool is_first = comm->rank == 0;
    bool ok = !is_first || (!writes && count == 0) ||
              transfer_rows(archive, table, total, 0, count, from, to);
    for (int rank = 1; rank < comm->size; first += counts[rank++]) {
        if (counts[rank] == 0 || (!is_first && comm->rank != rank))
            continue;
        void *relay = memory_zeroed(is_first ? (size_t)counts[rank] : 1, row_size(table));
        if (writes)
            pass(comm, table, rank, 0, from, relay, counts[rank]);
        if (is_first && ok)
            ok = transfer_rows(archive, table, total, first, counts[rank], relay,
                               writes ? NULL : relay);
        if (!writes)
            pass(comm, table, 0, rank, relay, to, counts[rank]);
        free(relay);
    }
    free(counts);
    return comm_agree(comm, ok);
}

bool archive_put_shares(Archive *archive, Table table, const void *rows, int count) {
    return transfer_shares(archive, table, true, rows, NULL, count);
}

bool archive_put(Archive *archive, Table table, const void *rows, int count) {
    return archive_put_shares(archive, table, rows, archive->comm->rank == 0 ? count : 0);
}

/* A text is a table of one string, of `size` bytes with its end. */
static bool transfer_text(Archive *archive, const char *name, size_t size, const char *from,
                          char *to) {
    if (archive->comm->rank > 0)
        return true;
    hdf5_enter();
    Block block = {name, H5Tcopy(H5T_C_S1), {1, 1}, 0, 1};
    bool ok = H5Tset_size(block.type, size) >= 0 && transfer(archive->file, &block, from, to);
    H5Tclose(block.type);
    hdf5_leave();
    return ok || (to ? fail_reading(name) : fail_writing(archive));
}

bool archive_put_text(Archive *archive, const char *name, const char *text) {
    return comm_agree(archive->comm, transfer_text(archive, name, strlen(text) + 1, text, NULL));
}

typedef struct {
    hsize_t shape[2];
    size_t cell_size; /* 0 if there is no such table */
} Extent;

static bool find_extent(Archive *archive, const char *name, Extent *extent) {
    *extent = (Extent){0};
    if (archive->comm->rank == 0) {
        hdf5_enter();
        hid_t dataset = H5Dopen2(archive->file, name, H5P_DEFAULT);
        hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
        if (H5Sget_simple_extent_ndims(space) == 2 &&
            H5Sget_simple_extent_dims(space, extent->shape, NULL) == 2)
            extent->cell_size = H5Tget_size(type);
        H5Tclose(type);
        H5Sclose(space);
        H5Dclose(dataset);
        hdf5_leave();
    }
    comm_broadcast(archive->comm, extent, sizeof *extent);
    return (extent->cell_size > 0 && extent->cell_size <= LONGEST_TEXT &&
            extent->shape[0] <= INT64_MAX && extent->shape[1] > 0 &&
            extent->shape[1] <= WIDEST_ROW) ||
           fail_reading(name);
}

bool archive_measure(Archive *archive, const char *name, int64_t *count, int *width) {
    Extent extent;
    TRY(find_extent(archive, name, &extent));
    *count = (int64_t)extent.shape[0];
    *width = (int)extent.shape[1];
    return true;
}

bool archive_get_shares(Archive *archive, Table table, void *rows, int count) {
    int64_t stored = 0, wanted = comm_sum_int64(archive->comm, count);
    int width = 0;
    TRY(archive_measure(archive, table.name, &stored, &width));
    if (stored != wanted || width != table.width)
        return FAIL("'%s' has %" PRId64 " rows of %d, not %" PRId64 " of %d", table.name, stored,
                    width, wanted, table.width);
    return transfer_shares(archive, table, false, NULL, rows, count);
}

bool archive_get(Archive *archive, Table table, void *rows, int count) {
    TRY(archive_get_shares(archive, table, rows, archive->comm->rank == 0 ? count : 0));
    comm_broadcast(archive->comm, rows, (size_t)count * row_size(table));
    return true;
}

bool archive_get_text(Archive *archive, const char *name, char **text) {
    Extent extent;
    *text = NULL;
    TRY(find_extent(archive, name, &extent));
    *text = memory_zeroed(extent.cell_size + 1, 1);
    TRY(comm_agree(archive->comm, transfer_text(archive, name, extent.cell_size, NULL, *text)));
    comm_broadcast(archive->comm, *text, extent.cell_size);
    return true;
}

bool archive_has(Archive *archive, const char *name) {
    Extent extent;
    return find_extent(archive, name, &extent);
}

/* Reads a chunk's rows at a time. */
static bool is_readable(hid_t file, const char *name, hid_t dataset) {
    hid_t space = H5Dget_space(dataset);
    Block block = {name, H5Dget_type(dataset), .first = 0};
    bool ok = H5Sget_simple_extent_ndims(space) == 2 &&
              H5Sget_simple_extent_dims(space, block.shape, NULL) == 2 && block.shape[1] > 0 &&
              block.shape[1] <= WIDEST_ROW && H5Tget_size(block.type) <= LONGEST_TEXT;
    for (; ok && block.first < block.shape[0]; block.first += block.count) {
        hsize_t left = block.shape[0] - block.first, most = CELLS_PER_CHUNK / block.shape[1];
        block.count = left < most ? left : most;
        void *rows = memory_resize(NULL, block.count * block.shape[1], H5Tget_size(block.type));
        ok = transfer(file, &block, NULL, rows);
        free(rows);
    }
    H5Tclose(block.type);
    H5Sclose(space);
    return ok;
}

static herr_t verify_link(hid_t file, const char *name, const H5L_info_t *link, void *unused) {
    (void)link;
    (void)unused;
    hid_t object = H5Oopen(file, name, H5P_DEFAULT);
    bool ok =
        object >= 0 && (H5Iget_type(object) != H5I_DATASET || is_readable(file, name, object));
    H5Oclose(object);
    return ok || fail_reading(name) ? 0 : -1;
}

bool archive_verify(Archive *archive) {
    bool ok = true;
    if (archive->comm->rank == 0) {
        error_set("the file is damaged");
        hdf5_enter();
        ok = H5Lvisit(archive->file, H5_INDEX_NAME, H5_ITER_NATIVE, verify_link, NULL) >= 0;
        hdf5_leave();
    }
    return comm_agree(archive->comm, ok);
}
