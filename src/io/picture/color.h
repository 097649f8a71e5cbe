/* Colours and their names. */
#pragma once

#include "base/vec3.h"
#include "base/words.h"

/* Red, green and blue, from 0 to 1. */
typedef vec3 Color;

/* From 0xRRGGBB. */
Color color_of_code(uint32_t code);

typedef struct {
    char *name;
    Color color;
} NamedColor;

/* The colours that a script has named, which go before the standard ones. All zero has none. */
typedef struct {
    NamedColor *colors;
    int count;
} Palette;

/* Takes a colour's name. */
bool palette_read_color(const Palette *palette, Words *words, Color *color);
/* Takes a name and three numbers. */
bool palette_read_definition(Palette *palette, Words *words);
void palette_release(Palette *palette);
