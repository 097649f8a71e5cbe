#include "io/picture/canvas.h"

#include "base/memory.h"

/* Phong's model (Commun. ACM 18, 311 (1975)), with a key light at the viewer's upper left and a
 * weaker one at the right. Directions are unit vectors in the camera's frame. */
static const vec3 key_light = {{-0.6124, 0.5, 0.6124}}, fill_light = {{0.5, 0, 0.8660}};
static const double ambient_share = 0.05, key_share = 0.85, fill_share = 0.42;
static const double highlight_share = 0.9, sharpest_highlight = 16;
/* The square of the sine of the angle within which two directions count as parallel. */
static const double parallel_tolerance = 1e-12;

static vec3 normalized(vec3 v) {
    return vec3_scale(1 / vec3_norm(v), v);
}

Camera camera_looking_from(double theta, double phi, vec3 up, vec3 center, double span) {
    vec3 back = vec3_of(sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta));
    vec3 right = vec3_cross(normalized(up), back);
    /* Looking along `up`, take what is to the right as the view nears the z axis. */
    right = vec3_dot(right, right) > parallel_tolerance ? normalized(right)
                                                        : vec3_of(-sin(phi), cos(phi), 0);
    return (Camera){center, right, vec3_cross(back, right), back, span};
}

static void set_pixel(Picture *picture, size_t index, Color color) {
    for (int part = 0; part < 3; part++)
        picture->pixels[3 * index + part] =
            color.at[part] < 1 ? (uint8_t)lrint(color.at[part] * UINT8_MAX) : UINT8_MAX;
}

Canvas canvas_new(int width, int height, Camera camera, Color background, double shininess) {
    size_t count = (size_t)width * height;
    Canvas canvas = {{width, height, memory_resize(NULL, count, 3)},
                     camera,
                     shininess,
                     memory_resize(NULL, count, sizeof(float))};
    for (size_t index = 0; index < count; index++) {
        set_pixel(&canvas.picture, index, background);
        canvas.depth[index] = -INFINITY;
    }
    return canvas;
}

void canvas_release(Canvas *canvas) {
    free(canvas->picture.pixels);
    free(canvas->depth);
    *canvas = (Canvas){0};
}

static Color shade(Color color, vec3 normal, double shininess) {
    double facing_key = vec3_dot(normal, key_light);
    double diffuse = ambient_share + key_share * fmax(facing_key, 0) +
                     fill_share * fmax(vec3_dot(normal, fill_light), 0);
    double reflected = 2 * facing_key * normal.z - key_light.z; /* towards the viewer */
    double highlight = reflected > 0 ? highlight_share * shininess *
                                           pow(reflected, 1 + shininess * (sharpest_highlight - 1))
                                     : 0;
    return vec3_add_scaled(vec3_of(highlight, highlight, highlight), diffuse, color);
}

/* Screen coordinates are in pixels, from the middle of the lower left one; z is the depth. */
static double pixels_per_length(const Canvas *canvas) {
    return canvas->picture.height / canvas->camera.span;
}

static vec3 to_screen(const Canvas *canvas, vec3 point) {
    const Camera *camera = &canvas->camera;
    vec3 r = vec3_scale(pixels_per_length(canvas), vec3_sub(point, camera->center));
    return vec3_of(vec3_dot(r, camera->right) + (canvas->picture.width - 1) / 2.0,
                   vec3_dot(r, camera->up) + (canvas->picture.height - 1) / 2.0,
                   vec3_dot(r, camera->back));
}

typedef struct {
    int first, last;
} PixelRun;

/* Those of `count` pixels that are within `reach` of the stretch from a to b. */
static PixelRun pixels_near(double a, double b, double reach, int count) {
    double low = ceil((a < b ? a : b) - reach), high = floor((a < b ? b : a) + reach);
    if (!(reach > 0 && low < count && high >= 0))
        return (PixelRun){0, -1};
    return (PixelRun){low > 0 ? (int)low : 0, high < count ? (int)high : count - 1};
}

