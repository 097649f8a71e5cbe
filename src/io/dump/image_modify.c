/* The keywords of `dump_modify` for the style image. */
#include "base/memory.h"
#include "io/dump/image.h"

#include <string.h>

/* Takes a type or a range of types, and finds the looks from `first` up to `end`. */
static bool read_types(ImageDump *image, Words *words, int kind, Look **first, Look **end) {
    const Looks *looks = kind == BONDS ? &image->bonds : &image->atoms;
    int low = 0, high = 0;
    TRY(words_type_range(words, &image->dump.gauge->simulation->system, kind, &low, &high));
    *first = looks->of_type + int_min(low, looks->type_count + 1);
    *end = looks->of_type + int_min(high, looks->type_count) + 1;
    return true;
}

/* The types take the colours of a list such as red/green/blue in turn. */
static bool read_type_colors(ImageDump *image, Words *words, int kind) {
    Look *first = NULL, *end = NULL;
    const char *list = NULL;
    TRY(read_types(image, words, kind, &first, &end) && words_text(words, "color", &list));
    char *names = memory_text(list), *rest = names;
    bool ok = true;
    int count = 0;
    for (; ok && rest; count++) {
        char *name = strsep(&rest, "/");
        Color color;
        ok = palette_read_color(&image->palette, &(Words){&name, 1, 0}, &color);
        if (ok && count < end - first)
            first[count].color = color;
    }
    free(names);
    for (int k = count; k < end - first; k++)
        first[k].color = first[k - count].color;
    return ok;
}

static bool read_type_diameter(ImageDump *image, Words *words, int kind) {
    Look *look = NULL, *end = NULL;
    double diameter = 0;
    TRY(read_types(image, words, kind, &look, &end) &&
        words_positive(words, "diameter", &diameter));
    for (; look < end; look++)
        look->diameter = diameter;
    return true;
}

static bool read_atom_colors(Words *words, void *image) {
    return read_type_colors(image, words, ATOM_TYPES);
}

static bool read_bond_colors(Words *words, void *image) {
    return read_type_colors(image, words, BONDS);
}

static bool read_atom_diameter(Words *words, void *image) {
    return read_type_diameter(image, words, ATOM_TYPES);
}

static bool read_bond_diameter(Words *words, void *image) {
    return read_type_diameter(image, words, BONDS);
}

static bool read_map(Words *words, void *field) {
    ImageDump *image = field;
    return color_map_read(&image->map, words, &image->palette);
}

static bool read_background(Words *words, void *field) {
    ImageDump *image = field;
    return palette_read_color(&image->palette, words, &image->background);
}

static bool read_box_color(Words *words, void *field) {
    ImageDump *image = field;
    return palette_read_color(&image->palette, words, &image->box_color);
}

static bool read_new_color(Words *words, void *palette) {
    return palette_read_definition(palette, words);
}

const Field image_keywords[] = {
    {"acolor", FIELD_CUSTOM, .parse = read_atom_colors},
    {"adiam", FIELD_CUSTOM, .parse = read_atom_diameter},
    {"amap", FIELD_CUSTOM, .parse = read_map},
    {"backcolor", FIELD_CUSTOM, .parse = read_background},
    {"bcolor", FIELD_CUSTOM, .parse = read_bond_colors},
    {"bdiam", FIELD_CUSTOM, .parse = read_bond_diameter},
    {"boxcolor", FIELD_CUSTOM, .parse = read_box_color},
    {"color", FIELD_CUSTOM, AT(ImageDump, palette), .parse = read_new_color},
    {0},
};
