/* The build of fans. For each row it lists the runs of atoms that are within reach, keeps those
 * that have a pair with the row, clears the exclusions, and sorts the rest into shells. Each stage
 * is a flat loop, since a branch that goes either way would cost more than the arithmetic. */
#include "accel/compress.h"
#include "base/memory.h"
#include "neigh/fan_build.h"

_Static_assert((int)LANES <= (int)FAN_PADDING, "a vector must not reach past the padding");

enum { ROWS_PER_CHUNK = 32, ENTRIES_PER_CLAIM = 8192 };
/* A shorter fan would gain less from shells than they cost. */
enum { FEWEST_ENTRIES_FOR_SHELLS = 128 };
/* Beyond this, in the grid's unit, a float relative to the row's first atom is too coarse. */
static const float WIDEST_ROW = 1.5F;

/* Entries on their way into a fan. A mark is a tag, and above it the leading bits of a float, the
 * least square. That is rounded down, so an atom's shell is never too far out. */
enum { MARK_SQUARE = 0x7fff0000 };
typedef struct {
    int *places, *marks;
    int count;
} Draft;

/* Each split of a draft takes the next one. */
enum { DRAFTS = 6 };

/* What is found of a vector of atoms. */
typedef struct {
    real least;      /* square of the distance from the row */
    integers listed; /* a bit for each atom of the row */
    int first;
    unsigned present; /* a bit for each lane that is within the run */
} Verdict;

/* Entries that a thread has to itself. */
typedef struct {
    size_t next, end;
} Claim;

/* One thread's. */
typedef struct {
    FanBuildArgs a;
    const float *spots[3];
    const int *atom_tags;
    const Compressor *compressor;
    int *slabs, *columns; /* of a search: each column's x, and its place on the path */
    Span *runs[ATOM_KINDS];
    Verdict *verdicts;
    int *drafts, draft_room;
    int thresholds[FAN_SHELLS + 1]; /* the least mark of each shell */
    float outer_square;
    int dropped_bit; /* of a tag */
    atomic_size_t *claimed;
    Claim claims[2]; /* for rows without ghosts, and with them */
    /* The present row. */
    int row;
    real position[CLUSTER_SIZE][3];
    bool has_shells;
} Builder;

static Draft empty_draft(const Builder *b, int index) {
    int *places = b->drafts + (size_t)2 * index * b->draft_room;
    return (Draft){places, places + b->draft_room, 0};
}

static void reserve_drafts(Builder *b, int entries) {
    if (entries + FAN_PADDING <= b->draft_room)
        return;
    b->draft_room = entries + entries / 4 + FAN_PADDING;
    free(b->drafts);
    b->drafts = memory_zeroed((size_t)2 * DRAFTS * b->draft_room, sizeof(int));
    free(b->verdicts);
    b->verdicts = memory_pages(sizeof(Verdict) * b->draft_room);
}

/* Atoms that fill the last row up are put out of reach. */
static Search begin_row(Builder *b, Fan *fan) {
    const GridView *grid = &b->a.grid;
    int first = b->row * CLUSTER_SIZE, count = int_min(grid->owned - first, CLUSTER_SIZE);
    Search search = search_around(grid, first, count);
    float origin[3], widest = 0;
    load_spot(grid, first, origin);
    UNROLL(4)
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        UNROLL(3)
        for (int axis = 0; axis < 3; axis++)
            b->position[i][axis] = real_of(i < count ? b->spots[axis][first + i] : -0x1p40F);
        widest = float_max(widest, spot_distance_squared(&grid->spots[b->row], i, origin));
    }
    fan->is_wide = widest > WIDEST_ROW * WIDEST_ROW;
    return search;
}

/* Returns how many there are. The last vector goes on with columns that do not count. */
static int list_columns(Builder *b, const Search *search) {
    int count = 0;
    for (int x = search->x.first; x < search->x.end; x++) {
        Span columns = search_columns(&b->a.grid, search, x);
        for (int column = columns.first; column < columns.end; column += LANES) {
            integers_store(b->slabs + count, (integers){0} + x);
            integers_store(b->columns + count, column + lane_numbers());
            count += int_min(columns.end - column, LANES);
        }
    }
    integers_store(b->slabs + count, (integers){0});
    integers_store(b->columns + count, (integers){0});
    return count;
}

/* Puts the first and the end of each column's cells in place of its x and its number. */
static void find_cells(const GridView *restrict grid, const Search *restrict search, int count,
                       int *restrict slabs, int *restrict columns) {
#pragma omp simd
    for (int k = 0; k < divide_up(count, LANES) * LANES; k++) {
        Span cells = search_cells(grid, search, slabs[k], columns[k]);
        slabs[k] = cells.first;
        columns[k] = cells.end;
    }
}