/* `outward` leads from the nearest point of a body's core to its surface, which is at `surface`. */
static void plot(Canvas *canvas, vec3 surface, vec3 outward, Color color) {
    Picture *picture = &canvas->picture;
    size_t index = (size_t)(picture->height - 1 - (int)surface.y) * picture->width + (int)surface.x;
    if (!((float)surface.z > canvas->depth[index]))
        return;
    canvas->depth[index] = (float)surface.z;
    set_pixel(picture, index, shade(color, normalized(outward), canvas->shininess));
}

void canvas_draw_sphere(Canvas *canvas, vec3 center, double diameter, Color color) {
    vec3 middle = to_screen(canvas, center);
    double radius = diameter / 2 * pixels_per_length(canvas);
    PixelRun across = pixels_near(middle.x, middle.x, radius, canvas->picture.width);
    PixelRun upward = pixels_near(middle.y, middle.y, radius, canvas->picture.height);
    for (int y = upward.first; y <= upward.last; y++)
        for (int x = across.first; x <= across.last; x++) {
            double dx = x - middle.x, dy = y - middle.y;
            double dz_squared = radius * radius - dx * dx - dy * dy;
            if (!(dz_squared >= 0))
                continue;
            double dz = sqrt(dz_squared);
            plot(canvas, vec3_of(x, y, middle.z + dz), vec3_of(dx, dy, dz), color);
        }
}

/* A point d from the start is on the surface if |d|^2 - (d.axis)^2 = radius^2, which is a quadratic
 * in d.z for each pixel. */
void canvas_draw_cylinder(Canvas *canvas, vec3 from, vec3 to, double diameter, Color color) {
    vec3 start = to_screen(canvas, from), end = to_screen(canvas, to);
    double radius = diameter / 2 * pixels_per_length(canvas);
    double length = vec3_norm(vec3_sub(end, start));
    vec3 axis = vec3_scale(1 / length, vec3_sub(end, start));
    double a = 1 - axis.z * axis.z;
    if (!(a > parallel_tolerance))
        return;
    PixelRun across = pixels_near(start.x, end.x, radius, canvas->picture.width);
    PixelRun upward = pixels_near(start.y, end.y, radius, canvas->picture.height);
    for (int y = upward.first; y <= upward.last; y++)
        for (int x = across.first; x <= across.last; x++) {
            vec3 d = vec3_of(x - start.x, y - start.y, 0);
            double level = vec3_dot(d, axis), b = level * axis.z;
            double discriminant = b * b - a * (vec3_dot(d, d) - level * level - radius * radius);
            if (!(discriminant >= 0))
                continue;
            d.z = (b + sqrt(discriminant)) / a;
            double along = vec3_dot(d, axis);
            if (along >= 0 && along <= length)
                plot(canvas, vec3_of(x, y, start.z + d.z), vec3_add_scaled(d, -along, axis), color);
        }
}

void canvas_draw_rod(Canvas *canvas, vec3 from, vec3 to, double diameter, Color color) {
    canvas_draw_cylinder(canvas, from, to, diameter, color);
    canvas_draw_sphere(canvas, from, diameter, color);
    canvas_draw_sphere(canvas, to, diameter, color);
}

static uint8_t mean_of_square(const uint8_t *corner, size_t row_bytes, int samples) {
    int sum = 0;
    for (int y = 0; y < samples; y++)
        for (int x = 0; x < samples; x++)
            sum += corner[y * row_bytes + 3 * x];
    return (uint8_t)(sum / (samples * samples));
}

Picture canvas_finish(Canvas *canvas, int samples) {
    Picture fine = canvas->picture;
    canvas->picture.pixels = NULL;
    canvas_release(canvas);
    Picture picture = {fine.width / samples, fine.height / samples, fine.pixels};
    size_t row_bytes = 3 * (size_t)fine.width;
    uint8_t *next = picture.pixels; /* it never passes what is still to be read */
    for (int y = 0; samples > 1 && y < fine.height; y += samples)
        for (int x = 0; x < fine.width; x += samples)
            for (int part = 0; part < 3; part++)
                *next++ =
                    mean_of_square(fine.pixels + y * row_bytes + 3 * x + part, row_bytes, samples);
    return picture;
}
