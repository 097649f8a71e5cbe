#include "io/picture/picture_file.h"

#include "base/memory.h"

#include <jpeglib.h>
#include <png.h>

enum { JPEG_QUALITY = 90 };

static bool write_png(const Picture *picture, TextFile *file) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&image, file->stream, false, picture->pixels, 0, NULL) ||
           (text_file_check(file, true) &&
            FAIL("cannot write '%s': %s", file->path, image.message));
}

/* The picture is valid and is encoded in memory, so only a lack of that can fail. */
static void give_up(j_common_ptr encoder) {
    char message[JMSG_LENGTH_MAX];
    encoder->err->format_message(encoder, message);
    error_fatal("cannot encode a JPEG picture: %s", message);
}

static void write_jpeg(const Picture *picture, FILE *stream) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    errors.error_exit = give_up;
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = (JDIMENSION)picture->width;
    encoder.image_height = (JDIMENSION)picture->height;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, JPEG_QUALITY, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    for (int y = 0; y < picture->height; y++)
        jpeg_write_scanlines(&encoder,
                             &(JSAMPROW){picture->pixels + (size_t)y * picture->width * 3}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    fwrite(bytes, 1, size, stream);
    free(bytes);
}

static void write_ppm(const Picture *picture, FILE *stream) {
    fprintf(stream, "P6\n%d %d\n%d\n", picture->width, picture->height, UINT8_MAX);
    fwrite(picture->pixels, 3, (size_t)picture->width * picture->height, stream);
}

bool picture_write(const Picture *picture, TextFile *file) {
    if (file_name_ends_with(file->path, ".png"))
        return write_png(picture, file);
    if (file_name_ends_with(file->path, ".jpg") || file_name_ends_with(file->path, ".jpeg"))
        write_jpeg(picture, file->stream);
    else
        write_ppm(picture, file->stream);
    return true;
}
