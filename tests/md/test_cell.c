#include "md/box_flip.h"
#include "md/dilation.h"
#include "support/check.h"
#include "support/gas.h"

static const Triangle rate = {{0.3, -0.2, 0.1, 0.4, -0.5, 0.6}};

static Box tilted_box(void) {
    return (Box){.lo = vec3_of(1, 2, 3), .hi = vec3_of(11, 9, 8), .xy = 2, .xz = -1, .yz = 3};
}

TEST(a_driven_cell_follows_its_strain_rate) {
    const double time = 1e-5;
    CellFreedom freedom = {0};
    for (int k = 0; k < TENSOR_SIZE; k++)
        freedom.motion[k] = CELL_DRIVEN;
    Box later = tilted_box(), earlier = later;
    Triangle expected = triangle_product(rate, cell_matrix(&later));
    cell_dilate(&later, &freedom, &rate, time);
    cell_dilate(&earlier, &freedom, &rate, -time);
    for (int k = 0; k < TENSOR_SIZE; k++)
        assert_near((cell_matrix(&later).at[k] - cell_matrix(&earlier).at[k]) / (2 * time),
                    expected.at[k], 1e-8);
}

TEST(dilation_keeps_fractional_coordinates) {
    CellFreedom freedom = {.motion = {[YY] = CELL_DRIVEN, [XY] = CELL_SCALED, [YZ] = CELL_DRIVEN},
                           .fixed_point = vec3_of(0, 9, 0)};
    Box box = tilted_box();
    vec3 fractional = vec3_of(0.2, 0.5, 0.9), position = box_from_fractional(&box, fractional);
    Dilation dilation = cell_dilate(&box, &freedom, &rate, 0.5);
    vec3 moved = box_to_fractional(&box, dilation_apply(&dilation, position));
    assert_near(vec3_norm(vec3_sub(moved, fractional)), 0, 1e-14);
    assert_near(box.hi.y, 9, 0);
    assert_near(box.xy / box_lengths(&box).y, 2.0 / 7, 1e-15);
    assert_near(box.xz, -1, 0);
}

TEST(a_flip_keeps_unwrapped_positions) {
    Gas *gas = gas_new(3);
    Box *box = system_modify_box(&gas->simulation.system, HOST);
    box->xy = 7;
    box->xz = -1;
    box->yz = 6.5;
    ivec3 *image = array_modify(&gas->simulation.system.atoms.image, HOST);
    image[0] = ivec3_of(2, -3, 5);
    vec3 before = box_span(box, vec3_from(image[0]));
    box_flip(&gas->simulation.system, HOST, 0.6);
    assert_near(box->xy, -3, 0);
    assert_near(box->xz, 2, 0);
    assert_near(box->yz, -3.5, 0);
    assert_near(vec3_norm(vec3_sub(box_span(box, vec3_from(image[0])), before)), 0, 0);
    gas_free(gas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driven_cell_follows_its_strain_rate),
        cmocka_unit_test(dilation_keeps_fractional_coordinates),
        cmocka_unit_test(a_flip_keeps_unwrapped_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
