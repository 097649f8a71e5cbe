#include "script/destination.h"

bool destination_read_file(Words *words, void *field) {
    Destination *destination = field;
    destination->append = false;
    return words_text(words, "file name", &destination->path);
}

bool destination_read_append(Words *words, void *field) {
    Destination *destination = field;
    destination->append = true;
    return words_text(words, "file name", &destination->path);
}
