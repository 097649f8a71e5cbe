#include "io/culprit.h"

#include "base/memory.h"
#include "md/rewind.h"
#include "setup/crowd.h"
#include "setup/slabs.h"

/* An atom that is further from the box is nowhere: its crossings would not fit an int. */
static const double MOST_BOX_LENGTHS = 1e9;

typedef struct {
    int64_t id; /* 0 for none */
    vec3 position;
    int type, is_suspect, is_home;
} Witness;

typedef struct {
    const Box *box;
    Witness *atoms;
    int count;
} Scene;

/* This rank's atoms, but for those that are nowhere. */
static Scene set_scene(Simulation *simulation, bool has_forces) {
    Atoms *atoms = &simulation->system.atoms;
    const int64_t *id = array_read(&atoms->id, HOST);
    const int *type = array_read(&atoms->type, HOST);
    const vec3 *position = array_read(&atoms->position, HOST);
    const vec3 *velocity = array_read(&atoms->velocity, HOST);
    const vec3 *force = has_forces ? array_read(&atoms->force, HOST) : NULL;
    Scene scene = {.box = system_box(&simulation->system, HOST),
                   .atoms = memory_resize(NULL, (size_t)atoms->count, sizeof(Witness))};
    for (int i = 0; i < atoms->count; i++)
        if (vec3_norm(box_to_fractional(scene.box, position[i])) < MOST_BOX_LENGTHS)
            scene.atoms[scene.count++] =
                (Witness){.id = id[i],
                          .position = position[i],
                          .type = type[i],
                          .is_suspect = is_runaway(simulation, velocity[i]) ||
                                        (force && !isfinite(vec3_norm(force[i])))};
    return scene;
}

static void widen_suspicion(Scene *scene, const Comm *comm, int64_t blamed) {
    bool has_suspect = false;
    for (int i = 0; i < scene->count; i++)
        has_suspect |= scene->atoms[i].is_suspect;
    if (comm_max_int64(comm, has_suspect))
        return;
    for (int i = 0; i < scene->count; i++)
        scene->atoms[i].is_suspect = blamed == 0 || scene->atoms[i].id == blamed;
}

/* Exchanges the rank's own atoms for those in and around its slab. */
static void deal_by_slab(Scene *scene, const Comm *comm, double radius) {
    Slabs slabs = slabs_cut(scene->box, comm->size, radius);
    Letters letters = {.item_size = sizeof(Witness)};
    for (Witness *atom = scene->atoms; atom < scene->atoms + scene->count; atom++)
        slabs_address(&slabs, &letters, atom->position, atom, &atom->is_home);
    free(scene->atoms);
    scene->atoms = letters_send(&letters, comm, &scene->count);
}

typedef struct {
    Witness atom, other;
    double distance; /* infinite if there is no other */
} Contact;

/* Ties go to the lower ids, so that the choice does not depend on the ranks. */
static void keep_closer(Contact *kept, Contact contact) {
    bool is_earlier = contact.atom.id != kept->atom.id ? contact.atom.id < kept->atom.id
                                                       : contact.other.id < kept->other.id;
    if (contact.atom.id != 0 && (kept->atom.id == 0 || contact.distance < kept->distance ||
                                 (contact.distance == kept->distance && is_earlier)))
        *kept = contact;
}

static Contact closest_of_ranks(const Comm *comm, Contact closest) {
    Contact *all = memory_zeroed((size_t)comm->size, sizeof *all);
    comm_gather_all(comm, &closest, sizeof closest, all);
    for (int rank = 0; rank < comm->size; rank++)
        keep_closer(&closest, all[rank]);
    free(all);
    return closest;
}

typedef struct {
    const Scene *scene;
    Witness atom;
    Contact *closest;
} Inquiry;

/* It passes no atom, so that a crowd shows it all that are near. */
static bool note_contact(const void *context, int place, bool is_image) {
    (void)is_image;
    const Inquiry *inquiry = context;
    Witness atom = inquiry->atom, other = inquiry->scene->atoms[place];
    vec3 apart = box_nearest_image(inquiry->scene->box, vec3_sub(other.position, atom.position));
    if (other.id != atom.id)
        keep_closer(inquiry->closest, (Contact){atom, other, vec3_norm(apart)});
    return false;
}

/* Contacts beyond `radius` go unseen. */
static Contact most_crowded_suspect(const Scene *scene, double radius) {
    Contact closest = {.distance = INFINITY};
    Crowd crowd;
    bool has_crowd = crowd_open(&crowd, scene->box, radius, scene->count);
    for (int i = 0; has_crowd && i < scene->count; i++)
        crowd_add(&crowd, scene->atoms[i].position);
    for (int i = 0; i < scene->count; i++) {
        Witness atom = scene->atoms[i];
        if (!atom.is_suspect || !atom.is_home)
            continue;
        keep_closer(&closest, (Contact){.atom = atom, .distance = INFINITY});
        if (has_crowd)
            crowd_has_near(&crowd, atom.position, note_contact, &(Inquiry){scene, atom, &closest});
    }
    crowd_close(&crowd);
    return closest;
}

/* Atoms that are further apart do not overlap. */
static double contact_radius(const Simulation *simulation, const Box *box) {
    double spacing =
        pow(box_volume(box) / (double)simulation->system.atoms.total, 1.0 / box->dimension);
    return simulation->pair_cutoff > 0 ? fmin(simulation->pair_cutoff / 2, spacing) : spacing;
}

static Contact find_contact(Scene *scene, const Comm *comm, double radius) {
    deal_by_slab(scene, comm, radius);
    Contact contact = closest_of_ranks(comm, most_crowded_suspect(scene, radius));
    for (int i = 0; i < scene->count; i++)
        note_contact(&(Inquiry){scene, contact.atom, &contact}, i, false);
    return closest_of_ranks(comm, contact);
}

Culprit culprit_find(Simulation *simulation, int64_t blamed, bool has_forces) {
    const Comm *comm = simulation->comm;
    Scene scene = set_scene(simulation, has_forces);
    Contact contact = {0};
    widen_suspicion(&scene, comm, blamed);
    if (comm_max_int64(comm, scene.count) > 0)
        contact = find_contact(&scene, comm, contact_radius(simulation, scene.box));
    free(scene.atoms);
    return (Culprit){contact.atom.id, contact.other.id, contact.atom.type, contact.other.type,
                     contact.distance};
}
