#include "comm/halo.h"

#include "accel/sort.h"
#include "base/error.h"
#include "comm/halo_kernels.h"

/* How many times the reach may span a periodic box, along one axis. */
enum { MOST_IMAGES = 200 };

void halo_init(Halo *halo, System *system, const Comm *comm, Side side) {
    *halo = (Halo){.system = system,
                   .side = side,
                   .atom_scratch = ARRAY_OF(int, "halo scratch"),
                   .exports = ARRAY_OF(Export, "exports"),
                   .exports_by_slot = ARRAY_OF(Export, "exports"),
                   .ghost_of = ARRAY_OF(int, "ghost places"),
                   .images = ARRAY_OF(Image, "images")};
    routes_init(&halo->routes, comm);
    halo_exchange(halo)->puts_on_host = true;
}

Exchange *halo_exchange(Halo *halo) {
    return &halo->routes.exchange;
}

char *halo_describe(const Halo *halo) {
    return exchange_describe(&halo->routes.exchange, halo->side);
}

void halo_release(Halo *halo) {
    routes_release(&halo->routes);
    array_release(&halo->atom_scratch);
    array_release(&halo->exports);
    array_release(&halo->exports_by_slot);
    array_release(&halo->ghost_of);
    array_release(&halo->images);
}

static bool describe_rim(FindExportsArgs *a, Rim *rim, double reach, int64_t atom_total) {
    vec3 height = box_heights(&a->box);
    double copies = 1;
    for (int axis = 0; axis < 3; axis++) {
        int layers = a->decomposition.grid.at[axis], own = a->decomposition.place.at[axis];
        bool repeats = box_is_periodic(&a->box, axis) && axis < a->box.dimension;
        double share = repeats ? reach / height.at[axis] : fmin(reach / height.at[axis], 1);
        if (!(share < MOST_IMAGES))
            return FAIL("the cutoff spans more than %d box lengths along %c; the box is too thin",
                        MOST_IMAGES, "xyz"[axis]);
        rim->reach.at[axis] = share;
        a->lowest.at[axis] = repeats ? -(MOST_IMAGES + 1) * layers : 0;
        a->highest.at[axis] = repeats ? (MOST_IMAGES + 2) * layers : layers - 1;
        rim->inner_low.at[axis] = decomposition_cut(&a->decomposition, axis, own) + share;
        rim->inner_high.at[axis] = decomposition_cut(&a->decomposition, axis, own + 1) - share;
        copies *= 1.0 / layers + (repeats ? 2 * share : 0);
    }
    if (copies * (double)atom_total > MOST_ATOMS_PER_RANK)
        return FAIL("a rank would hold more than %d atoms and ghosts; use more ranks or a shorter "
                    "cutoff",
                    MOST_ATOMS_PER_RANK);
    return true;
}

bool halo_has_only_images(const Halo *halo) {
    return halo->routes.comm->size == 1;
}

/* Lists the exports of each atom, and returns how many there are. */
static int list_exports(Halo *halo, FindExportsArgs *a) {
    Atoms *atoms = &halo->system->atoms;
    Side side = halo->side;
    array_reset(&halo->atom_scratch, (size_t)atoms->count + 1);
    a->position = array_read(&atoms->position, side);
    a->first_export = array_overwrite(&halo->atom_scratch, side);
    find_exports_launch(side, atoms->count, a);

    int count = scan_and_total(side, &halo->atom_scratch);
    if (halo_has_only_images(halo)) {
        array_resize(&atoms->position, (size_t)atoms->count + (size_t)count);
        vec3 *position = array_modify(&atoms->position, side);
        a->position = position;
        a->image_positions = position + atoms->count;
    }
    array_reset(&halo->exports, (size_t)count);
    array_reset(&halo->routes.keys, (size_t)count);
    a->exports = array_overwrite(&halo->exports, side);
    a->keys = array_overwrite(&halo->routes.keys, side);
    find_exports_launch(side, atoms->count, a);
    return count;
}