/* Sets how many runs there are of each kind, and returns how many atoms they hold. */
static int find_runs(Builder *b, const Search *search, int counts[ATOM_KINDS]) {
    const GridView grid = b->a.grid;
    int first_later = b->row * CLUSTER_SIZE + 1, total = 0, count = list_columns(b, search);
    find_cells(&grid, search, count, b->slabs, b->columns);
    Span *owned = b->runs[OWNED], *ghosts = b->runs[GHOSTS];
    for (const int *first = b->slabs, *end = b->columns; count > 0; count--, first++, end++) {
        Span cells = {*first, *end};
        Span some = search_atoms(&grid, cells, OWNED), more = search_atoms(&grid, cells, GHOSTS);
        some.first = int_max(some.first, first_later);
        total += int_max(some.end - some.first, 0) + (more.end - more.first);
        *owned = some;
        *ghosts = more;
        owned += some.first < some.end;
        ghosts += more.first < more.end;
    }
    counts[OWNED] = (int)(owned - b->runs[OWNED]);
    counts[GHOSTS] = (int)(ghosts - b->runs[GHOSTS]);
    return total;
}

PHYSICS void append(const Builder *b, Draft *draft, unsigned kept, integers places,
                    integers marks) {
    integers_store(draft->places + draft->count, compress(b->compressor, kept, places));
    integers_store(draft->marks + draft->count, compress(b->compressor, kept, marks));
    draft->count += count_lanes(kept);
}

PHYSICS void measure_atoms(const Builder *b, Verdict *verdict) {
    int first = verdict->first;
    real x = (real)integers_load(b->spots[0] + first), y = (real)integers_load(b->spots[1] + first),
         z = (real)integers_load(b->spots[2] + first), least = {0};
    integers listed = {0};
    UNROLL(4)
    for (int i = CLUSTER_SIZE - 1; i >= 0; i--) {
        real dx = x - b->position[i][0], dy = y - b->position[i][1], dz = z - b->position[i][2];
        real squared = dx * dx + dy * dy + dz * dz;
        listed = listed + listed - (squared < 1);
        least = i == CLUSTER_SIZE - 1 ? squared : real_min(squared, least);
    }
    verdict->least = least;
    verdict->listed = listed;
}

/* Drafts the atoms that have a pair with the row. */
PHYSICS void keep_atoms(const Builder *b, const Verdict *verdict, Draft *draft) {
    integers tags = integers_load(b->atom_tags + verdict->first);
    integers marks = ((integers)verdict->least & MARK_SQUARE) |
                     ((tags | FAN_ALL_UNLISTED) ^ verdict->listed * FAN_UNLISTED);
    integers is_kept = (verdict->least < b->outer_square) & ((tags & b->dropped_bit) == 0);
    append(b, draft, lanes_set(is_kept) & verdict->present,
           (verdict->first + lane_numbers()) * FAN_PLACES_PER_ATOM, marks);
}

static void test_runs(const Builder *restrict b, const Span *run, int count, Draft *draft) {
    Verdict *last = b->verdicts;
    int done = 0;
    for (const Span *end = run + count; run < end; last++) {
        int first = run->first + done, left = run->end - first;
        last->first = first;
        last->present = (1U << int_min(left, LANES)) - 1;
        measure_atoms(b, last);
        done = (done + LANES) & -(left > LANES);
        run += left <= LANES;
    }
    Draft own = {draft->places, draft->marks, draft->count};
    for (const Verdict *verdict = b->verdicts; verdict < last; verdict++)
        keep_atoms(b, verdict, &own);
    draft->count = own.count;
}

static int atom_at(const Draft *draft, int entry) {
    return draft->places[entry] / FAN_PLACES_PER_ATOM;
}

/* Owned atoms come in rising order, and then ghosts. A pair is listed with its earlier atom. */
static Draft draft_row(Builder *b, Fan *fan) {
    Search search = begin_row(b, fan);
    int counts[ATOM_KINDS], first = b->row * CLUSTER_SIZE;
    reserve_drafts(b, find_runs(b, &search, counts));
    Draft draft = empty_draft(b, 0);
    test_runs(b, b->runs[OWNED], counts[OWNED], &draft);
    int owned = draft.count;
    test_runs(b, b->runs[GHOSTS], counts[GHOSTS], &draft);
    for (int entry = 0; entry < int_min(owned, CLUSTER_SIZE - 1); entry++) {
        int member = int_min(atom_at(&draft, entry) - first, CLUSTER_SIZE);
        draft.marks[entry] |= (FAN_ALL_UNLISTED << member) & FAN_ALL_UNLISTED;
    }
    fan->owned_end = owned > 0 ? atom_at(&draft, owned - 1) + 1 : 0;
    fan->ghosts = owned < draft.count
                      ? (Span){atom_at(&draft, owned), atom_at(&draft, draft.count - 1) + 1}
                      : (Span){0, 0};
    return draft;
}

