#include "base/memory.h"
#include "base/park_miller.h"
#include "support/check.h"
#include "support/interpreter.h"
#include "system/zone_contacts.h"

enum { SAMPLES = 300, MOST_CONTACTS = 32 };

static Zone zone_named(Interpreter *interpreter, const char *id) {
    Region *region = NULL;
    assert_true(region_find(interpreter->script.regions, id, &region));
    assert_true(region_update(region, script_variables(&interpreter->script)));
    return region_zone(region, HOST);
}

static int contacts_of(const Zone *zone, vec3 position, double cutoff, Contact *contacts) {
    int count = 0;
    for (int part = 0; part < zone_parts(zone); part++)
        count += zone_contacts(zone, part, position, cutoff, contacts + count);
    return count;
}

static Contact nearest_contact(const Zone *zone, vec3 position) {
    Contact contacts[MOST_CONTACTS], nearest = contact_none();
    int count = contacts_of(zone, position, INFINITY, contacts);
    for (int c = 0; c < count; c++)
        nearest = contact_nearer(nearest, contacts[c]);
    return nearest;
}

static vec3 random_point(ParkMiller *random, double reach) {
    vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = reach * (2 * park_miller_uniform(random) - 1);
    return point;
}

/* The contact leads to the surface, and its direction is the gradient of its distance. */
static void check_nearest_contact(const Zone *zone, vec3 position) {
    const double step = 1e-6;
    Contact contact = nearest_contact(zone, position);
    assert_near(vec3_norm(contact.apart), contact.distance, 1e-12);
    assert_true(zone_contains(zone, vec3_add_scaled(position, -1 + step, contact.apart)));
    for (int axis = 0; axis < 3; axis++) {
        vec3 above = position, below = position;
        above.at[axis] += step;
        below.at[axis] -= step;
        double rise = nearest_contact(zone, above).distance - nearest_contact(zone, below).distance;
        assert_near(rise / (2 * step), contact.apart.at[axis] / contact.distance, 1e-6);
    }
    bool all_inside = true;
    ParkMiller random = park_miller_start(1, 0);
    for (int try = 0; try < SAMPLES && all_inside; try++)
        all_inside = zone_contains(
            zone, vec3_add(vec3_sub(position, contact.apart), random_point(&random, step)));
    assert_false(all_inside);
}

TEST(the_nearest_contact_is_on_the_surface_from_either_side) {
    static const char *const shapes[] = {
        "block -1 2 -2 1 -1 1.5",       "prism -2 1 -1 1 -1 2 0.7 -0.4 0.5",
        "sphere 0.2 0 -0.3 2",          "ellipsoid 0.1 0.2 0 2.5 1.2 1.8",
        "cylinder y 0.3 -0.2 1.7 -1 2", "cone x 0.1 0.2 2.4 0.8 -2 1.5",
        "plane 0.1 0 0 1 -2 0.5"};
    ParkMiller random = park_miller_start(4, 3);
    for (int s = 0; s < 2 * COUNT_OF(shapes); s++) {
        Interpreter *interpreter = interpreter_new();
        char *script = memory_printf("variable a equal 0.4\nregion r %s side %s move v_a NULL v_a "
                                     "rotate v_a 0.5 0 0 1 2 3",
                                     shapes[s / 2], s % 2 ? "out" : "in");
        interpreter_say(interpreter, script);
        Zone zone = zone_named(interpreter, "r");
        for (int sample = 0; sample < SAMPLES; sample++) {
            vec3 position = random_point(&random, 3);
            if (zone_contains(&zone, position))
                check_nearest_contact(&zone, position);
            else
                assert_true(isinf(nearest_contact(&zone, position).distance));
        }
        free(script);
        interpreter_free(interpreter);
    }
}

TEST(faces_that_are_open_or_hidden_make_no_contact) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "region a block 0 4 0 4 0 4\nregion b sphere 4 2 2 1\n"
                                 "region cup block 0 4 0 4 0 4 open 6\nregion both union 2 a b\n"
                                 "region around union 2 a b side out");
    Zone a = zone_named(interpreter, "a"), cup = zone_named(interpreter, "cup");
    Zone both = zone_named(interpreter, "both"), around = zone_named(interpreter, "around");
    Contact contacts[MOST_CONTACTS];
    assert_int_equal(contacts_of(&a, vec3_of(0.5, 0.5, 3.5), 1, contacts), 3);
    assert_int_equal(contacts_of(&cup, vec3_of(0.5, 0.5, 3.5), 1, contacts), 2);
    assert_near(nearest_contact(&cup, vec3_of(0.3, 2, 4.4)).distance, 0.5, 1e-12);
    assert_int_equal(contacts_of(&both, vec3_of(3.5, 2, 2), 1, contacts), 0);
    assert_int_equal(contacts_of(&both, vec3_of(4.5, 2, 2), 1, contacts), 1);
    assert_int_equal(contacts_of(&around, vec3_of(5.2, 2, 2), 2, contacts), 1);
    assert_int_equal(contacts_of(&around, vec3_of(4.5, 3.2, 2), 1, contacts), 2);
    interpreter_free(interpreter);
}

TEST(a_zeroed_zone_holds_everything_and_has_no_surface) {
    Zone zone = {0};
    assert_true(zone_contains(&zone, vec3_of(1e30, 0, -1)));
    assert_true(isinf(nearest_contact(&zone, vec3_of(0, 0, 0)).distance));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_contact_is_on_the_surface_from_either_side),
        cmocka_unit_test(faces_that_are_open_or_hidden_make_no_contact),
        cmocka_unit_test(a_zeroed_zone_holds_everything_and_has_no_surface),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