/* Gives the items that `order` lists the places from `first` on. */
static void invert(Halo *halo, const int *order, int first, int count, Array *places) {
    array_reset(places, (size_t)count);
    place_item_launch(halo->side, count,
                      &(PlaceArgs){.order = order,
                                   .places = array_overwrite(places, halo->side),
                                   .first = first});
}

bool halo_build(Halo *halo, const Decomposition *decomposition, HaloReach reach) {
    Atoms *atoms = &halo->system->atoms;
    Routes *routes = &halo->routes;
    FindExportsArgs arguments = {.box = *system_box(halo->system, HOST),
                                 .decomposition = *decomposition,
                                 .has_spares = reach.bonded > 0,
                                 .shell = reach.shell,
                                 .rank = routes->comm->rank};
    arguments.inverse_cell = triangle_inverse(cell_matrix(&arguments.box));
    TRY(describe_rim(&arguments, &arguments.pairs, reach.pairs, atoms->total));
    TRY(describe_rim(&arguments, &arguments.bonded, reach.bonded, atoms->total));
    const Rim *wider = reach.bonded > reach.pairs ? &arguments.bonded : &arguments.pairs;
    /* A half shell takes no atom that is near the high faces only. */
    bool is_one_sided = reach.shell == HALF_SHELL && !arguments.has_spares;
    arguments.core =
        cuboid_within(&arguments.box, wider->inner_low,
                      is_one_sided ? decomposition_corner(decomposition, 1) : wider->inner_high);
    int count = list_exports(halo, &arguments);
    routes->staying = count;
    atoms->ghost_count = count;
    if (halo_has_only_images(halo))
        return true;
    routes_plan(routes, halo->side);
    array_reset(&halo->exports_by_slot, (size_t)count);
    place_export_launch(
        halo->side, count,
        &(PlaceArgs){.order = array_read(&routes->order, halo->side),
                     .exports = array_modify(&halo->exports, halo->side),
                     .by_slot = array_overwrite(&halo->exports_by_slot, halo->side)});
    atoms->ghost_count = routes->staying + routes->arriving;
    invert(halo, NULL, atoms->count, atoms->ghost_count, &halo->ghost_of);
    halo_forward_positions(halo);
    return true;
}

void halo_renumber(Halo *halo, Array *owned_order, Array *ghost_order) {
    const Atoms *atoms = &halo->system->atoms;
    Side side = halo->side;
    invert(halo, array_read(ghost_order, side), atoms->count, atoms->ghost_count, &halo->ghost_of);
    invert(halo, array_read(owned_order, side), 0, atoms->count, &halo->atom_scratch);
    renumber_export_launch(side, (int)halo->exports.count,
                           &(PlaceArgs){.exports = array_modify(&halo->exports, side),
                                        .by_slot = array_modify(&halo->exports_by_slot, side),
                                        .places = array_modify(&halo->atom_scratch, side)});
}

Images halo_images(Halo *halo) {
    Atoms *atoms = &halo->system->atoms;
    return (Images){.of_ghost = array_read(&halo->images, halo->side),
                    .box = system_box(halo->system, halo->side),
                    .position = array_modify(&atoms->position, halo->side),
                    .owned = atoms->count};
}

void halo_settle_images(Halo *halo, Array *order, bool with_ids) {
    Atoms *atoms = &halo->system->atoms;
    Side side = halo->side;
    array_reset(&halo->ghost_of, (size_t)atoms->ghost_count);
    array_reset(&halo->images, (size_t)atoms->ghost_count);
    SettleImageArgs arguments = {
        .place = {.order = array_read(order, side),
                  .exports = array_modify(&halo->exports, side),
                  .places = array_overwrite(&halo->ghost_of, side),
                  .first = atoms->count},
        .of_ghost = array_overwrite(&halo->images, side),
        .type = atoms_extend_to_ghosts(atoms, side, &atoms->type),
        .charge = atoms->has_charge ? atoms_extend_to_ghosts(atoms, side, &atoms->charge) : NULL,
        .id = with_ids ? atoms_extend_to_ghosts(atoms, side, &atoms->id) : NULL};
    arguments.images = halo_images(halo);
    settle_image_launch(side, atoms->ghost_count, &arguments);
}