static void unlist_atom(Draft draft, int atom, int bit) {
    for (int first = 0; first < draft.count; first += LANES) {
        unsigned found =
            lanes_set(integers_load(draft.places + first) == atom * FAN_PLACES_PER_ATOM);
        if (found) {
            draft.marks[first + __builtin_ctz(found)] |= bit;
            return;
        }
    }
}

static void clear_exclusions(const FanBuildArgs *a, int row, Draft draft) {
    for (int i = row * CLUSTER_SIZE; i < int_min((row + 1) * CLUSTER_SIZE, a->grid.owned); i++) {
        int bit = FAN_UNLISTED << i % CLUSTER_SIZE;
        if (a->first_special)
            for (int k = a->first_special[i]; k < a->first_special[i + 1]; k++)
                if (a->special_pairs[k].nearest > i)
                    unlist_atom(draft, a->special_pairs[k].nearest, bit);
        if (rules_name_atom(&a->rules, i))
            for (int entry = 0; entry < draft.count; entry++)
                if (rules_cover_pair(&a->rules, i, atom_at(&draft, entry)))
                    draft.marks[entry] |= bit;
    }
}

/* Moves the entries whose masked marks are below a threshold to `other`, or else the rest. */
static void split(const Builder *restrict b, int mask, int threshold, bool moves_low, Draft *draft,
                  Draft *other) {
    Draft stay = {draft->places, draft->marks, 0}, go = {other->places, other->marks, 0};
    for (int first = 0, count = draft->count; first < count; first += LANES) {
        integers places = integers_load(stay.places + first),
                 marks = integers_load(stay.marks + first);
        unsigned present = (1U << int_min(count - first, LANES)) - 1;
        unsigned stays = lanes_set((marks & mask) < threshold) ^ -(unsigned)moves_low;
        append(b, &stay, stays & present, places, marks);
        append(b, &go, ~stays & present, places, marks);
    }
    draft->count = stay.count;
    other->count = go.count;
}

/* Writes the entries of some groups, which count as the innermost of them. */
static void write_groups(Builder *b, Fan *fan, Span groups, const Draft *draft) {
    int *end = &fan->starts[FAN_GROUPS];
    uint32_t *places = b->a.places + fan->first + *end;
    uint16_t *tags = b->a.tags + fan->first + *end;
    for (int first = 0; first < draft->count; first += LANES) {
        integers_store(places + first, integers_load(draft->places + first));
        integers_store_halves(tags + first, integers_load(draft->marks + first) & ~FAN_LIGHT);
    }
    int innermost = int_clamp(FAN_SHELLS, groups.first, groups.end - 1);
    for (int group = groups.first; group < groups.end; group++)
        fan->starts[group] = *end + (group > innermost ? draft->count : 0);
    *end += draft->count;
}

