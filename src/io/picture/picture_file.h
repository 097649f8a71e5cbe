/* Writing a picture as PNG, JPEG or PPM. */
#pragma once

#include "io/picture/canvas.h"
#include "io/text_file.h"

/* The ending of the file's name gives the format, which is PPM unless it is .png, .jpg or .jpeg. */
bool picture_write(const Picture *picture, TextFile *file);
