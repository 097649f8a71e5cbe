#include "md/driving/wall_faces.h"

#include <string.h>

const char *const face_names[] = {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi", NULL};

bool faces_are_next(const Words *words) {
    for (int face = 0; face < WALL_FACES; face++)
        if (strcmp(words_peek(words), face_names[face]) == 0)
            return true;
    return false;
}

bool faces_read(Faces *faces, Words *words, const FixStep *step, Parameters *parameters,
                int *face) {
    TRY(words_choice(words, "face", face_names, face));
    Parameter *position = &parameters->at[*face];
    if (position->is_set)
        return FAIL("the face %s is given twice", face_names[*face]);
    faces->listed[faces->count++] = *face;
    faces->is_edge[*face] = words_accept(words, "EDGE");
    if (!faces->is_edge[*face])
        return parameter_read(words, "the wall's position", 0, position);
    const Box *box = system_box(step->system, HOST);
    *position = (Parameter){.is_set = true, .value = (*face % 2 ? box->hi : box->lo).at[*face / 2]};
    return true;
}

bool faces_read_keyword(Faces *faces, Words *words, const Field *keywords, int count) {
    int index = 0;
    TRY(words_row(words, "face or keyword", keywords, count, sizeof *keywords, &index));
    return fields_read_values(words, &keywords[index], 1, faces);
}

bool faces_finish(Faces *faces, const FixStep *step) {
    if (faces->count == 0)
        return FAIL("name at least one face: xlo, xhi, ylo, yhi, zlo or zhi");
    const Box *box = system_box(step->system, HOST);
    for (int k = 0; k < faces->count; k++) {
        int face = faces->listed[k], axis = face / 2;
        if (axis >= box->dimension)
            return FAIL("there can be no %s wall in two dimensions", face_names[face]);
        if (box_is_periodic(box, axis) && !faces->may_be_periodic)
            return FAIL("the %s wall stands in a periodic direction; change the 'boundary' command",
                        face_names[face]);
    }
    faces->scale = length_scales(step->scope, faces->unit);
    return true;
}

FacePositions faces_positions(const Faces *faces, const Parameters *parameters) {
    FacePositions positions = {0};
    for (int face = 0; face < WALL_FACES; face++) {
        double scale = faces->is_edge[face] ? 1 : faces->scale.at[face / 2];
        positions.is_present[face] = parameters->at[face].is_set;
        positions.position[face] = scale * parameters->at[face].value;
    }
    return positions;
}
