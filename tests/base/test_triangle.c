#include "base/triangle.h"
#include "support/check.h"

static const Triangle matrix = {{2, 3, 5, 7, -1, 4}};

TEST(a_matrix_times_its_inverse_is_the_identity) {
    Triangle product = triangle_product(matrix, triangle_inverse(matrix));
    for (int k = 0; k < TENSOR_SIZE; k++)
        assert_near(product.at[k], k <= ZZ, 1e-15);
}

static Triangle outer_product(vec3 v) {
    return triangle_of(v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z);
}

TEST(an_outer_product_transforms_with_its_vector) {
    vec3 v = vec3_of(1, -2, 3);
    Triangle transformed = triangle_transform(matrix, outer_product(v));
    Triangle expected = outer_product(triangle_apply(&matrix, v));
    for (int k = 0; k < TENSOR_SIZE; k++)
        assert_near(transformed.at[k], expected.at[k], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_times_its_inverse_is_the_identity),
        cmocka_unit_test(an_outer_product_transforms_with_its_vector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