/* The cores hold most of the entries, so they are split off first. */
static int group_to_split_at(Span groups) {
    if (groups.end - groups.first == FAN_FIRST_LIGHT)
        return groups.first == 0 ? FAN_SHELLS : FAN_FIRST_LIGHT + 1;
    return (groups.first + groups.end) / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes DRAFTS deep
static void sort_groups(Builder *b, Fan *fan, Span groups, Draft *draft, int depth) {
    if (groups.end - groups.first == 1 || draft->count == 0 || !b->has_shells) {
        write_groups(b, fan, groups, draft);
        return;
    }
    int middle = group_to_split_at(groups);
    Draft later = empty_draft(b, depth);
    bool is_heavy = middle < FAN_FIRST_LIGHT;
    int outer_shell = is_heavy ? FAN_FIRST_LIGHT - middle : middle - FAN_FIRST_LIGHT;
    split(b, MARK_SQUARE, b->thresholds[outer_shell], is_heavy, draft, &later);
    sort_groups(b, fan, (Span){groups.first, middle}, draft, depth + 1);
    sort_groups(b, fan, (Span){middle, groups.end}, &later, depth + 1);
}

static void write_fan(Builder *b, Fan *fan, Draft draft) {
    Draft light = empty_draft(b, 1);
    b->has_shells = b->a.has_shells && draft.count >= FEWEST_ENTRIES_FOR_SHELLS;
    if (b->a.has_light_atoms && b->a.keeps_light_atoms)
        split(b, FAN_LIGHT, FAN_LIGHT, false, &draft, &light);
    fan->starts[FAN_GROUPS] = 0;
    sort_groups(b, fan, (Span){0, FAN_FIRST_LIGHT}, &draft, 2);
    sort_groups(b, fan, (Span){FAN_FIRST_LIGHT, FAN_GROUPS}, &light, 2);
    integers own = (b->row * CLUSTER_SIZE + lane_numbers() % CLUSTER_SIZE) * FAN_PLACES_PER_ATOM;
    size_t end = fan->first + fan->starts[FAN_GROUPS];
    integers_store(b->a.places + end, own);
    integers_store_halves(b->a.tags + end, (integers){0} + FAN_ALL_UNLISTED);
}

/* Returns whether the entries are within the room. */
static bool claim_entries(Builder *b, Fan *fan, size_t count) {
    Claim *claim = &b->claims[b->a.is_split && fan->ghosts.end > 0];
    if (claim->next + count > claim->end) {
        size_t entries = count > ENTRIES_PER_CLAIM / 4 ? count : ENTRIES_PER_CLAIM;
        claim->next = atomic_fetch_add(b->claimed, entries);
        claim->end = claim->next + entries;
    }
    fan->first = claim->next;
    claim->next += count;
    return claim->next <= b->a.room;
}

/* The atoms at the row's height just beyond its reach along y, in its own slab and the next ones.
 * Columns snake, so "beyond" is towards smaller y in odd slabs. */
static void find_outlook(const GridView *grid, int row, Fan *fan) {
    const GridShape *shape = &grid->shape;
    float spot[3];
    load_spot(grid, row * CLUSTER_SIZE, spot);
    ivec3 cell;
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] = (int)grid_place(shape, axis, spot[axis]);
    int y =
        int_clamp(cell.y + (cell.x & 1 ? -1 : 1) * (shape->padding.y + 1), 0, shape->cells.y - 1);
    for (int k = 0; k < FAN_OUTLOOKS; k++) {
        int x = int_min(cell.x + k, shape->cells.x - 1);
        int column = x * shape->cells.y + snake(x, y, shape->cells.y);
        fan->outlook[k] =
            grid->starts[OWNED][column * shape->cells.z + snake(column, cell.z, shape->cells.z)];
    }
}

static void build_row(Builder *b, int row) {
    Fan *fan = &b->a.fans[row];
    b->row = row;
    Draft draft = draft_row(b, fan);
    if (!claim_entries(b, fan, (size_t)draft.count + LANES))
        return;
    if (b->a.first_special || b->a.rules.rule_count > 0)
        clear_exclusions(&b->a, row, draft);
    write_fan(b, fan, draft);
    find_outlook(&b->a.grid, row, fan);
}

static void builder_init(Builder *b, const FanBuildArgs *a) {
    size_t columns = (size_t)a->grid.shape.cells.x * a->grid.shape.cells.y + FAN_PADDING;
    *b = (Builder){.a = *a,
                   .spots = {a->columns, a->columns + a->pitch, a->columns + 2 * a->pitch},
                   .atom_tags = (const int *)(a->columns + 3 * a->pitch),
                   .slabs = memory_zeroed(columns, sizeof(int)),
                   .columns = memory_zeroed(columns, sizeof(int)),
                   .runs = {memory_resize(NULL, columns, sizeof(Span)),
                            memory_resize(NULL, columns, sizeof(Span))},
                   .dropped_bit = a->keeps_light_atoms ? 0 : FAN_LIGHT};
    float core_square = a->shells.core * a->shells.core;
    for (int shell = 1; shell <= FAN_SHELLS; shell++) {
        float square = core_square + (float)(shell - 1) / a->shells.per_square;
        memcpy(&b->thresholds[shell], &square, sizeof square);
    }
    b->outer_square = float_min(core_square + FAN_SHELLS / a->shells.per_square, 1);
}

static void builder_release(Builder *b) {
    void *memory[] = {b->slabs,        b->columns,  b->runs[OWNED],
                      b->runs[GHOSTS], b->verdicts, b->drafts};
    for (int k = 0; k < COUNT_OF(memory); k++)
        free(memory[k]);
}

void VARIANT(build_fans)(const FanBuildArgs *arguments, Span rows, atomic_size_t *claimed) {
    Compressor compressor;
    compressor_init(&compressor);
#pragma omp parallel if (span_length(rows) > ROWS_PER_CHUNK)
    {
        Builder builder;
        builder_init(&builder, arguments);
        builder.compressor = &compressor;
        builder.claimed = claimed;
#pragma omp for schedule(dynamic, ROWS_PER_CHUNK) nowait
        for (int row = rows.first; row < rows.end; row++)
            build_row(&builder, row);
        builder_release(&builder);
    }
}
